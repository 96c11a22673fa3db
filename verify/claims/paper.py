"""A paper as a value: the text of its claim files and of its appendix. All else about it is derived from that text."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import structs

from verify.claims.claim import Claim, Statement
from verify.claims.files import (
    Declarations,
    Entries,
    PaperEntry,
    SettingEntry,
    convert,
    entries_in,
    listed,
    read_text,
    toml,
)
from verify.claims.probability.outside import Outside
from verify.claims.scope import LOSSES, signature
from verify.claims.setting import Setting, extended
from verify.errors import InputError, excerpt, located, suggestion
from verify.formula.calls import USAGE
from verify.formula.parser import in_ascii, parse
from verify.formula.symbols import Symbols, require_safe
from verify.formula.tree import walk
from verify.functions import PRIVATE

if TYPE_CHECKING:
    from verify.certificate.model import Certificate, Result
    from verify.certificate.recheck.remarks import Remarks

APPENDIX = "appendix.toml"

File = tuple[str, str]  # its name and its text


@dataclass(frozen=True, kw_only=True)
class Code:
    """What the engine calls on for a paper that comes with Python. No file and no certificate can supply it."""

    outside: Path  # the theorems and function classes that `chance` may cite
    exact: Path  # the exact certificates of its proofs
    releases: Path  # the folder of what earlier releases said
    coq: Path  # the folder of its functions' definitions and lemmas in Coq
    checked: Callable[["Result", Claim, str], "Result"]  # adds the records of the checks that draw samples
    special_case: Callable[[Statement], Statement | None]  # for `sharp`: its instance in the default setting
    model_at: Callable[[Statement, Mapping[str, str], Mapping[str, str]], Statement]  # for `sharp`: values, --set
    experiments: str  # where the paper has them
    confirm_experiments: Callable[["Certificate", Path | None], "Remarks"]  # with its tree file
    report_parts: Callable[[], tuple[str, dict[str, Any]]]  # a template of macros, and what they use


@dataclass(frozen=True)
class Paper:
    """The text of a paper's files, the first of which has the [paper] table.

    Claim files that have no such table build on `base`, and see its names.
    """

    files: tuple[File, ...]
    appendix: File | None = None
    base: "Paper | None" = None
    code: Code | None = None

    @property
    def root(self) -> "Paper":
        """The paper that has a [paper] table: this one, or its base."""
        return self.base or self

    @property
    def entries(self) -> list[tuple[str, Entries]]:
        """The name and the content of each file."""
        return [(name, _entries(name, text)) for name, text in self.files]

    @property
    def heading(self) -> PaperEntry:
        """The [paper] table. Claim files on top of a paper have their names as the title."""
        if self.base:
            title = ", ".join(Path(name).name for name, _ in self.files)
            return PaperEntry(title=title, typeset=self.base.heading.typeset)
        return _heading(*self.files[0])

    @property
    def byline(self) -> str:
        """Its authors, as in "A, B and C"."""
        *first, last = listed(self.heading.authors) or [""]
        return f"{', '.join(first)} and {last}" if first else last

    @property
    def reference(self) -> str:
        """Where a reader finds it; empty if it does not say."""
        url = self.heading.url
        arxiv = re.fullmatch(r"https?://arxiv\.org/abs/(\S+)", url)
        return f"arXiv:{arxiv[1]}" if arxiv else url

    @property
    def settings(self) -> Mapping[str, Setting]:
        """The settings that commands and claim files may name. A paper with `Code` offers only its first file's."""
        return _settings(Paper(self.files[:1], code=self.code) if self.code else self)

    @property
    def all_settings(self) -> Mapping[str, Setting]:
        """Every setting by id, those of its base included."""
        return _settings(self)

    @property
    def model_id(self) -> str:
        """The id of the setting that `eval` and `table` use. Unless [paper] names it, only one may be meant."""
        if self.heading.setting:
            return self.heading.setting
        own = [setting for _, file in self.entries for setting in file.settings]
        built_on = {id for setting in own for id in _needs(setting)}
        found = [setting.id for setting in own if setting.id not in built_on]
        found = found or [*dict.fromkeys(claim.setting for _, file in self.entries for claim in file.claims)]
        if len(found) > 1:
            ids = ", ".join(id or "none" for id in found)
            fix = 'write setting = "ID" in [paper]'
            if self.base:
                fix = "add a [[setting]] that builds on the one you mean"
            raise InputError(f"{self.files[0][0]}: the names could be those of several settings ({ids}); {fix}")
        return found[0] if found else ""

    @property
    def model(self) -> Setting:
        """The setting that `eval` and `table` use; an empty one if there is none."""
        return self.settings.get(self.model_id, Setting())

    @property
    def outside(self) -> Outside:
        """The theorems and function classes that its probabilistic claims may cite."""
        return _outside(self.root.code.outside) if self.root.code else Outside()

    @property
    def unseen(self) -> frozenset[str]:
        """The built-in functions that belong to another paper."""
        return frozenset(() if self.root.code else PRIVATE)

    @property
    def replaceable(self) -> tuple[str, ...]:
        """The built-in functions that --set may replace, as keys of `define`."""
        return tuple(USAGE[op] for op in LOSSES) if self.root.code else ()

    @property
    def symbols(self) -> Symbols:
        """How its names are typeset. A function of its own is not set as another paper's."""
        return {**dict.fromkeys(self.unseen, ""), **self.heading.typeset}

    def refuse_unseen(self, sources: Iterable[str], define: Mapping[str, str], variables: Collection[str]) -> None:
        """Raise InputError if the formulas or the definitions use one of the `unseen` functions."""
        if not self.unseen:
            return
        heads, formulas = dict(map(signature, define)), [*map(parse, sources)]
        parts = walk(*formulas, *map(parse, define.values()))
        calls = {(part.label if part.op == "call" else part.op, len(part.args)) for part in parts}
        for word, arity in sorted(calls):
            if word in self.unseen and heads.get(word) and len(heads[word]) != arity:
                raise InputError(f"write {word}({', '.join(heads[word])})")
        unknown = {word for word, _ in calls if not heads.get(word)}
        unknown |= {word for formula in formulas for word in formula.names} - {*heads, *variables}
        if found := sorted(unknown & self.unseen):
            raise InputError(f"unknown name '{found[0]}'. Declare or define it first.")


