"""The rows of a table, from --vary or from a CSV file as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, product
from math import prod
from pathlib import Path

from verify.claims.files import read_text
from verify.claims.python_values import name_text
from verify.errors import InputError, excerpt, located
from verify.formula.parser import in_ascii
from verify.tables.arrays import column_texts, columns_of, entry_text, first_values
from verify.tables.cells import Given, transposed
from verify.tables.headers import same_name, similar_name
from verify.tables.ranges import Range, read_range, split_values

MAX_ROWS = 1_000_000
MAX_BYTES = 100_000_000
MAX_TITLE_ROWS = 50
DELIMITERS = ";\t,"  # on a tie the comma loses, so that a single column keeps its decimal commas

_NUMERIC = re.compile(r"[-+−]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")
Line = tuple[int, list[str]]  # its number in the file, and its entries
Vary = Mapping[str, str | Iterable[object]]


@dataclass(frozen=True)
class Rows:
    """Named columns and rows of text, with where they came from. By default, one row with no column."""

    columns: tuple[str, ...] = ()
    entries: Sequence[Given] = ((),)
    lines: Sequence[int] = ()  # of each row in its file, if it has one
    delimiter: str = ""

    def place(self, index: int) -> str:
        """Where a row is, for a message."""
        return f"line {self.lines[index]}" if self.lines else f"row {index + 1}"


def rows_from_python(rows: object, labels: Collection[str] = ()) -> Rows:
    """Rows from TOML or Python: mappings from names to values, or the columns of a DataFrame or of arrays."""
    columns = columns_of(rows, MAX_ROWS + 1)
    _within_limit(len(columns[0][1]) if columns else 0)
    texts = [column_texts(name, values, labels) for name, values in columns]
    return Rows(tuple(name for name, _ in columns), list(zip(*texts, strict=True)))


def with_ascii_columns(rows: Rows, names: Collection[str], labels: Collection[str] = ()) -> Rows:
    """With a column such as κ under the name that a formula reads it as. Labels and words stay as they were typed."""

    def spelling(column: str) -> str:
        is_input = in_ascii(column) in names or (len(column) == 1 and column.isalpha())
        return in_ascii(column) if is_input and column not in labels else column

    return replace(rows, columns=tuple(map(spelling, rows.columns)))


def with_ascii_names(vary: Vary) -> Vary:
    """The varied values, with a name such as κ spelt as a formula reads it."""
    renamed = {in_ascii(name_text("vary", key)): values for key, values in vary.items()}
    if len(renamed) < len(vary):
        raise InputError("--vary has one name in two spellings; keep one")
    return renamed


def with_varied(rows: Rows, vary: Vary) -> Rows:
    """Each of the rows with every combination of the values. The last name changes fastest."""
    if not vary:
        return rows
    vary = with_ascii_names(vary)
    if twice := [key for key in vary if key in rows.columns]:
        raise InputError(f"'{twice[0]}' is both a column of the rows and varied; keep one")
    lists = [_varied(key, values) for key, values in vary.items()]
    counts = [sum(part.count if isinstance(part, Range) else 1 for part in parts) for parts in lists]
    _within_limit(len(rows.entries) * prod(counts))
    combinations = list(product(*map(chain.from_iterable, lists)))
    entries = [(*row, *more) for row in rows.entries for more in combinations]
    return Rows((*rows.columns, *vary), entries, [line for line in rows.lines for _ in combinations], rows.delimiter)


def _varied(key: str, values: object) -> list[Range | tuple[str]]:
    """The ranges and the single values, in order."""
    place = f"vary {key}"
    given = split_values(values) if isinstance(values, str) else first_values(place, values, MAX_ROWS + 1)
    _within_limit(len(given))
    entries = [entry_text(place, value) for value in given]
    with located(place):
        return [read_range(entry, MAX_ROWS) if ":" in entry else (entry,) for entry in entries]


def _within_limit(count: int) -> None:
    if not count:
        raise InputError("there are no rows; give at least one")
    if count > MAX_ROWS:
        raise InputError(f"there are more rows than the limit of {MAX_ROWS:,}; split the table")


def read_rows(path: Path, wanted: Collection[str], fixed: Collection[str]) -> Rows:
    """The rows of a CSV file. The names in `fixed` have their values from elsewhere.

    The header is the early line that names most of `wanted`, and its delimiter is that of the file.
    """
    content = read_text(path, limit=MAX_BYTES)
    _, delimiter, position = max(_header_candidates(content, wanted), key=lambda found: found[0], default=((), "", 0))
    if not delimiter:
        raise InputError("the file is empty; write a line of names, such as gamma,nu,v, and then the rows")
    lines = _lines(content, delimiter)
    *titles, (_, header) = islice(lines, position + 1)
    names = [*map(in_ascii, header)]
    if len(header) == 1 and len(words := re.split(r"[\s|]+", names[0])) > 1 and set(words) <= set(wanted):
        raise InputError(f"the header {excerpt(header[0])} is one column; separate by commas, semicolons or tabs")
    for number, title in titles:
        if missed := [name for name in _given_in(title, wanted) if name not in names and name not in fixed]:
            raise InputError(f"line {number} gives '{missed[0]}' above the header; make it a column, or use --set")
    body = list(islice(lines, MAX_ROWS + 1))
    _within_limit(len(body))
    return _as_rows(header, body, delimiter, spills=delimiter == "," and names[-1] not in wanted)


def _given_in(title: list[str], wanted: Collection[str]) -> list[str]:
    """The names in a line that is no title but a list of values, such as `gamma = 2` or `Gamma,2`."""
    pieces = [piece.strip() for entry in title for piece in re.split("[=:]", entry) if piece.strip()]
    if not pieces[1:] or not _NUMERIC.fullmatch(pieces[1]):
        return []
    return [name for piece in pieces if (name := same_name(piece, wanted))]


def _lines(content: str, delimiter: str) -> Iterator[Line]:
    """The rows that are not blank, each with its line number."""
    reader = csv.reader(io.StringIO(content), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if any(stripped := [*map(str.strip, row)]):
                yield reader.line_num, stripped
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} is not CSV: {error}") from None


def _header_candidates(content: str, wanted: Collection[str]) -> Iterator[tuple[tuple[int, ...], str, int]]:
    """Each line that may be the header, under each delimiter: its score, the delimiter and its position."""
    head = content[:100_000]
    absent = [delimiter for delimiter in DELIMITERS if delimiter not in head]  # these all read it as one column
    for delimiter in (delimiter for delimiter in DELIMITERS if delimiter not in absent[1:]):
        named = False
        for position, (_, row) in enumerate(islice(_lines(head, delimiter), MAX_TITLE_ROWS)):
            if named and any(map(_NUMERIC.fullmatch, row)):
                break
            exact, near = sum(in_ascii(x) in wanted for x in row), sum(bool(similar_name(x, wanted)) for x in row)
            named |= bool(exact)
            yield (exact, near, sum(map(bool, row)) if near else 0), delimiter, position


def _as_rows(header: list[str], body: list[Line], delimiter: str, *, spills: bool) -> Rows:
    """The rows at the header's width, without the columns that are empty.

    With `spills`, a number split at its decimal comma could push its row into a label that was left blank.
    """
    width = len(header)
    blank = [index for index, column in enumerate(header) if not column and any(header[:index])]
    numbers, rows = transposed(body, 2)
    is_regular = {*map(len, rows)} == {width} and not blank and "\n" not in "".join(chain.from_iterable(rows))
    for number, row in () if is_regular else body:
        if "".join(row).partition("\n")[2].count(delimiter) >= max(1, width - 1):
            raise InputError(f"the entry that ends on line {number} holds whole rows; close the quote that opens it")
        row += [""] * (width - len(row))
        if (len(row) > width and (spills or any(row[width:]))) or any(row[index] for index in blank):
            raise InputError(
                f"line {number} has more entries than the header has names. "
                "If a number has a decimal comma, write 0.5 for 0,5; otherwise name every column"
            )
    columns = zip(header, transposed(rows, width), strict=True)
    kept = [(name or f"column {i}", entries) for i, (name, entries) in enumerate(columns, 1) if name or any(entries)]
    names, entries = zip(*kept, strict=True)
    return Rows(names, list(zip(*entries, strict=True)), numbers, delimiter)
