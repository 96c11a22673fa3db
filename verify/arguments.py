"""The arguments of the public functions, checked against their annotations before any work starts."""

import inspect
import operator
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import wraps
from os import PathLike, fsencode, fspath
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from verify.errors import InputError, located

_LISTS: tuple[Any, ...] = (Iterable, Collection, Sequence)
_PATHS = (Path, PathLike)
_WORDS: dict[Any, str] = {str: "text", int: "an int", bool: "True or False", NoneType: "None", Mapping: "a dict"}
_WORDS |= {Path: "a path", PathLike: "a path", Callable: "a function", Literal: "text"}


class _Mismatch(Exception):
    """A value is not of one of the kinds that an annotation allows."""


def checked(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, raising InputError for an argument of the wrong type.

    It gets any library's integer as an int, and any path as a Path. What is inside a mapping, and whatever is annotated
    `object`, is left to the code that reads it.
    """
    signature = inspect.signature(function)

    @wraps(function)
    def call(*args: Any, **keywords: Any) -> Any:
        try:
            bound = signature.bind(*args, **keywords)
        except TypeError:  # Python's own message says what is missing or unknown
            return function(*args, **keywords)
        for key, value in bound.arguments.items():
            bound.arguments[key] = argument(key, value, signature.parameters[key].annotation)
        return function(*bound.args, **bound.kwargs)

    return call


def argument(place: str, value: Any, annotation: Any) -> Any:
    """The value, converted to the first of the annotation's kinds that it fits; any kind of list is tried last.

    Raises InputError, with `place` as the argument's name, if it fits none or is a path that no file can have.
    """
    kinds = sorted(_kinds(annotation), key=lambda kind: get_origin(kind) in _LISTS)
    for kind in kinds:
        with suppress(_Mismatch):
            found = _as(place, value, kind)
            if isinstance(found, str | Path) and any((get_origin(one) or one) in _PATHS for one in kinds):
                with located(place):
                    require_file_name(found)
            return found
    given = "None" if value is None else f"this {type_name(value)}"
    raise InputError(f"{place}: {given} is of the wrong type; pass {_described(annotation)}")


def require_file_name(path: str | Path) -> None:
    """Raise InputError if the path has a character that the operating system cannot be given."""
    with suppress(UnicodeEncodeError):
        if b"\0" not in fsencode(path):
            return
    raise InputError("the path has a character that no file name can have, such as a NUL; remove it")


def type_name(value: object) -> str:
    """The name of the value's type for a message, with its library's, as in "numpy.float64"."""
    return f"{type(value).__module__.partition('.')[0]}.{type(value).__name__}".removeprefix("builtins.")


def _kinds(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


def _as(place: str, value: Any, kind: Any) -> Any:
    """The value as this one kind. Raises _Mismatch if it is not of it."""
    origin = get_origin(kind) or kind
    if origin in _LISTS:
        return _items(place, value, origin, get_args(kind)[0])
    if origin is int and not isinstance(value, bool):
        with suppress(TypeError):
            return operator.index(value)
    elif origin is bool:
        if type_name(value) in ("bool", "int", "numpy.bool") and value in (0, 1):
            return bool(value)
    elif origin in _PATHS:
        if isinstance(value, PathLike) and isinstance(fspath(value), str):
            return Path(value)
    elif origin is not int and (origin is Any or isinstance(value, str if origin is Literal else origin)):
        return value
    raise _Mismatch


def _items(place: str, value: Any, origin: Any, item: Any) -> Any:
    """The checked items. An `Iterable` of unknown length is checked as it is read: its reader may have a limit."""
    if isinstance(value, str | bytes | bytearray | Mapping):
        raise _Mismatch
    try:
        iterator = iter(value)
    except TypeError:
        raise _Mismatch from None
    items = (argument(f"{place}[{index}]", one, item) for index, one in enumerate(iterator))
    return items if origin is Iterable and not isinstance(value, list | tuple) else list(items)


def _described(annotation: Any) -> str:
    def words(kind: Any) -> str:
        origin = get_origin(kind) or kind
        if origin in _LISTS:
            return f"a list (each item {_described(get_args(kind)[0])})"
        return _WORDS.get(origin) or f"a {origin.__name__}"

    *first, last = dict.fromkeys(map(words, _kinds(annotation)))
    return f"{', '.join(first)} or {last}" if first else last
