"""How a certificate names its paper. It carries the text of any but the default, and so needs no other file."""

from pathlib import Path

from verify.certificate.model import Certificate, PaperFile, PaperRecord
from verify.claims.files import listed
from verify.claims.paper import Paper, paper_in
from verify.errors import located


def record_of(paper: Paper) -> PaperRecord:
    """The paper as a certificate has it. Its files are named without their folders, since a certificate is sent on."""
    heading = paper.heading
    carried = () if paper.code else (*paper.files, *filter(None, [paper.appendix]))
    files = tuple(PaperFile(name=encodable(Path(name).name), text=text) for name, text in carried)
    authors = tuple(listed(heading.authors))
    return PaperRecord(title=encodable(heading.title), authors=authors, url=heading.url, files=files)


def paper_of(certificate: Certificate, default: Paper) -> Paper:
    """The paper that a certificate carries, or else the default. Its text is read like any user's."""
    if not (certificate.paper and certificate.paper.files):
        return default
    with located("the paper that it carries"):
        paper = paper_in([(file.name, file.text) for file in certificate.paper.files], default)
        _ = paper.settings
    return paper


def files_of(paper: Paper) -> tuple[str, ...]:
    """The names of the claim files that stand on top of a paper, for `Inputs.files`."""
    return tuple(name for name, _ in paper.files) if paper.base else ()


def encodable(file_name: str) -> str:
    """The name with each byte that is not UTF-8 as an escape, so that JSON can hold it."""
    return file_name.encode(errors="backslashreplace").decode()
