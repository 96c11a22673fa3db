"""Making, writing and reading certificates."""

import json
import platform
import secrets
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from verify.certificate.migration import migrated
from verify.certificate.model import FORMAT, Certificate, Inputs, Result, Run
from verify.certificate.papers import encodable, record_of
from verify.certificate.writing import CERTIFICATE, write
from verify.claims.files import convert, read_text
from verify.claims.paper import Paper
from verify.errors import InputError, located

RUNS = Path("certificates", "runs")
MAX_BYTES, MAX_DEPTH = 500_000_000, 300
MAX_INDENTED = 10_000_000  # bytes; nobody reads a longer certificate by eye
_PACKAGES = ("rampcert", "python-flint", "sympy", "mpmath", "numpy", "scipy", "z3-solver")


def certify(
    command: str, paper: Paper, inputs: Inputs, started: float, *, results: Iterable[Result], **content: Any
) -> Certificate:
    """The certificate of a run that began at `started`, by time.monotonic()."""
    run = Run(
        finished=datetime.now(UTC).isoformat(timespec="seconds"),
        seconds=f"{time.monotonic() - started:.2f}",
        versions={"python": platform.python_version(), **{package: version(package) for package in _PACKAGES}},
    )
    inputs = replace(inputs, files=tuple(map(encodable, inputs.files)), only=tuple(map(encodable, inputs.only)))
    results = tuple(replace(result, section=encodable(result.section)) for result in results)  # may be a file's name
    certificate = Certificate(
        format=FORMAT, command=command, paper=record_of(paper), inputs=inputs, run=run, results=results, **content
    )
    return _with_shared_tables(certificate)


def _with_shared_tables(certificate: Certificate) -> Certificate:
    """Move each proof's lemmas and exact certificates to the certificate's tables, where each is kept once."""
    lemmas, exact, results = dict(certificate.lemmas), dict(certificate.exact), list(certificate.results)
    for position, result in enumerate(results):
        if result.proof:
            lemmas |= result.proof.lemmas
            exact |= result.proof.exact
            results[position] = replace(result, proof=replace(result.proof, lemmas={}, exact={}))
    tables = {"lemmas": dict(sorted(lemmas.items())), "exact": dict(sorted(exact.items()))}
    return replace(certificate, results=tuple(results), **tables)


def new_path(command: str) -> Path:
    """A name in certificates/runs/ that no other run has."""
    return RUNS / f"{command}-{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}.json"


def save(certificate: Certificate, path: str | Path | None = None) -> Path:
    """Write a certificate, by default to a new file in certificates/runs/, and return its path.

    It replaces only an empty file or another certificate, and leaves no part of one if it is interrupted.
    """
    target = Path(path) if path else new_path(certificate.command)
    content = msgspec.json.encode(certificate)
    write(
        target, CERTIFICATE, content if len(content) > MAX_INDENTED else msgspec.json.format(content, indent=1) + b"\n"
    )
    return target


def load(path: str | Path) -> Certificate:
    """Read a certificate of this or an earlier format. It confirms nothing; `recheck` does that.

    Raises InputError if the file is no certificate, or is past the limit on size or nesting.
    """
    with located(str(path)):
        try:
            data = json.loads(read_text(Path(path), limit=MAX_BYTES), object_pairs_hook=_without_repeats)
        except (ValueError, RecursionError) as error:
            raise InputError(f"not valid JSON ({error}); is the certificate empty or cut short?") from None
        if not isinstance(data, dict) or type(data.get("format")) is not int:
            raise InputError("not a certificate: it has no 'format' field with a whole number")
        _require_shallow(data)
        certificate = convert(migrated(data), Certificate)
        _without_repeats([(result.id, None) for result in certificate.results])
        return certificate


def as_certificate(given: Certificate | str | Path) -> Certificate:
    """The certificate itself, or the one in the file."""
    return given if isinstance(given, Certificate) else load(given)


def _require_shallow(data: dict[str, Any]) -> None:
    """Refuse JSON that is nested too deeply to be sent to a worker."""
    level: list[Any] = [data]
    for _ in range(MAX_DEPTH):
        parts = (part for whole in level for part in (whole.values() if isinstance(whole, dict) else whole))
        if not (level := [part for part in parts if isinstance(part, dict | list)]):
            return
    raise InputError(f"not a certificate: it is nested more than {MAX_DEPTH} deep")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise InputError(f"{key!r} appears twice; keep one")
        table[key] = value
    return table


def schema() -> dict[str, Any]:
    """The JSON Schema of a certificate, from which certificates/schema.json is made."""
    return msgspec.json.schema(Certificate)
