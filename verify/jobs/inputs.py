"""The `files`, `claims`, `paper` and `set` arguments of the public functions, as a paper and its claims.

The bundled paper is the default. This is where a paper meets Python's values, so every function here that reads `set`
also makes sure that SymPy's functions keep their meaning.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import fspath
from pathlib import Path
from typing import TYPE_CHECKING

from verify.claims.library import Library, library_of
from verify.claims.paper import Paper, is_manuscript, read_paper
from verify.claims.setting import overrides_of
from verify.claims.sympy_built_ins import refuse_redefined, refuse_redefined_by
from verify.errors import InputError
from verify.paper import bundled

if TYPE_CHECKING:
    from verify.manuscript.marks import Manuscript

Values = Mapping[str, object] | None
Files = str | Path | Iterable[str | Path]
Claims = Mapping[str, object] | Iterable[Mapping[str, object]] | None


def paths_of(files: Files) -> list[str]:
    """One path, or several, as a list of texts."""
    return [str(path) for path in ([files] if isinstance(files, str | Path) else files)]


def load(files: Files = (), set: Values = None, paper: str | Path | None = None, claims: Claims = None) -> Library:
    """The claims of a paper or of claim files, or the marked numbers of a manuscript, with `set` applied."""
    paths = paths_of(files)
    claims = claims if claims is None or isinstance(claims, Mapping) else [*claims]  # they are read twice
    if claims is None and any(map(is_manuscript, paths)):
        return load_manuscript(paths, set, paper)[1]
    chosen = chosen_paper(paths, paper, claims)
    return _guarded(library_of(chosen, overrides_for(chosen, set, claims)), set)


def load_manuscript(paths: list[str], set: Values, paper: str | Path | None) -> tuple["Manuscript", Library]:
    """A manuscript, and a claim for each of its marked numbers."""
    from verify.manuscript.claims import manuscript_library
    from verify.manuscript.marks import read_manuscript

    chosen = chosen_paper(paths, paper)
    overrides, manuscript = overrides_for(chosen, set), read_manuscript(paths)
    return manuscript, _guarded(manuscript_library(manuscript, chosen, overrides), set)


def overrides_for(paper: Paper, set: Values, *formulas: object) -> dict[str, str]:
    """`set` as the text of formulas.

    Raises InputError if a SymPy expression in it, or in the caller's other `formulas`, needs a built-in function that
    `set` or one of the paper's settings defines anew.
    """
    overrides = overrides_of(set)
    refuse_redefined(paper, set, *formulas)
    return overrides


def _guarded(library: Library, set: Values) -> Library:
    """The library, unless a SymPy expression in `set` needs a built-in function that one of its claims defines anew."""
    if set:
        statements = [claim.statement for claim in (library.usable | library.claims).values()]
        refuse_redefined_by({key for one in statements for key in (*one.variables, *one.define)}, set)
    return library


def chosen_paper(files: Files = (), paper: str | Path | None = None, claims: Claims = None) -> Paper:
    """The paper in `files`, or those files and `claims` on top of `paper`. For a manuscript or no file, `paper`."""
    paths = paths_of(files)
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