def read_paper(paths: Sequence[str | Path], default: Paper) -> Paper:
    """The paper in these files or in this folder. Claim files without a [paper] table build on `default`."""
    files, folders = [], [path for path in paths if _is_folder(path)]
    for given in paths:
        for path in toml_files(Path(given)) if given in folders else [given]:
            with located(str(path)):
                if is_manuscript(path):
                    raise InputError("it is a manuscript, and not a paper's claim file or folder")
                files.append((str(path), read_text(Path(path))))
    paper = paper_in(files, default)
    if folders and paper.base:
        raise InputError(
            f"{folders[0]}: no file in the folder has a [paper] table; add one with a title, or name the files"
        )
    return paper


def is_manuscript(path: str | Path) -> bool:
    """Whether the path is that of a LaTeX file, by its suffix."""
    return Path(path).suffix.lower() == ".tex" and not _is_folder(path)


def toml_files(folder: Path) -> list[Path]:
    """The files of a paper's folder, in the order of their names."""
    found = sorted(folder.glob("[!.]*.[tT][oO][mM][lL]")) if _is_folder(folder) else []
    return [path for path in found if path.name != "pyproject.toml"]


def _is_folder(path: str | Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 - Path.is_dir raises for a name that is too long or out of reach


def paper_in(files: Sequence[File], default: Paper) -> Paper:
    """The paper in files that have been read. Without a [paper] table, they build on `default`."""
    tables = {file: _table(*file) for file in files}
    headed = [file for file in files if "paper" in tables[file]]
    if not headed:
        return Paper(tuple(files), base=default)
    if len(headed) > 1:
        raise InputError(f"{headed[0][0]} and {headed[1][0]} both have a [paper] table; give one paper at a time")
    rest = [file for file in files if file not in headed]
    appendix = next((file for file in rest if Path(file[0]).name.lower() == APPENDIX), None)
    if appendix and (stray := sorted(tables[appendix].keys() & {"claim", "setting"})):
        raise InputError(f"{appendix[0]}: an appendix has only tables; move each [[{stray[0]}]] to another file")
    return Paper((*headed, *(file for file in rest if file != appendix)), appendix)


def base_of(entry: Declarations, settings: Mapping[str, Setting]) -> Setting:
    """The setting on which a claim or a setting builds."""
    if entry.setting and entry.setting not in settings:
        raise InputError(_unknown(entry.setting, settings))
    return settings.get(entry.setting, Setting())


def _unknown(id: str, settings: Collection[str]) -> str:
    known = f" The settings are: {', '.join(settings)}." if settings else " Declare it under [[setting]]."
    return f"unknown setting {excerpt(id)}.{suggestion(id, settings) or known}"


@lru_cache(maxsize=256)
def _table(name: str, text: str) -> dict[str, Any]:
    with located(name):
        return toml(text)


@lru_cache(maxsize=256)
def _entries(name: str, text: str) -> Entries:
    table = _table(name, text)
    with located(name):
        return entries_in(table)


@lru_cache(maxsize=64)
def _heading(name: str, text: str) -> PaperEntry:
    heading = _entries(name, text).file.paper
    assert heading
    with located(f"{name}: [paper]"):
        if not heading.title.strip():
            raise InputError("the title is empty; give the paper one")
        heading = structs.replace(heading, typeset={in_ascii(key): text for key, text in heading.typeset.items()})
        for key, spelling in heading.typeset.items():
            with located(f"typeset {excerpt(key)}"):
                require_safe(key, spelling)
    title, url, *authors = (_one_line(words) for words in (heading.title, heading.url, *listed(heading.authors)))
    return structs.replace(heading, title=title, url=url, authors=authors)


def _one_line(words: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in words).split())


