"""`rampcert export`: a certificate's proofs as a Coq project. `recheck --coq` has Coq check one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from verify.certificate.model import Certificate
from verify.certificate.papers import paper_of
from verify.certificate.recheck.remarks import CONFIRMED, NOTICE, UNCONFIRMED, Placed, placed
from verify.certificate.storage import load
from verify.claims.paper import Paper
from verify.coq.contents import Contents, contents, holding
from verify.coq.folder import require_free, write_project
from verify.coq.project import project
from verify.coq.running import Checked, checked, lacking
from verify.errors import InputError
from verify.paper import bundled
from verify.parallel import Progress, cores, silent


@dataclass(frozen=True)
class Export:
    """Each mapping is by the ids of the proved and conditional results."""

    theorems: Mapping[str, str]  # their names in Coq
    left_out: Mapping[str, str]  # why there is no theorem
    without_point: Mapping[str, str]  # why a theorem has no point at which its hypotheses hold
    untried: bool = False  # Coq may refuse some steps, and is not installed here to tell which


def export(certificate: Certificate | str | Path, *, coq: str | Path, progress: Progress = silent) -> Export:
    """Write a Coq project, which `make` checks in the folder `coq`. That must be new, empty, or an earlier export.

    This confirms nothing. Coq runs only to leave out the steps on boxes that it cannot do.
    """
    audit = certificate if isinstance(certificate, Certificate) else load(certificate)
    require_free(Path(coq))
    made, paper = _contents(audit, progress)
    doubtful = any(lemma.may_fail for item in made.items.values() for lemma in item.lemmas)
    untried = doubtful and bool(lacking())
    found = _checked(made, paper, cores()) if doubtful and not untried else Checked(tuple(made.theorems), {}, {})
    write_project(project(made, paper, found.theorems), Path(coq))
    return _summary(made, found, untried=untried)


def coq_remarks(certificate: Certificate, jobs: int, progress: Progress) -> tuple[list[Placed], Export]:
    """What Coq says of each proved or conditional result. The theorems of the `Export` are those that it confirms."""
    made, paper = _contents(certificate, progress)
    found = _summary(made, _checked(made, paper, jobs))
    return list(_remarks(found)), found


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


def _summary(made: Contents, found: Checked, *, untried: bool = False) -> Export:
    def refused(messages: Mapping[str, str]) -> dict[str, str]:
        return {id: f"Coq refused a step of its proof: {message}" for id, message in messages.items()}

    names = {theorem.id: theorem.name for theorem in reversed(found.theorems)}  # a result's own theorem comes first
    points = {id: why for id, why in (made.without_point | refused(found.points_refused)).items() if id in names}
    return Export(dict(reversed(names.items())), made.left_out | refused(found.refused), points, untried)


def _remarks(found: Export) -> Iterator[Placed]:
    for id in found.theorems:
        yield from placed(id, iter([(CONFIRMED, "by Coq: its theorem")]))
    for id, why in found.left_out.items():
        yield from placed(id, iter([(NOTICE, f"not confirmed by Coq: {why}")]))
    for id, why in found.without_point.items():
        yield from placed(id, iter([(UNCONFIRMED, f"by Coq, the point at which its hypotheses hold: {why}")]))
