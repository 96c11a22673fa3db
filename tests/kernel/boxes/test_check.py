"""The box checker accepts what the search finds for true claims, and no tree at all for false ones."""

import re
from random import Random

import pytest
from flint import fmpq

from verify.claims.claim import Statement
from verify.formula.decimals import rational
from verify.kernel.boxes import check
from verify.kernel.boxes.check import holds_on
from verify.kernel.boxes.steps import STEPS
from verify.prover.boxes.search import find_tree

SCOPE = Statement(variables=("x", "y", "z", "n"), show="x > 0").scope()
WORD_X = r"\bx\b"
SMOOTH = "(exp({0})*sqrt(2 + {1})/(pi + {0}*{1} + log(3 + {0})))"
CHANGE = f"{SMOOTH.format('x', 'y')} - {SMOOTH.format(0, 0)}"


def arguments(sides, goal, *given):
    """`sides` reads "x 0 1, y 2 -", where a dash is no end. The variable n is an integer."""
    parts = (side.split() for side in sides.split(",") if side)
    box = {word: tuple(None if end == "-" else rational(end) for end in ends) for word, *ends in parts}
    return box, [SCOPE.condition(source) for source in given], SCOPE.condition(goal)


def accepts(tree, *claim):
    return holds_on(*arguments(*claim), tree, frozenset("n"))


def search(*claim, budget=2_000_000):
    return find_tree(*arguments(*claim), budget, frozenset("n"))


TRUE = [
    ("", "pi > 3 and exp(1) != 3 and sqrt(2) < 1.4142135623730950488016887242096980785696718753769480731766798"),
    ("x 8 -", "1 - 3/x + log(1 + exp(-x))/x > 0"),
    ("x 2 -", "x^3 >= 2*x^2"),
    ("x - -", "x < 1 or exp(x) > 2"),
    ("x 0 1", "log(x) <= 1", "x > 0"),
    ("x 0 1", "exp(x) > 1 + x", "x > 0"),
    ("x 0 1", "exp(x) >= 1 + x + x^2/2 + x^3/6"),
    ("x 0 1", "(x + log(2))^2 >= log(4)^2/4"),
    ("x 1/16 3", "sin(x) - x + x^3/6 - x^5/120 + x^7/5040 > 0"),
    ("x 0 2", "exp(x) - 2*x > 2 - 2*log(2) - 1e-60"),
    ("x -10 10", "abs(Phi(x) - 1/(1 + exp(-1.702*x))) <= 0.01"),
    ("x 0 2", "(x^2 if x < 1 else x) <= x"),
    ("x 0 2", "max(sin(x), cos(x)) > 0.707 and min(sin(x), cos(x)) < 0.708"),
    ("x 0 4", "implies(x > 1 and x < 3, x^2 + 3 < 4*x)"),
    ("x 0 1", "not (x^2 > x) and (x + 1 == 1 + x)"),
    ("x 0 1", "x <= 1/2", "2*x == 1", "2*x <= 1", "x != 1/3"),
    ("x 0 2", "x < 3/2", "not (x > 1 and x < 3)"),
    ("x 0 1", "integral(exp(-t^2), t, 0, x) < 0.9"),
    ("n 1/2 -", "n^2 - 3*n + 2 >= 0"),
    ("x 0 1/4, y 0 1/4", f"{CHANGE} <= 3*(x + y) and -({CHANGE}) <= 3*(x + y)"),
    ("x 0 1, y 0 3", "x^2 + y^2 >= 1.999*x*y"),
    ("x -1 1, y -1 1", "x + y <= 1.4143", "x^2 + y^2 <= 1"),
    ("x 0 1, y 0 1", "x*(1.42 - x - y) >= 0", "x^2 + y^2 <= 1"),
    ("x 8 10, y 0.1 0.9", "x^(1 - y) < Gamma(x + 1)/Gamma(x + y)"),
    ("x 0 1, y 0 1, z 0 1", "exp(x + y + z) <= exp(x)*exp(y)*exp(z) + 1/8"),
]

