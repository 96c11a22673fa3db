"""The bundled paper, arXiv:2609.23688: its TOML, and the Python that no file could hold.

This module loads before the engine does, on the way to `functions/`. So all else loads only when it is called.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verify.certificate.model import Certificate, Result
    from verify.certificate.recheck.remarks import Remarks
    from verify.claims.claim import Claim, Statement
    from verify.claims.library import Library, Overrides
    from verify.claims.paper import Paper

FOLDER = Path(__file__).parent
_FIRST = "settings.toml"  # which has the [paper] table


@cache
def bundled() -> Paper:
    """The bundled paper, which is the default of every command."""
    from verify.claims.paper import APPENDIX, Code, Paper, toml_files

    texts = {path.name: path.read_text(encoding="utf-8") for path in toml_files(FOLDER)}
    first, appendix = ((name, texts.pop(name)) for name in (_FIRST, APPENDIX))
    code = Code(
        outside=FOLDER / "probability" / "outside.toml",
        exact=FOLDER / "exact.json",
        releases=FOLDER / "releases",
        coq=FOLDER / "coq",
        checked=_checked,
        special_case=_special_case,
        model_at=_model_at,
        experiments="Section 6",
        confirm_experiments=_confirm_experiments,
        report_parts=_report_parts,
    )
    return Paper((first, *texts.items()), appendix, code=code)


def bundled_library(overrides: Overrides | None = None) -> Library:
    """Its claims, with the changes of `--set`."""
    from verify.claims.library import library_of

    return library_of(bundled(), overrides)


def _checked(result: Result, claim: Claim, seed: str) -> Result:
    check = claim.check
    if not (check.vectors or check.ranges or check.matrices or check.simulation):
        return result
    from verify.paper.checks.run import with_paper_checks

    return with_paper_checks(result, claim, seed)


def _special_case(statement: Statement) -> Statement | None:
    from verify.paper.sharp_model import isotropic_case

    return isotropic_case(statement)


def _model_at(statement: Statement, values: Overrides, overrides: Overrides) -> Statement:
    from verify.paper.sharp_model import model_at

    return model_at(statement, values, overrides)


def _confirm_experiments(certificate: Certificate, trees: Path | None) -> Remarks:
    from verify.paper.experiments.recheck import confirm

    return confirm(certificate, trees)


def _report_parts() -> tuple[str, dict[str, Any]]:
    from verify.paper.report import PARTS

    return (FOLDER / "report.html").read_text(encoding="utf-8"), PARTS
