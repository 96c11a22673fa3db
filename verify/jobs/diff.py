"""`rampcert diff`: what changed between two certificates."""

from pathlib import Path

from verify.certificate.diff import Diff, compare
from verify.certificate.model import Certificate
from verify.certificate.storage import as_certificate
from verify.errors import located


def diff(old: Certificate | str | Path, new: Certificate | str | Path) -> Diff:
    """Compare two certificates, or their files. Neither is confirmed; `recheck` does that.

    It is a regression if a verdict weakens, a result vanishes, a new result is refuted or open, a number leaves its
    enclosure, or the statement of a claim that held changes under the same id.
    """
    before, after = as_certificate(old), as_certificate(new)
    names = ("a certificate" if isinstance(given, Certificate) else str(given) for given in (old, new))
    with located(" or ".join(names)):
        return compare(before, after)
