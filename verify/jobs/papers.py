"""The `files`, `claims` and `paper` arguments of the public functions, as a paper. The bundled one is the default."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import fspath
from pathlib import Path

from verify.claims.library import Library, library_of
from verify.claims.paper import Paper, is_manuscript, read_paper
from verify.claims.redefined import refuse_redefined, refuse_redefined_in
from verify.claims.setting import overrides_of
from verify.errors import InputError
from verify.paper import bundled

Files = str | Path | Iterable[str | Path]
Claims = Mapping[str, object] | Iterable[Mapping[str, object]] | None


def paths_of(files: Files) -> list[str]:
    return [str(path) for path in ([files] if isinstance(files, str | Path) else files)]


def chosen_paper(
    files: Files = (),
    paper: str | Path | None = None,
    claims: Claims = None,
    set: Mapping[str, object] | None = None,
) -> Paper:
    """The paper in `files`, or those files on top of `paper`; `paper` itself for a manuscript or no file.

    `claims` make one more file. SymPy's functions in them and in `set` must keep their meaning.
    """
    claims = claims if claims is None or isinstance(claims, Mapping) else [*claims]
    chosen = _paper(paths_of(files), paper, claims)
    refuse_redefined(chosen, set, claims)
    return chosen


def _paper(paths: list[str], paper: str | Path | None, claims: Claims) -> Paper:
    given = bundled() if paper is None else read_paper([fspath(paper)], bundled())
    if not paths and claims is None:
        return given
    if any(map(is_manuscript, paths)):
        if claims is not None or not all(map(is_manuscript, paths)):
            raise InputError(
                "give a manuscript without claims beside it; --paper names the paper that its formulas use"
            )
        return given
    found = read_paper(paths, given.root)
    if claims is not None:
        from verify.claims.mappings import claim_file

        found = replace(found, files=(*found.files, claim_file(claims)))
    if paper is not None and not found.base:
        raise InputError(f"{found.files[0][0]} is a paper of its own, and --paper names another; keep one")
    return Paper(given.files + found.files, base=given.base) if given.base else found


def load(
    files: Files = (), set: Mapping[str, object] | None = None, paper: str | Path | None = None, claims: Claims = None
) -> Library:
    """The claims of `chosen_paper`, or the marked numbers of a manuscript."""
    paths, overrides = paths_of(files), overrides_of(set)
    chosen = chosen_paper(paths, paper, claims, set)
    if any(map(is_manuscript, paths)):
        from verify.manuscript.claims import manuscript_library
        from verify.manuscript.marks import read_manuscript

        library = manuscript_library(read_manuscript(paths), chosen, overrides)
    else:
        library = library_of(chosen, overrides)
    refuse_redefined_in(library, set)
    return library