# Each is false, or has no value, somewhere in its box.
FALSE = [
    ("x 1 2", "tan(x)^2 >= 0"),
    ("x 1 2", "(1/(x^2 - 2))^2 >= 0"),
    ("x 1 2", "0*log(abs(x^2 - 2)) >= 0"),
    ("x 1 2", "1/(x^2 - 2) - 1/(x^2 - 2) >= 0"),
    ("x 1 2", "(x^2 - 2)^2 > 0"),
    ("x -3/2 -1/2", "Gamma(x)^2 >= 0"),
    ("x -1 7", "1 - 1/x >= 0", "x != 0"),
    ("x 0 1", "log(x) <= 1", "x >= 0"),
    ("x -1 1", "sqrt(x)^2 >= x"),
    ("x -1 1", "x^(1/3) <= 1"),
    ("x 0 1", "x - 2*floor(x) + 9/10 >= 0"),
    ("x 0 4", "(x if x < 3 else x - 4) >= 0"),
    ("x 0 2", "(x if x^2 != 2 else -1) >= 0"),
    ("x -1 1", "(abs(log(x)) if x > 0 else -1) >= 0"),
    ("x -1 0", "sqrt(max(x, 0)) - x >= 1"),
    ("x 0 1", "exp(x) >= 1 + x + 1e-9000"),
    ("x 0 1", "exp(x) - 1 - x >= (1/2 + 1e-9000)*x^2"),
    ("x 0 1", "exp(x) > 1 + x", "x >= 0"),
    ("x 1 -", "log(x) <= 10^6*log(10)"),
    ("x 3 -", "log(log(x)) <= 15"),
    ("x 0 -", "x^2 - 3*x + 2 >= 0"),
    ("n 0 -", "n*(n - 2) >= 0"),
    ("n 0 9", "cos(2*pi*n) + sin(2*pi*n) > n - 8"),
    ("x 0 1, y 0 3", "x^2 + y^2 >= 2.001*x*y"),
    ("x -1 1, y -1 1", "x + y < sqrt(2)", "x^2 + y^2 <= 1"),
    ("x 0 1", "x*(x - 1/2) >= 0", "x >= 1/4"),
    ("x 0 2", "x < 1 or x > 1"),
    ("x 0 2", "x < 1 or 1/(x - 1) >= 1"),
    ("", "sqrt(2)^2 > 2"),
    ("", "log(0) < 1"),
]


@pytest.fixture(scope="module")
def trees():
    return {claim: search(*claim).tree for claim in TRUE}


@pytest.mark.parametrize("claim", TRUE, ids=lambda claim: claim[1][:40])
def test_a_found_tree_is_accepted_only_whole(trees, claim):
    tree = trees[claim]
    assert accepts(tree, *claim)
    assert not accepts(tree.rpartition(" ")[0], *claim)
    assert not accepts(f"{tree} r", *claim)


def random_step(rng):
    letter = rng.choice([*STEPS, *"rrrrccff"])
    count = STEPS[letter][1]
    numbers = [rng.choice("0001123") for _ in range(rng.randint(1, 2) if count is None else count)]
    if letter in "clut":
        numbers[-1] = rng.choice(["8", "3"] if letter == "t" else ["1", "1/2", "3/2", "0", "-1", "7/5", "3"])
    return letter + ",".join(numbers)


def mutated(tree, rng):
    steps = tree.split()
    for _ in range(rng.randint(0, 3)):
        at = rng.randint(0, len(steps))
        steps[at : at + rng.randint(0, 2)] = [random_step(rng) for _ in range(rng.randint(0, 2))]
    return " ".join(steps)


def assert_no_tree(claim, trees, rng, tries):
    assert search(*claim, budget=100_000).tree is None, claim
    for _ in range(tries):
        tree = mutated(rng.choice([*trees, "r", "r r", "r f0 r e r", "f0 r r", "f1 r r"]), rng)
        assert not accepts(tree, *claim), (claim, tree)


