"""`rampcert update`: the right digits in the place of a manuscript's wrong ones."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from verify.audits.examine import Options
from verify.audits.run import examine_all
from verify.claims.files import listed
from verify.claims.paper import is_manuscript
from verify.errors import InputError
from verify.jobs.inputs import Files, load_manuscript, paths_of
from verify.manuscript.rewrite import Change, changes_for, rewrite


def update(
    files: Files,
    *,
    paper: str | Path | None = None,
    only: str | Sequence[str] = (),
    set: Mapping[str, object] | None = None,
    check: bool = False,
) -> tuple[Change, ...]:
    """Rewrite each wrong number that is marked in .tex files, and return the changes. With `check`, write nothing.

    No other byte changes. Nothing is written if a number is unreadable (InputError) or not settled (UndecidedError).
    """
    paths = paths_of(files)
    if not any(map(is_manuscript, paths)):
        raise InputError("update takes a manuscript; name its main .tex file")
    manuscript, library = load_manuscript(paths, set, paper)
    claims = library.select(listed(only))
    marks = dict(zip(library.claims, manuscript.marks, strict=True))
    changes = changes_for([(marks[result.id], result) for result in examine_all(claims, library, Options())])
    if not check:
        rewrite(manuscript, changes)
    return tuple(change for _, change in changes)