@lru_cache(maxsize=1)
def _outside(path: Path) -> Outside:
    return convert(toml(read_text(path)), Outside)


@lru_cache(maxsize=64)
def _settings(paper: Paper) -> dict[str, Setting]:
    """The settings by id. One may stand in any file, before or after those that build on it."""
    settings = dict(paper.base.settings if paper.base else {})
    waiting = [(name, entry) for name, file in paper.entries for entry in file.settings]
    while waiting:
        later = {entry.id for _, entry in waiting}
        ready = next((i for i, (_, entry) in enumerate(waiting) if later.isdisjoint(_needs(entry))), 0)
        name, entry = waiting.pop(ready)
        with located(f"{name}: setting {excerpt(entry.id)}"):
            if entry.id in settings:
                raise InputError("there is a setting with this id already; choose another")
            if circle := [id for id in _needs(entry) if id in later and id not in settings]:
                raise InputError(f"it builds on {excerpt(circle[0])}, in a circle of settings; break the circle")
            base = base_of(entry, settings).redefined(_borrowed(entry, settings))
            setting = settings[entry.id] = extended(base, entry)
            formulas = (*setting.ranges, *setting.default.values(), *setting.requires.values())
            paper.refuse_unseen(formulas, setting.define, setting.variables)
    if (id := paper.heading.setting) and id not in settings:
        raise InputError(f"{paper.files[0][0]}: [paper]: {_unknown(id, settings)}")
    return settings


def _needs(entry: SettingEntry) -> list[str]:
    return [id for id in (entry.setting, *entry.borrow) if id]


def _borrowed(entry: SettingEntry, settings: Mapping[str, Setting]) -> dict[str, str]:
    try:
        return {key: settings[id].define[key] for id, keys in entry.borrow.items() for key in keys}
    except KeyError as error:
        raise InputError(f"borrow: there is no setting or definition {excerpt(error.args[0])}") from None