@pytest.mark.parametrize("claim", FALSE, ids=lambda claim: claim[1][:40])
def test_no_tree_shows_a_false_claim(trees, claim):
    assert_no_tree(claim, list(trees.values()), Random(claim[1]), 150)


def random_formula(rng, depth=3):
    if not depth:
        return rng.choice(["x", "x", "x", "1/2", "pi"])
    shapes = ["{} + {}", "{} - {}", "{}*{}", "{}/(1 + {}^2)", "{}^2", "exp(-{}^2)", "sin({})", "atan({})", "abs({})"]
    shape = rng.choice([*shapes, "log(1 + {}^2)", "tanh({})", "Phi({})", "max({}, {})", "Gamma(2 + cos({}))"])
    return shape.format(*(f"({random_formula(rng, depth - 1)})" for _ in range(shape.count("{}"))))


def test_no_tree_survives_a_flaw_in_a_random_true_claim():
    rng, shown = Random(3), 0
    for _ in range(40):
        f, point = random_formula(rng), rng.choice(["sqrt(2)", "4/3", "pi/2"])
        gap = f"(({f}) - ({re.sub(WORD_X, f'({point})', f)}))"
        tree = search("x 1 2", f"{gap}^2 + 1e-3 >= 0 and {f} + 100 > 0", budget=200_000).tree
        shown += tree is not None
        flawed = [
            ("x 1 2", f"{gap}^2 >= 1e-9000"),
            ("x 1 2", f"{gap} > 0"),
            ("x 1 2", f"{f} + 100 + 1/(x - {point})^2 > 0"),
            ("x 1 2", f"{f} + 100 + tan(x)^2 > 0"),
            ("x 1 2", f"({f} + 100 if x != {point} else 0) > 0"),
            ("x 1 2", f"{gap} + x - {point} - 9*floor(x - {point} + 1) > -9"),
            ("x 1 -", f"atan({f}) + 10^7 > log(x)"),
        ]
        for claim in rng.sample(flawed, 2):
            assert_no_tree(claim, [tree or "r"], rng, 10)
    assert shown > 30


