"""Rows and varied values from Python: lists, arrays and DataFrames. Here a float is its shortest decimal."""

import re
import sys
from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from typing import Any

from verify.claims.python_values import formula_text, name_text
from verify.errors import InputError, located

_KINDS = "pass a path, a DataFrame, a structured array, a mapping of columns, or a list such as [{'tau': '0.15'}]"


def columns_of(rows: Any, most: int) -> list[tuple[str, list[Any]]]:
    """The name and the values of each column. No more than `most` rows are read."""
    columns: Iterable[tuple[object, object]]
    if _is(rows, "pandas", "DataFrame"):
        levels = [(name, rows.index.get_level_values(i)) for i, name in enumerate(rows.index.names) if name]
        columns = [*(level for level in levels if level[0] not in rows.columns), *rows.items()]
    elif _is(rows, "numpy", "ndarray") and rows.dtype.names:
        columns = [(name, rows[name]) for name in rows.dtype.names]
    elif _is(rows, "numpy", "ndarray") and rows.ndim == 2:
        raise InputError("rows: the array's columns have no names; pass dict(zip(['n', 'tau'], array.T))")
    elif isinstance(rows, Mapping):
        columns = rows.items()
        _require_aligned(rows)
    else:
        columns = _transposed(rows, most)
    found = [(name_text("rows", key), first_values(f"rows, column {key}", values, most)) for key, values in columns]
    for name, values in found:
        if len(values) != len(found[0][1]):
            raise InputError(f"rows: {found[0][0]} has {len(found[0][1]):,} values, but {name} has {len(values):,}")
    return found


def _require_aligned(columns: Mapping[object, Any]) -> None:
    """Columns are paired by position, which must be the pairing that their owner sees."""
    indexes = [values.index for values in columns.values() if _is(values, "pandas", "Series")]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise InputError("rows: the Series have different indexes; pass pandas.DataFrame(rows), which aligns them")
    if len(columns) > 1 and any(isinstance(values, set | frozenset) for values in columns.values()):
        raise InputError("rows: a set has no order in which to pair it with another column; pass a list")


def _transposed(rows: Any, most: int) -> list[tuple[object, object]]:
    records = list(islice(rows, most)) if isinstance(rows, Iterable) and getattr(rows, "ndim", 1) != 0 else None
    if records is None or not all(isinstance(record, Mapping) for record in records):
        raise InputError(f"rows: {_KINDS}")
    keys = [key for record in records[:1] for key in record]
    names = [name_text("rows", key) for key in keys]
    for index, record in enumerate(records, 1):
        if record.keys() != set(keys):
            raise InputError(f"row {index} does not give the same names as row 1, which has {', '.join(names)}")
    return [(key, [record[key] for record in records]) for key in keys]


def first_values(place: str, values: Any, most: int) -> list[Any]:
    """The first `most` values of a list or an array, each of its own type: a float32 is not widened."""
    if isinstance(values, str | bytes | bytearray | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"{place}: pass a list of values, or an array")
    if (axes := getattr(values, "ndim", 1)) != 1:
        raise InputError(f"{place}: the array has {axes} dimensions; pass a list of values, or an array with one")
    if _is(values, "pandas", "Series") or _is(values, "pandas", "Index"):
        column: Any = values
        whole = column.dtype.kind in "iu"  # a gap would make integers floats
        values = column.to_numpy(object if whole else getattr(column.dtype, "subtype", None))  # a sparse one's own type
    return list(islice(values, most))


def column_texts(name: str, values: Iterable[object], labels: Collection[str]) -> list[str]:
    """The entries of one column. One that `labels` names may hold anything."""
    texts = []
    for index, value in enumerate(values, 1):
        try:
            texts.append(entry_text(name, value))
        except InputError:
            if name not in labels:
                with located(f"row {index}"):
                    raise
            texts.append("" if _is_missing(value) else str(value))
    return texts


def entry_text(place: str, value: Any) -> str:
    """As `formula_text`, but a float is the shortest decimal that rounds to it in its own precision.

    >>> [entry_text("x", value) for value in (0.1, 512.0, 1e-7, 0.1 + 0.2)]
    ['0.1', '512', '1e-7', '0.30000000000000004']
    """
    if isinstance(value, str | int):
        return formula_text(place, value)
    if value is not None and _is_missing(value):
        raise InputError(f"{place}: the value is missing or NaN; fill it in, or drop it")
    if not isinstance(value, float) and not _is(value, "numpy", "floating"):
        return formula_text(place, value)
    spelt = float.__repr__(value) if isinstance(value, float) else str(value)
    if "inf" in spelt:
        raise InputError(f"{place}: the value is infinite; pass a finite number, or text such as '1e400'")
    return re.sub(r"e\+?(-?)0*", r"e\1", spelt.removesuffix(".0")) if value else "0"


def _is_missing(value: Any) -> bool:
    if isinstance(value, float) or _is(value, "numpy", "floating"):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant")


def _is(value: object, library: str, kind: str) -> bool:
    """A library that is not loaded has no instances, and is not loaded for this."""
    return isinstance(value, getattr(sys.modules.get(library), kind, ()))
