"""`rampcert report`: certificates as one page."""

from collections.abc import Iterable
from pathlib import Path

from verify.certificate.model import Certificate
from verify.certificate.writing import REPORT, require_writable, write
from verify.display import Page
from verify.errors import InputError
from verify.paper import bundled
from verify.reports.page import CertificateOrPath, page


def report(certificates: CertificateOrPath | Iterable[CertificateOrPath], out: str | Path | None = None) -> str:
    """The page for certificates or their files, which is also written to `out` if that is given.

    It shows what they say and rechecks nothing. `out` replaces only another report.
    """
    given = [certificates] if isinstance(certificates, Certificate | str | Path) else list(certificates)
    if not given:
        raise InputError("give at least one certificate; `rampcert audit` writes one")
    if out is not None:
        require_writable(Path(out), REPORT)
    html = page(given, bundled())
    if out is not None:
        write(Path(out), REPORT, html.encode(errors="replace"))
    return Page(html)
