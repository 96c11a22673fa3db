"""The format of a claim file, and reading one. Every number in the file reaches us as text, never as a float."""

import io
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from verify.arguments import require_file_name
from verify.claims.claim import Checks
from verify.claims.probability.chance import Chance
from verify.claims.script import Script
from verify.errors import InputError, excerpt, located, suggestion

T = TypeVar("T")
Texts = str | list[str]  # a single item needs no brackets

MAX_FILE_BYTES = 10_000_000
FORMATS = ("1", "2")  # in the first, a define always replaces, and a parameter is never ambiguous


class Declarations(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The keys that a [[claim]] and a [[setting]] have in common."""

    id: str
    setting: str = ""  # the setting that this builds on
    note: str = ""  # for the reader
    real: Texts = []
    integer: Texts = []
    define: dict[str, str] = {}
    replace: dict[str, str] = {}  # definitions of the setting, wherever they are used
    depends: dict[str, list[str]] = {}  # a variable -> the names with which it changes, though by no formula
    assume: Texts = []


class SettingEntry(Declarations, frozen=True, kw_only=True):
    """A [[setting]] table."""

    borrow: dict[str, list[str]] = {}  # another setting -> the definitions to take from it
    optional: Texts = []  # variables that a claim has only if it uses them
    default: Texts = []  # equations NAME == FORMULA, for `eval`, `table` and printed numbers
    requires: dict[str, str] = {}  # the hypothesis without which `eval` and `table` refuse a definition


class ClaimEntry(Declarations, frozen=True, kw_only=True):
    """A [[claim]] table."""

    title: str = ""
    cited: str = ""  # its source. It is taken on trust, and a proof that uses it is conditional
    show: str = ""
    value: str = ""  # instead of `show`: this formula, at the setting's defaults,
    printed: str = ""  # rounds to these digits,
    exact: bool = False  # or equals them
    check: Checks = Checks()
    proof: Script = ()
    side_proof: Script = ()  # of what the citations in `chance` need
    background: bool = False  # tried at the start of every proof that is found automatically
    helper: bool = False  # a lemma for other proofs: replayed and certified with them, but not audited on its own
    chance: Chance | None = None


class PaperEntry(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The [paper] table."""

    title: str
    authors: Texts = []
    url: str = ""
    setting: str = ""  # the names and defaults that eval, table and sharp use
    typeset: dict[str, str] = {}  # a name, or *_SUFFIX -> its LaTeX
    extensions: Texts = []  # patterns for the ids of claims that the paper itself does not make
    twins: dict[str, Texts] = {}  # a definition -> those that restate it, and so do not follow a --set of it
    find_proofs: bool = True  # for claims that have no script


class ClaimFile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The top level of a claim file. Its entries are checked one by one, so that a message can name the wrong one."""

    format: str = FORMATS[-1]
    paper: PaperEntry | None = None
    section: str = ""
    unstated: list[str] = []  # conventions that the source relies on without saying so
    setting: list[dict[str, Any]] = []
    claim: list[dict[str, Any]] = []


class Entries(NamedTuple):
    """A claim file with its settings and claims checked."""

    file: ClaimFile
    settings: list[SettingEntry]
    claims: list[ClaimEntry]


def listed(texts: str | Iterable[str]) -> list[str]:
    """One text, or several, as a list."""
    return [texts] if isinstance(texts, str) else list(texts)


def read_bytes(path: Path, *, limit: int = MAX_FILE_BYTES) -> bytes:
    """The content of a user's file or pipe. The caller names the file in any InputError, with `located`."""
    require_file_name(path)
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)  # a device or a pipe has no size, and may have no end
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}") from None
    if len(content) > limit:
        raise InputError(f"the file is larger than the limit of {limit:,} bytes")
    return content


def read_text(path: Path, *, limit: int = MAX_FILE_BYTES) -> str:
    """The text of a UTF-8 file or pipe, with any byte order mark removed and its line ends made plain."""
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path, limit=limit)), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise InputError("the file is not UTF-8 text; save it as UTF-8") from None


def toml(source: str) -> dict[str, Any]:
    """The table in a TOML text, with its numbers as the text that was typed."""

    def as_text(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: as_text(value) for key, value in item.items()}
        if isinstance(item, list):
            return [as_text(value) for value in item]
        return str(item) if type(item) is int else item

    try:
        table: dict[str, Any] = as_text(tomllib.loads(source, parse_float=str))
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        typed = ", in " + excerpt(source.split("\n")[int(line[1]) - 1]) if line else ""
        hint = 'Write each key once, with text in straight quotes, as in show = "x > 0"'
        raise InputError(f"not valid TOML: {error}{typed}. {hint}") from None
    return table


def convert(table: Any, kind: type[T]) -> T:
    """The table as the Struct `kind`. Raises InputError, with a hint for a misspelt key, if it does not fit."""
    try:
        return msgspec.convert(table, kind, str_keys=True)
    except msgspec.ValidationError as error:
        message = str(error).replace("$.", "").replace("Object missing", "it is missing the").replace("Object", "it")
        if unknown := re.search(r"unknown field `([^`]*)`( - at `.*`)?", message):
            keys = () if unknown[2] else getattr(kind, "__struct_encode_fields__", ())
            hint = suggestion(unknown[1], keys) or (f" The keys are: {', '.join(keys)}." if keys else "")
            message = f"unknown key '{unknown[1]}'{unknown[2] or ''}.{hint}"
        elif "Expected `array`, got `object`" in message:
            message += "; a table that can repeat takes double brackets, as in [[claim]]"
        elif "Expected `str`, got `array`" in message:
            message += '; write one text in quotes, and join conditions with and, as in "x > 0 and x < 1"'
        raise InputError(message) from None


def entries_in(table: dict[str, Any]) -> Entries:
    """The content of a claim file, from its TOML table."""
    if table.get("format", FORMATS[-1]) not in FORMATS:
        known = " and ".join(FORMATS)
        raise InputError(f"this release reads formats {known}, not format {table['format']}; upgrade rampcert")
    if isinstance(table.get("paper"), dict):
        with located("[paper]"):  # which gives a hint for a misspelt key
            convert(table["paper"], PaperEntry)
    file = convert(table, ClaimFile)
    return Entries(file, _entries("setting", file.setting, SettingEntry), _entries("claim", file.claim, ClaimEntry))


def _entries(word: str, tables: list[dict[str, Any]], kind: type[T]) -> list[T]:
    entries = []
    for position, table in enumerate(tables, 1):
        with located(f"{word} {table['id']!r}" if "id" in table else f"{word} number {position}"):
            entries.append(convert(table, kind))
    return entries
