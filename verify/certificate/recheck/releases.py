"""What earlier releases said of the paper, so that their certificates can be told from edited ones.

In the paper's folder of releases, VERSION.json has a digest of each claim. Digests alone decide what a release stated.
To repeat --set or `sharp` takes the claim itself: this release's if it has that digest, or else that in VERSION.toml.

So on restating or dropping a claim, move its old entry to VERSION.toml; a test names any that is missing. To record a
new release, call `add_release(verify.load("certificates/reference.json"), bundled())`.
"""

import hashlib
import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from verify.certificate.model import Certificate, Result
from verify.claims.claim import Claim, Statement
from verify.claims.library import Library, library_of
from verify.claims.paper import Paper, read_paper
from verify.errors import InputError
from verify.tables.model import Values

CHECKS = ("quadrature", "vectors", "matrices", "simulation")  # fields of a result


class Release(Struct, frozen=True, forbid_unknown_fields=True):
    """The content of VERSION.json."""

    version: str
    constants: str  # the digest of what a full audit tabulates
    claims: dict[str, str]  # id -> digest


@cache
def releases(paper: Paper) -> tuple[Release, ...]:
    """The recorded releases. There are none of a user's paper, whose certificates carry its text."""
    paths = sorted(paper.code.releases.glob("*.json")) if paper.code else []
    return tuple(msgspec.json.decode(path.read_bytes(), type=Release) for path in paths)


def add_release(audit: Certificate, paper: Paper) -> Path:
    """Record the digests of the release that wrote this default audit of the paper, and return their new file."""
    inputs, version = audit.inputs, audit.run.versions["rampcert"]
    is_partial = inputs.files or inputs.only or inputs.set or (audit.paper and audit.paper.files)
    if not paper.code or is_partial or audit.constants is None:
        raise InputError("a release is recorded from a full audit of the paper, with no --set")
    path = paper.code.releases / f"{version}.json"
    if path.exists():
        raise InputError(f"release {version} is recorded already; raise the version, install it, and audit again")
    release = Release(version, constants_digest(audit.constants), {r.id: result_digest(r) for r in audit.results})
    path.write_bytes(msgspec.json.format(msgspec.json.encode(release), indent=1) + b"\n")
    return path


def released_library(paper: Paper, release: Release, overrides: dict[str, str]) -> Library:
    """Those of the release's claims that can still be built, with `overrides` applied."""
    assert paper.code
    source = paper.code.releases / f"{release.version}.toml"
    papers = [paper, read_paper([source], paper)] if source.exists() else [paper]
    libraries = [(library_of(one), library_of(one, overrides)) for one in papers]
    claims, usable = {}, {}
    for plain, overridden in libraries:
        for id, claim in plain.claims.items():
            if claim_digest(claim) == release.claims.get(id):
                claims[id] = structs.replace(overridden.claims[id], of_paper=True)
                usable[id] = structs.replace(overridden.usable[id], of_paper=True)
    return replace(libraries[-1][1], claims=claims, usable=usable)


def checks_asked(claim: Claim) -> list[str]:
    """Those of CHECKS that a result of this claim must have."""
    check = claim.check
    asked = (check.quadrature, check.vectors or check.ranges, check.matrices, check.simulation)
    return [field for field, wanted in zip(CHECKS, asked, strict=True) if wanted]


def claim_digest(claim: Claim) -> str:
    """The digest of a claim's statement, setting, printed digits and checks. Titles, notes and proofs do not count."""
    labels = claim.setting, claim.value, claim.digits, checks_asked(claim), claim.check.quadrature
    return _digest(_content(claim.statement.pruned()), *labels)


def result_digest(result: Result) -> str:
    """The `claim_digest` of the claim that was audited."""
    checks, call = [field for field in CHECKS if getattr(result, field)], result.quadrature and result.quadrature.call
    labels = result.setting, result.formula, result.printed, checks, call or ""
    return _digest(result.statement and _content(result.statement), *labels)


def constants_digest(table: Values) -> str:
    """The digest of which constants a table has, and of their definitions."""
    plan, model = table.plan, table.plan.setting
    declared = model.variables, model.integer, model.optional, model.ranges
    return _digest(plan.formulas, plan.columns, len(table.rows), declared, model.define, model.default, model.requires)


def _content(statement: Statement) -> tuple[object, ...]:
    names = sorted(statement.variables), sorted(statement.integer)
    return names, statement.define, statement.ranges, statement.assume, statement.show, statement.chance


def _digest(*content: object) -> str:
    """SHA-256 of the formulas as they were typed, so that no change to the parser or the printer moves it."""
    return hashlib.sha256(json.dumps(msgspec.to_builtins(content), sort_keys=True).encode()).hexdigest()
