"""`rampcert export`: a certificate's proofs as a Coq project. `recheck --coq` has Coq check one."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from verify.certificate.coq_result import Export
from verify.certificate.model import Certificate, Verdict
from verify.certificate.papers import paper_of
from verify.certificate.storage import as_certificate
from verify.claims.paper import Paper
from verify.coq.contents import Contents, contents, holding
from verify.coq.folder import require_free, write_project
from verify.coq.project import project
from verify.coq.running import Checked, checked, lacking, require_coq
from verify.errors import InputError
from verify.paper import bundled
from verify.parallel import Progress, cores, silent


def export(certificate: Certificate | str | Path, *, coq: str | Path, progress: Progress = silent) -> Export:
    """Write a Coq project, which `make` checks in the folder `coq`. That must be new, empty, or an earlier export.

    This confirms nothing. Coq runs only to leave out the steps on boxes that it cannot do.
    """
    audit = as_certificate(certificate)
    require_free(Path(coq))
    made, paper = _contents(audit, progress)
    doubtful = any(lemma.may_fail for item in made.items.values() for lemma in item.lemmas)
    untried = doubtful and bool(lacking())
    found = _checked(made, paper, cores()) if doubtful and not untried else Checked(tuple(made.theorems), {}, {})
    summary = _summary(audit, made, found, untried=untried)
    write_project(project(made, paper, found.theorems, summary.left_out), Path(coq))
    return summary


def confirmed_by_coq(certificate: Certificate, jobs: int, progress: Progress) -> Export:
    """Export to a scratch folder, and run Coq. The theorems are those that it has checked."""
    require_coq()
    made, paper = _contents(certificate, progress)
    return _summary(certificate, made, _checked(made, paper, jobs))


def _contents(certificate: Certificate, progress: Progress) -> tuple[Contents, Paper]:
    if certificate.command != "audit":
        raise InputError(f"Coq takes the certificate of an audit, and this is from `rampcert {certificate.command}`")
    if not holding(certificate):
        raise InputError("the certificate has no proved or conditional result, so there is nothing for Coq to check")
    paper = paper_of(certificate, bundled())
    return contents(certificate, paper, progress), paper


def _checked(made: Contents, paper: Paper, jobs: int) -> Checked:
    with TemporaryDirectory(prefix="rampcert-coq-") as folder:
        return checked(made, paper, Path(folder), jobs)


def _summary(certificate: Certificate, made: Contents, found: Checked, *, untried: bool = False) -> Export:
    def refused(messages: Mapping[str, str]) -> dict[str, str]:
        return {id: f"Coq refused a step of its proof: {message}" for id, message in messages.items()}

    names = {theorem.id: theorem.name for theorem in reversed(found.theorems)}  # a result's own theorem comes first
    points = {id: why for id, why in (made.without_point | refused(found.points_refused)).items() if id in names}
    conditional = frozenset(r.id for r in certificate.results if r.verdict is Verdict.CONDITIONAL and r.id in names)
    return Export(dict(reversed(names.items())), made.left_out | refused(found.refused), points, conditional, untried)
