"""The plugin's options, as text or as TOML's own types.

In TOML a number may be an integer or a string, and a list an array or a string.
"""

import shlex
import tomllib
from collections.abc import Callable

import pytest


def option_text(config: pytest.Config, name: str) -> str:
    """An option's value as text, even if TOML gave it as a number."""
    return str(_value(config, name))


def claim_patterns(config: pytest.Config) -> list[str]:
    """The glob patterns of `rampcert_files`."""
    return _listed(config, "rampcert_files", shlex.split)


def set_lines(config: pytest.Config) -> list[str]:
    """The NAME=FORMULA lines of `rampcert_set`."""
    return _listed(config, "rampcert_set", str.splitlines)


def _listed(config: pytest.Config, name: str, split: Callable[[str], list[str]]) -> list[str]:
    value = _value(config, name)
    items = split(value) if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise pytest.UsageError(f"{config.inipath}: {name} must be a string or a list of strings, not {value!r}")
    return [item for item in items if item.strip()]


def _value(config: pytest.Config, name: str) -> object:
    """An option's value. It is read from the file if pytest 9 refuses it for its type in native TOML."""
    try:
        return config.getini(name)
    except (TypeError, pytest.UsageError):
        assert config.inipath
        file = tomllib.loads(config.inipath.read_text(encoding="utf-8"))
        return (file["pytest"] if "pytest" in file else file["tool"]["pytest"])[name]
