"""Putting the right numbers into a manuscript's files.

Every new text is written out before the first file is replaced, so a full disk changes nothing. Each file is replaced
in one step, with its other bytes and its permissions as they were.
"""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from verify.certificate.model import Result, Verdict
from verify.certificate.right_number import right_number
from verify.certificate.writing import FileKind, drafted
from verify.claims.files import read_bytes
from verify.errors import InputError, UndecidedError, located
from verify.manuscript.marks import Manuscript, Mark, as_bytes


@dataclass(frozen=True)
class Change:
    """One number that `update` replaces: its place, its id, and its old and new text."""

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
                new = right_number(result)
                changes.append((mark, Change(result.source.file, mark.line, result.id, mark.typed, new)))
            except InputError as error:
                left.append(f"{result.source.place}: {result.id} is wrong, but {error}")
        elif result.verdict is not Verdict.PROVED:
            left.append(f"{result.source.place}: {result.id} is {result.verdict}: {result.reason or 'it has no proof'}")
    if left:
        heading = "nothing was written, since these numbers are not settled; mend them, or pick the others with --only"
        raise UndecidedError("\n  ".join([heading, *left]))
    return changes


def rewrite(manuscript: Manuscript, changes: Sequence[tuple[Mark, Change]]) -> None:
    """Make these changes in the files. Raises InputError if one has changed since it was read, or is read-only."""
    by_file = defaultdict[Path, list[tuple[Mark, Change]]](list)
    for mark, change in sorted(changes, key=lambda pair: pair[0].start):
        by_file[mark.path].append((mark, change))
    texts = {path: _changed(text, by_file[path]) for path, text in manuscript.texts.items() if path in by_file}
    kinds = {path: _only_as_read(path, as_bytes(manuscript.texts[path])) for path in texts}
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


def _changed(text: str, changes: Sequence[tuple[Mark, Change]]) -> str:
    """The text with these changes, which are in the order of their places."""
    pieces, end = [], 0
    for mark, change in changes:
        pieces += [text[end : mark.start], change.new]
        end = mark.start + len(mark.typed)
    return "".join([*pieces, text[end:]])


def _only_as_read(path: Path, content: bytes) -> FileKind:
    """The kind of file that may be replaced: just the one that was read. Raises InputError if it cannot be."""
    with located(f"{path}: nothing was written"):
        if not path.is_file() or read_bytes(path) != content:
            raise InputError("the file changed while its numbers were checked; run again")
        if not os.access(path, os.W_OK):
            raise InputError("the file is read-only; make it writable")
    return FileKind("manuscript", lambda file: file.read() == content)