@pytest.mark.parametrize(
    ("tree", "right", "wrong"),
    [
        ("r", ("x 0 1", "x >= 0"), ("x 0 1", "x > 0")),
        ("r", ("x 0 1", "log(x) <= 0", "x > 0"), ("x 0 1", "log(x) <= 0")),
        ("r", ("x 0 1", "x >= 0", "y > 0"), ("y 0 1", "x >= 0")),
        ("r", ("n 1/2 1", "n >= 1"), ("x 1/2 1", "x >= 1")),
        ("m", ("x 0 1", "x - x^2 >= -1"), ("x 0 1", "x - 4*floor(x) >= -1")),
        ("s", ("x 0 1", "x^2 - x >= -1/4"), ("x 0 1", "abs(x - 1/2) <= 1/4")),
        ("s", ("x 0 1", "x - x^2 >= 0"), ("x 0 -", "x - x^2 >= 0")),
        ("t8", ("x 0 1", "exp(x) - x >= 0.9"), ("x 0 -", "exp(x) - x^3 >= 0")),
        ("t8", ("x 0 1", "x^0 + x^3 > 1/2"), ("x 0 1", "floor(x) < 1/2")),
        ("t8", ("x 1 1, y 0 1", "x*y^2 + x > 1/2"), ("x 1 1", "x < 0")),
        ("r t8", ("x 1 2", "sqrt(x) >= 0.9"), ("x 0 2", "sqrt(x) >= 0.1")),
        ("c0,1/2 r r", ("n 0 1", "n*(n - 1) >= 0"), ("x 0 1", "x*(x - 1) >= 0")),
        ("c0,2 r r", ("x 1 3", "x >= 1"), ("x 0 1", "x >= 0")),
        ("e z", ("x 2 2", "log(x^2) >= 2*log(2)", "x > 0"), ("x 2 2", "log(x^2) > 2*log(2)", "x > 0")),
        ("l0,1 r", ("x 0 1", "x > 1/2", "x > 1/2"), ("x 0 1", "x > 1/2", "x >= 1/2")),
        ("q0 l1,1 r", ("x 0 1", "x*x > 0", "x > 0"), ("x 0 1", "x*x > 0", "x >= 0")),
        ("x0 r", ("x 0 1", "x > 5", "x > 1"), ("x 0 1", "x > 5", "x >= 1")),
        ("u1,1 r r", ("x 0 1", "2*x >= 1*x"), ("x -1 1", "2*x >= 1*x")),
        ("f0 r r", ("x 0 -", "x^2 + x >= 0"), ("x - 0", "x^3 >= 0")),
        ("f0 r r", ("x 0 1/2", "x - 2*floor(x) >= 0"), ("x 0 1", "x - 2*floor(x) >= 0")),
        ("p0,0 r l0,2 r r", ("x 0 1", "x - x^2 >= 0", "x <= 1/2"), ("x 0 1", "x^2 - x >= 0", "x >= 1/2")),
        ("v0,2 r r r", ("x 0 1, y 0 1", "x^2 + y^2 >= x*y"), ("x 0 1, y 0 1", "x^2 + y^2 >= 3*x*y")),
        ("v0 r r", ("x 0 1", "x^2 >= 0"), ("x 0 2", "x^2 + min(x, 3 - 9*x) >= 0")),
        ("v0 r r", ("x 0 1, y 0 1", "x^2 >= 0"), ("x 0 1, y -1 0", "x^2 + y^2 + y >= 0")),
        ("i l0,1 r", ("x 0 2", "implies(x > 1, x >= 1)"), ("x 0 2", "x > 1 or x >= 1")),
        ("o0 a r r", ("x 0 1", "(x >= 0 and x <= 1) or x > 2"), ("x 0 1", "x >= 0 or x > 2")),
    ],
)
def test_each_step_needs_its_conditions(tree, right, wrong):
    assert accepts(tree, *right)
    assert not accepts(tree, *wrong)


@pytest.mark.parametrize(
    "tree",
    [
        *("", "?", "r1", "c0", "f", "c0,1/0 r r", "c7,1/2 r r", "c1/2,1/2 r r", "c0,٢ r r", "b8 r", "b99999 r"),
        *("t1", "t99", "l0,-1 r", "l1,1 r", "u0,0 r r", "k0 r r", "o0 r", "i r", "x9 r"),
        pytest.param("c0," + "9" * 10**5, id="long"),
        pytest.param("c0,0 " * 10**5, id="deep"),
        pytest.param("f0 " * 10**5, id="derivatives"),
        pytest.param("r " * 10**7, id="huge"),
    ],
)
def test_a_malformed_tree_is_refused(tree):
    assert not accepts(tree, "x 0 1", "exp(x) >= 0", "x >= 0", "x != 1/2")


def test_work_is_bounded(monkeypatch):
    monkeypatch.setattr(check, "MAX_OPERATIONS", 1000)
    assert accepts("b96 " * 5 + "r", "x 0 1", "x >= 0")
    assert not accepts("b96 " * 50 + "r", "x 0 1", "x >= 0")


def test_an_empty_box_and_a_limit_are_refused():
    assert not accepts("r", "x 1 0", "x >= 0")
    assert not accepts("r", "x 0 1", "limit(1/t, t)^2 + x >= 0")


def test_the_search_stops_at_a_point_of_failure_or_at_its_budget():
    assert search("x 0 1", "exp(x) <= 2").fails_at == {"x": fmpq(1)}
    assert search("x 0 1", "log(x) <= 2").fails_at == {"x": fmpq(0)}
    starved = search("x 1 2", "(x^2 - 2)^2 > 0", budget=20_000)
    assert (starved.tree, starved.fails_at) == (None, None)
    assert 20_000 <= starved.operations < 40_000
