"""What the checks beside a claim's grids and proof have found against it."""

from collections.abc import Iterator

from verify.certificate.model import Result
from verify.claims.evidence import point_words


def failed_checks(result: Result) -> Iterator[str]:
    """Each failed check, in words."""
    for key, point in result.false_citations.items():
        place = f" at {point_words(point)}" if point else ""
        yield f"its proof rests on the cited claim {key}, which does not hold{place}"
    if (limits := result.limits) and limits.doubt:
        yield limits.doubt + (f", at {point_words(limits.at)}" if limits.at else "")
    if quadrature := result.quadrature:
        if quadrature.of_expectation and not quadrature.comparisons:
            yield "quadrature could compare nothing; it needs points at which the spread is positive"
        for found in quadrature.comparisons:
            if found.disagree:
                place = point_words(found.point)
                yield f"{found.disagree[0]} and quadrature do not agree to {quadrature.digits} digits at {place}"
    if vectors := result.vectors:
        for miss in vectors.measurements:
            if miss.failed:
                values = "{formula} against {measured} at r = {r}, k = {k}".format_map(miss.at)
                yield f"{miss.formula} is not the {miss.quantity.replace('_', ' ')} of real vectors: {values}"
        yield from (f"real vectors fall outside the range {source}" for source in vectors.outside)
    if (matrices := result.matrices) and matrices.failed:
        yield f"it seems to fail on real matrices: at r = {matrices.at['r']} its sides' ratio is {matrices.ratio}"
    if (simulation := result.simulation) and simulation.significant:
        failed = f"{simulation.failures} of {simulation.samples} simulated samples break it"
        yield f"{failed}, too many for chance (p <= {simulation.p_value}). A simulation refutes nothing"
