"""What `recheck` says of a certificate of the experiments."""

from pathlib import Path

from verify.certificate.model import Certificate
from verify.certificate.recheck import provenance
from verify.certificate.recheck.remarks import CONFIRMED, FAULT, NOTICE, UNCONFIRMED, Remarks
from verify.paper.experiments.findings import fitted_titles
from verify.paper.experiments.gaps import confirm_experiments


def confirm(certificate: Certificate, trees: Path | None) -> Remarks:
    """Confirm the certificate against its tree file, and say what was and was not confirmed."""
    found = confirm_experiments(certificate, trees)
    yield from ((FAULT, fault) for fault in found.faults)
    if found.unconfirmed:
        yield NOTICE, found.unconfirmed
    if not found.faults:
        yield CONFIRMED, "every figure and its verdict follow from the fits"
    if found.gaps and not found.faults:
        yield (
            CONFIRMED,
            f"the risks, the claims at the fits, and the bounds on the gap ({found.gaps}), replayed from the trees",
        )
    titles = fitted_titles()
    for result in (result for result in certificate.results if result.id in titles):
        for kind, message in provenance.wording_changes(result, {"title": titles[result.id]}):
            yield kind, f"{result.id}: {message}"
    if certificate.inputs.set:
        yield NOTICE, f"--set changed the paper's {', '.join(certificate.inputs.set)}"
    yield UNCONFIRMED, "that the paper's optimiser gives these predictors, and what it reported"
