"""Putting the right numbers into a manuscript's files."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from verify.certificate.model import Result, Verdict
from verify.certificate.writing import FileKind, drafted
from verify.claims.files import read_bytes
from verify.errors import InputError, UndecidedError, located
from verify.manuscript.marks import Manuscript, Mark, as_bytes
from verify.manuscript.restyle import right_number


@dataclass(frozen=True)
class Change:
    file: str
    line: int
    id: str
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.id}: {self.old} -> {self.new}"


def changes_for(examined: Sequence[tuple[Mark, Result]]) -> list[tuple[Mark, Change]]:
    """A change for each wrong number. If any number is neither right nor can be put right, an error names them all."""
    changes, left = [], []
    for mark, result in examined:
        assert result.source
        if result.verdict is Verdict.REFUTED:
            try:
                changes.append(
                    (mark, Change(result.source.file, mark.line, result.id, mark.typed, right_number(result)))
                )
            except InputError as error:
                left.append(f"{result.source.place}: {result.id} is wrong, but {error}")
        elif result.verdict is not Verdict.PROVED:
            left.append(f"{result.source.place}: {result.id} is {result.verdict}: {result.reason or 'it has no proof'}")
    if left:
        heading = "nothing was written, since these numbers are not settled; mend them, or pick the others with --only"
        raise UndecidedError("\n  ".join([heading, *left]))
    return changes


def rewrite(manuscript: Manuscript, changes: Sequence[tuple[Mark, Change]]) -> None:
    """Replace each file in one step. All the new texts are on the disk before the first file is replaced."""
    texts = dict[Path, str]()
    for mark, change in sorted(changes, key=lambda pair: pair[0].start, reverse=True):
        text = texts.get(mark.path, manuscript.texts[mark.path])
        texts[mark.path] = text[: mark.start] + change.new + text[mark.start + len(mark.typed) :]
    kinds = {path: _unchanged(path, as_bytes(manuscript.texts[path])) for path in texts}
    replaced = list[str]()
    try:
        with ExitStack() as drafts:
            steps = {}
            for path, text in texts.items():
                steps[path] = drafts.enter_context(drafted(path, kinds[path], as_bytes(text)))
            for path, put_in_place in steps.items():
                put_in_place()
                replaced.append(str(path))
    except OSError as error:
        state = f"updated so far: {', '.join(replaced)}" if replaced else "nothing was written"
        raise InputError(f"cannot write {path}: {error.strerror}; {state}. Mend that, and run again") from None


def _unchanged(path: Path, content: bytes) -> FileKind:
    """The kind of file that may be replaced: just the one that was read. Raises InputError if it cannot be."""
    with located(f"{path}: nothing was written"):
        if not path.is_file() or read_bytes(path) != content:
            raise InputError("the file changed while its numbers were checked; run again")
        if not os.access(path, os.W_OK):
            raise InputError("the file is read-only; make it writable")
    return FileKind("manuscript", lambda file: file.read() == content)
