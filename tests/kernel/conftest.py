import tomllib

import msgspec
import pytest

from verify.claims.claim import Statement
from verify.claims.script import Script
from verify.kernel.proof import Lemma
from verify.kernel.replay import replay


def _lemma(show, assume=(), steps="", integer=(), variables="x y"):
    statement = Statement(variables=tuple(variables.split()), integer=integer, assume=tuple(assume), show=show)
    return Lemma(statement=statement, steps=msgspec.convert(tomllib.loads(f"steps = [{steps}]")["steps"], Script))


@pytest.fixture(scope="session")
def lemma():
    """A statement in x and y, with its steps as TOML."""
    return _lemma


@pytest.fixture(scope="session")
def failure():
    """Why such a lemma is not proved; empty if it is."""

    def check(*args, lemmas=None, solver="z3", **keywords):
        made = _lemma(*args, **keywords)
        return str(replay(solver).failure(made.statement, made.steps, lemmas or {}) or "")

    return check
