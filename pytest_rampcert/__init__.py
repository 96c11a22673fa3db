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
    """Register the plugin's options, which pytest's configuration or `-o` sets."""
    parser.addini(
        "rampcert_files", "glob patterns for claim files and manuscripts", type="args", default=["*.claims.toml"]
    )
    parser.addini(
        "rampcert_require", "the weakest verdict that passes: tested, conditional or proved", default="tested"
    )
    parser.addini("rampcert_points", "admissible points on each claim's random grid")
    parser.addini("rampcert_seed", "seed of the claims' grids", default="0")
    parser.addini("rampcert_paper", "the paper whose names the files use, as for rampcert --paper")
    parser.addini("rampcert_set", "NAME=FORMULA on each line, as for rampcert --set", type="linelist")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """A collector for a claim file or a manuscript that is asked for; None for any other file."""
    if not _is_wanted(file_path, parent.session):
        return None
    from pytest_rampcert.claims import ClaimFile

    return ClaimFile.from_parent(parent, path=file_path)


def _is_wanted(path: Path, session: pytest.Session) -> bool:
    if path.suffix.lower() == ".tex":
        # Most .tex files are parts of another, so only a name or a pattern that ends in .tex asks for one.
        patterns = [pattern for pattern in claim_patterns(session.config) if pattern.lower().endswith(".tex")]
        return session.isinitpath(path) or any(map(path.match, patterns))
    if path.suffix.lower() != ".toml":
        return False
    if _matches(path, session.config):
        return True
    # Any other TOML file may belong to another plugin, even if the command line names it.
    named = session.isinitpath(path) or (session.isinitpath(path.parent) and bool(papers_beside(path)))
    return named and has_table(path, "claim")


def _matches(path: Path, config: pytest.Config) -> bool:
    return any(map(path.match, claim_patterns(config)))


def is_asked_for(path: Path, session: pytest.Session) -> bool:
    """Whether a file is collected for its own sake, and not as a part of its folder."""
    return session.isinitpath(path) or _matches(path, session.config)


def papers_beside(path: Path) -> list[Path]:
    """The files in this file's folder that have a [paper] table."""
    return [file for file in path.parent.glob("[!.]*.[tT][oO][mM][lL]") if has_table(file, "paper")]


def has_table(path: Path, key: str) -> bool:
    """Whether a TOML file has a [key] or a [[key]]. In one that is not valid TOML, the text is searched for it."""
    if not path.is_file():
        return False
    content = path.read_bytes()
    try:
        return isinstance(tomllib.loads(content.decode("utf-8-sig")).get(key), dict | list)
    except (ValueError, RecursionError):
        return bool(re.search(rb"\[\s*%s\s*\]" % key.encode(), content))
