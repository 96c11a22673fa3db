"""The search for exact certificates."""

from random import Random

import pytest
from systems import SIGNS, obligation, random_condition

from verify.kernel.exact import proves
from verify.kernel.refutation import Cases, Sum
from verify.kernel.solvers import solver
from verify.prover.exact import cores
from verify.prover.exact.search import find_exact

PLAIN = [
    ("x + z > 0", "x >= 0", "z > 0"),
    ("x/z <= y/z", "x <= y", "z > 0"),
    ("x/n >= y/n", "x <= y", "n < 0"),
    ("x^2 + y^2 + z^2 >= x*y + y*z + z*x",),
    ("abs(x + y) <= abs(x) + abs(y)",),
    ("sqrt(x*y) <= (x + y)/2", "x > 0", "y > 0"),
]
HARDER = [
    ("(x*z + y*n)^2 <= (x^2 + y^2)*(z^2 + n^2)",),
    ("3*x + 4*y <= 5", "x^2 + y^2 == 1"),
    ("x^2 + 4*y^2 + 9*z^2 + 4*x*y - 6*x*z - 12*y*z >= 0",),
    ("x^4/4 - x^2/2 + x/10 + y^2/2 >= -0.3524",),
    ("x^5 - x + 0.54 > 0", "x >= 0"),
    ("x*y*z <= 1/27", "x + y + z == 1", "x > 0", "y > 0", "z > 0"),
    ("exp(x) <= exp(y)", "x <= y - z^2"),
]


@pytest.mark.parametrize("claim", PLAIN + HARDER, ids=lambda claim: claim[0])
def test_a_certificate_is_found(claim):
    assert proves(find_exact(step := obligation(*claim)), step)


@pytest.mark.parametrize("claim", PLAIN, ids=lambda claim: claim[0])
def test_a_plain_step_needs_no_z3(claim, monkeypatch):
    monkeypatch.setattr(cores, "has_z3", lambda: False)
    monkeypatch.setattr(cores, "solver", None)
    assert proves(find_exact(step := obligation(*claim)), step)


@pytest.mark.parametrize(
    ("claim", "kind"),
    [
        (("x > 0", "x > 1", "y > 1 or y < 0"), Sum),
        (("x^2 > 0", "x > 1 or x < 0"), Cases),
        (("x == 0", "x*y == 0", "y^2 == 1"), Cases),
        (("x >= 0", "x^3 >= 0"), Sum),
        (("x*y >= 0", "x*z >= 0", "y*z >= 0", "z != 0"), Cases),
        (("x*(x - 1) >= 0", "x^3*(x - 1)^3 >= 0"), Sum),
    ],
)
def test_it_splits_only_where_it_must(claim, kind):
    assert isinstance(find_exact(obligation(*claim)).refutation, kind)


def test_it_finds_what_z3_confirms_among_random_steps():
    rng = Random(2)
    steps = [obligation(*(random_condition(rng, 1) for _ in range(4)), *SIGNS) for _ in range(150)]
    true = [step for step in steps if solver("z3").confirms(step)]
    assert len(true) >= 20
    assert [step.need for step in true if not find_exact(step)] == []


def test_it_gives_up_when_its_budget_is_spent():
    assert find_exact(obligation(*HARDER[3]), 10_000) is None
