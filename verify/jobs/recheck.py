"""`rampcert recheck`: confirm a certificate without repeating the search."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from verify.certificate.model import Certificate, Verdict
from verify.certificate.papers import paper_of
from verify.certificate.recheck.parts import confirm
from verify.certificate.recheck.remarks import UNCONFIRMED, Placed, Recheck, placed
from verify.certificate.storage import load
from verify.paper import bundled
from verify.parallel import Progress, silent

# What only the search can confirm, by the field of a result.
SEARCHED = {
    "grids": "the counts of the grids",
    "limits": "SymPy's limits, which are estimates",
    "vectors": "the check on real vectors, an estimate",
    "matrices": "the search over real matrices, an estimate",
    "simulation": "the simulation, an estimate",
}


def recheck(
    certificate: Certificate | str | Path,
    *,
    rerun: bool = False,
    coq: bool = False,
    trees: str | Path | None = None,
    jobs: int = 1,
    progress: Progress = silent,
) -> Recheck:
    """Confirm a certificate, or its file. It is rejected, and `ok` is false, if there is any fault.

    With `rerun`, the grids and other searches of a certificate that is not rejected are repeated from its seed.
    With `coq`, Coq checks an audit's proofs too, and the result's `coq` says which it has confirmed.
    `trees` is the tree file of the experiments; by default NAME.trees.zip beside the file NAME.json.
    """
    if not isinstance(certificate, Certificate):
        path, certificate = certificate, load(certificate)
        if certificate.experiment and not trees:
            from verify.paper.experiments.tree_file import trees_beside

            trees = trees_beside(path)
    by_coq = None
    if coq:
        from verify.jobs.export import confirmed_by_coq

        by_coq = confirmed_by_coq(certificate, jobs, progress)
    remarks = confirm(certificate, bundled(), Path(trees) if trees else None, jobs, progress)
    if rerun and Recheck.of(remarks).ok:
        from verify.jobs.rerun import rerun_remarks

        remarks += rerun_remarks(certificate, paper_of(certificate, bundled()), jobs, progress)
    else:
        remarks += _not_repeated(certificate)
    return replace(Recheck.of(remarks), coq=by_coq)


def _not_repeated(certificate: Certificate) -> Iterator[Placed]:
    for result in certificate.results:
        unseen = [what for field, what in SEARCHED.items() if getattr(result, field)]
        if result.factor and not (result.sharpness and (result.sharpness.lower_tree or result.sharpness.proved)):
            unseen.append("the factor's lower end")
        if result.verdict is Verdict.TESTED and result.grids:
            unseen.append("the verdict `tested`, which rests on the grids")
        yield from placed(result.id, ((UNCONFIRMED, f"{what}; --rerun repeats the search") for what in unseen))
