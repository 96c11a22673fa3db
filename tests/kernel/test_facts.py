"""Everything that a solver is told holds in ball arithmetic."""

import pytest
from flint import fmpq
from hypothesis import example, given, settings
from hypothesis import strategies as st

from verify.arithmetic.pointwise import Truth, decide
from verify.claims.scope import Scope
from verify.formula.evaluator import compiled
from verify.formula.tree import ZERO, node
from verify.kernel.algebra.signs import Signs
from verify.kernel.facts import NAMED, OPERATORS

FACTS = dict(OPERATORS)
FACTS |= {id: f"implies({' and '.join(fact.assume) or True}, {fact.show})" for id, fact in NAMED.items()}
SCOPE = Scope.of(["x", "y", "b", "gamma", "nu", "t", "a", "k"], {})

small = st.integers(-2, 2).map(fmpq)
numbers = small | st.builds(fmpq, st.integers(-4000, 4000), st.sampled_from([1, 2, 100, 999, 10**20]))
terms = st.recursive(
    st.sampled_from(["x", "y", "0", "1", "2", "pi"]),
    lambda term: st.builds(
        str.format,
        st.sampled_from(
            [f"({{}}) {op} ({{}})" for op in "+-*/"]
            + [f"{f}({{}})" for f in ("-", "sqrt", "abs", "floor", "ceil", "log", "Phi", "phi")]
            + ["min({}, {})", "max({}, {})", "({})^2", "({})^3", "({})^-1", "({})^0", "({})^x", "({} if x > y else {})"]
        ),
        term,
        term,
    ),
    max_leaves=4,
)
comparisons = st.builds("{} {} {}".format, terms, st.sampled_from(["<", "<=", "==", "!=", ">=", ">"]), terms)


def truth(source, **point):
    return decide(compiled(SCOPE.condition(source)), point)


@pytest.mark.parametrize("fact", FACTS.values(), ids=FACTS)
@settings(max_examples=30)
@given(numbers, numbers, numbers)
@example(fmpq(0), fmpq(0), fmpq(0))
@example(fmpq(1), fmpq(-1), fmpq(2))
@example(fmpq(2), fmpq(3), fmpq(3, 2))
def test_every_fixed_fact_holds(fact, x, y, b):
    found = truth(fact, x=x, y=y, b=b, gamma=b, nu=x, t=x, a=y, k=b)
    assert found in (Truth.TRUE, Truth.TIED)


@pytest.mark.parametrize(
    "id", [id for id in NAMED if id.startswith(("fact.stirling", "fact.digamma", "fact.trigamma"))]
)
@pytest.mark.parametrize("x", [fmpq(1, 10**9), fmpq(1, 7), fmpq(1), fmpq(5, 2), fmpq(40), fmpq(10**9)], ids=str)
def test_each_asymptotic_series_envelops_its_function(id, x):
    """Far out, only the true coefficients leave the function between two partial sums."""
    assert NAMED[id].assume == ("x > 0",)
    assert truth(NAMED[id].show, x=x) is Truth.TRUE


@settings(max_examples=200)
@given(terms, st.lists(comparisons, max_size=3), small, small)
def test_the_rule_of_signs_allows_the_true_sign(term, conditions, x, y):
    signs = Signs()
    for source in (*conditions, f"x == {x}", f"y == {y}"):
        if truth(source, x=x, y=y) is Truth.TRUE:
            signs = signs.given(SCOPE.condition(source))
    value = SCOPE.quantity(term)
    for sign, op in ((-1, "<"), (0, "=="), (1, ">")):
        if decide(compiled(node(op, value, ZERO)), {"x": x, "y": y}) is Truth.TRUE:
            assert sign in signs.of(value)


@settings(max_examples=120)
@given(comparisons, st.sampled_from(["==", "<=", ">="]), small, small)
def test_what_fails_at_a_point_is_not_proved(failure, show, op, x, y):
    found = truth(show, x=x, y=y)
    if found is not Truth.UNKNOWN and found is not Truth.TIED:
        assert failure(f"not ({show})" if found is Truth.TRUE else show, [f"x {op} {x}", f"y == {y}"])
