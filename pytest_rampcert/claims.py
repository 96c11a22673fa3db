"""A claim file or a manuscript as a collector, and each claim as a test.

A file in a paper's folder sees that paper's names, and any other those of `rampcert_paper`.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest
from msgspec import structs

from pytest_rampcert import has_table, is_asked_for, papers_beside
from pytest_rampcert.options import option_text, set_lines
from verify.audits.examine import Options
from verify.audits.run import MAX_POINTS, examine_all
from verify.certificate.diff import STRENGTH
from verify.certificate.model import Result, Verdict
from verify.claims.claim import Claim
from verify.claims.library import Library, require_effect
from verify.claims.paper import APPENDIX, is_manuscript, toml_files
from verify.claims.setting import assignments
from verify.errors import InputError, RampcertError
from verify.isolation import isolated
from verify.jobs.inputs import load
from verify.kernel.cite import on_side
from verify.kernel.proof import Failure
from verify.kernel.side_conditions import side_conditions
from verify.prover.prover import prove
from verify.render.terminal import printable
from verify.render.wording import failure

DIGITS = 50
PASSING = (Verdict.TESTED, Verdict.CONDITIONAL, Verdict.PROVED)


class ClaimFile(pytest.File):
    """The collector of one claim file or manuscript."""

    def collect(self) -> Iterator[pytest.Item]:
        """A test for each claim of the file. Bad input or a bad option is an error of collection."""
        try:
            required, options = _required(self.config), _options(self.config)
            with isolated():
                overrides = assignments(set_lines(self.config))
                if is_manuscript(self.path):
                    library = load(os.path.relpath(self.path), overrides, _paper(self.config))
                else:
                    alone = is_asked_for(self.path, self.session)
                    library = _library(self.path, overrides, _paper(self.config), may_be_alone=alone)
                require_effect(library.overrides, library.claims.values())
        except (InputError, pytest.UsageError) as error:
            raise self.CollectError(str(error)) from None
        own = {id: claim for id, claim in library.claims.items() if claim.source or claim.file == str(self.path)}
        for id, claim in own.items():
            yield ClaimTest.from_parent(self, name=id, claim=claim, library=library, options=options, required=required)


class ClaimTest(pytest.Item):
    """The audit of one claim, as a test."""

    def __init__(self, *, claim: Claim, library: Library, options: Options, required: Verdict, **node: Any) -> None:
        super().__init__(**node)
        self.claim, self.library, self.options, self.required = claim, library, options, required

    @isolated()
    def runtest(self) -> None:
        """Fail if the verdict is weaker than `rampcert_require`, or if a step of the claim's own script fails."""
        [result] = examine_all([self.claim], self.library, self.options)
        self.user_properties.append(("verdict", result.verdict.value))
        trusted = result.cited and result.verdict is Verdict.TESTED  # just as the proofs that use it are conditional
        if STRENGTH[Verdict.CONDITIONAL if trusted else result.verdict] < STRENGTH[self.required]:
            pytest.fail("\n  ".join(map(printable, self._explanation(result))), pytrace=False)
        if broken := _script_failure(self.claim, self.library, result):
            pytest.fail(printable(f"{result.id} is {result.verdict}, but its proof script fails: {broken}"), False)

    def _explanation(self, result: Result) -> Iterator[str]:
        lacking = f", but rampcert_require is {self.required}" if result.verdict in PASSING else ""
        yield f"{result.id} is {result.verdict}{lacking}" + (f": {result.title}" if result.title else "")
        if not self.claim.source:
            yield f"pinned: {self.claim.printed}" if self.claim.value else f"claim: {self.claim.statement.show}"
        yield from failure(result, self.library.paper)
        if lacking and result.proof and result.proof.failure:
            yield f"the proof is incomplete: {result.proof.failure}"

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        """The message alone for one of rampcert's errors, and pytest's usual traceback for any other."""
        return str(excinfo.value) if isinstance(excinfo.value, RampcertError) else super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        """The file, the line (counted from 0) and the name under which pytest reports this test."""
        if source := self.claim.source:
            return self.config.invocation_params.dir / source.file, source.line - 1, f"number {self.name}"
        return self.path, 0, f"claim {self.name}"


def _library(path: Path, overrides: dict[str, str], paper: Path | None, *, may_be_alone: bool) -> Library:
    """The paper in the file's folder, if there is just one; or else `paper`. The folder may hold other tools' files."""
    files = toml_files(path.parent)
    if len(papers_beside(path)) != 1 or path not in files:
        return load(path, overrides, None if has_table(path, "paper") else paper)
    ours = [
        file
        for file in files
        if file == path
        or file.name.lower() == APPENDIX
        or any(has_table(file, key) for key in ("paper", "setting", "claim"))
    ]
    try:
        return load(ours, overrides)
    except InputError:
        if may_be_alone:
            with suppress(InputError):
                return load(path, overrides)
        raise


def _script_failure(claim: Claim, library: Library, result: Result) -> Failure | None:
    """The first step that fails in a script which the claim's author wrote. A search that finds none is no failure."""
    if result.proof and not result.proof.failure:
        return None
    plain = structs.replace(claim, statement=structs.replace(claim.statement, chance=None))
    if claim.proof and (broken := prove(plain, library).failure):
        return broken
    if claim.side_proof and claim.statement.chance:
        side = structs.replace(claim, statement=side_conditions(claim.statement, library.paper), proof=claim.side_proof)
        return on_side(prove(side, library).failure)
    return None


def _paper(config: pytest.Config) -> Path | None:
    """`rampcert_paper`, from the folder of pytest's configuration."""
    given = option_text(config, "rampcert_paper")
    return (config.inipath.parent if config.inipath else config.invocation_params.dir) / given if given else None


def _required(config: pytest.Config) -> Verdict:
    if (word := option_text(config, "rampcert_require")) not in PASSING:
        raise InputError(f"rampcert_require must be one of {', '.join(PASSING)}, not {word!r}")
    return Verdict(word)


def _options(config: pytest.Config) -> Options:
    def whole(key: str, least: int, most: int) -> int | None:
        given = option_text(config, key)
        if given and not (given.isdecimal() and least <= int(given) <= most):
            raise InputError(f"{key} must be a whole number from {least} to {most:,}, not {given!r}")
        return int(given) if given else None

    return Options(whole("rampcert_seed", 0, 2**63 - 1) or 0, whole("rampcert_points", 1, MAX_POINTS), DIGITS)
