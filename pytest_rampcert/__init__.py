"""A pytest plugin that makes a test of each claim in a rampcert claim file, and of each number in a manuscript.

Every pytest run loads this module, so it imports no package but pytest. It stands outside `verify` so that a project
with its own module of that name is not disturbed.
"""

import re
import tomllib
from pathlib import Path

import pytest

from pytest_rampcert.options import claim_patterns


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini(
        "rampcert_files", "glob patterns for claim files and manuscripts", type="args", default=["*.claims.toml"]
    )
    parser.addini(
        "rampcert_require", "the weakest verdict that passes: tested, conditional or proved", default="tested"
    )
    parser.addini("rampcert_points", "admissible points on each claim's random grid")
    parser.addini("rampcert_seed", "seed of the claims' grids", default="0")
    parser.addini("rampcert_paper", "the paper whose names a manuscript uses, as for rampcert --paper")
    parser.addini("rampcert_set", "NAME=FORMULA on each line, as for rampcert --set", type="linelist")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() == ".tex":
        # Most .tex files are parts of another, so only a name or a pattern that ends in .tex asks for one.
        patterns = [pattern for pattern in claim_patterns(parent.config) if pattern.lower().endswith(".tex")]
        return (
            _collector(file_path, parent)
            if parent.session.isinitpath(file_path) or any(map(file_path.match, patterns))
            else None
        )
    if file_path.suffix.lower() != ".toml":
        return None
    # Any other TOML file may belong to another plugin, even if the command line names it.
    named = parent.session.isinitpath(file_path) or (
        parent.session.isinitpath(file_path.parent) and papers_beside(file_path)
    )
    if not _matches(file_path, parent.config) and not (named and has(file_path, "claim")):
        return None
    return _collector(file_path, parent)


def _collector(path: Path, parent: pytest.Collector) -> pytest.Collector:
    from pytest_rampcert.claims import ClaimFile

    return ClaimFile.from_parent(parent, path=path)


def _matches(path: Path, config: pytest.Config) -> bool:
    return any(map(path.match, claim_patterns(config)))


def is_asked_for(path: Path, session: pytest.Session) -> bool:
    """Whether it is collected for its own sake, and not as a part of its folder."""
    return session.isinitpath(path) or _matches(path, session.config)


def papers_beside(path: Path) -> list[Path]:
    """The files in its folder that have a [paper] table."""
    return [file for file in path.parent.glob("[!.]*.[tT][oO][mM][lL]") if has(file, "paper")]


def has(path: Path, key: str) -> bool:
    """Whether a file has this table, or these tables. One that is not valid TOML is judged by its looks."""
    if not path.is_file():
        return False
    content = path.read_bytes()
    try:
        return isinstance(tomllib.loads(content.decode("utf-8-sig")).get(key), dict | list)
    except (ValueError, RecursionError):
        return bool(re.search(rb"\[\s*%s\s*\]" % key.encode(), content))
