"""Coq accepts the kernel's trees, and nothing false even if the kernel is wrong."""

import pytest

from verify.claims.scope import Scope
from verify.coq.boxes import trees
from verify.coq.boxes.cell_context import ends_of
from verify.coq.boxes.steps import on_box, shown_on_box
from verify.coq.context import Context
from verify.coq.syntax import NotExportedError
from verify.formula.decimals import rational
from verify.kernel.algebra.signs import Signs
from verify.kernel.boxes import steps
from verify.kernel.obligation import Obligation
from verify.prover.boxes.search import find_tree

SCOPE = Scope.of(["x", "y"], {})


def obligation(sides, goal, tree, *given):
    """`sides` reads "x 0 1, y 2 -", where a dash is no end. Without a tree, one is searched for."""
    parts = (side.split() for side in sides.split(",") if side)
    box = {word: tuple(None if end == "-" else rational(end) for end in ends) for word, *ends in parts}
    goal, given = SCOPE.condition(goal), tuple(map(SCOPE.condition, given))
    tree = tree or find_tree(box, given, goal, 2_000_000).tree
    return Obligation("", "", goal, (), given, Signs(), cover=(box, tree))


def case(owed):
    return shown_on_box(owed), lambda known: on_box(known, owed), [*ends_of(owed.cover[0]), *owed.context]


def exported(owed):
    known = Context()
    for condition in case(owed)[2]:
        known = known.given(condition, "assumed")
    return on_box(known, owed)


TRUE = [
    ("", "pi > 3 and exp(1) != 3 and sqrt(2) < 1.41421356237309504880168872420969807856967187537695", None),
    ("", "log(4) - 2*log(2) >= 0", "z"),
    ("x 1/4 1/2", "-log(1 - x) <= 3*x/2", "r c0,2/5 m s"),
    ("x 8 -", "1 - 3/x + log(1 + exp(-x))/x > 0", None),
    ("x - -", "x < 1 or exp(x) > 2", None),
    ("x 0 1", "log(x) <= 1", "r", "x > 0"),
    ("x 0 1", "exp(x) >= 1 + x + x^2/2", "f0 f0 r r r"),
    ("x -1 0", "exp(x) >= 1 + x", "v1 r r"),
    ("x 0 1", "sqrt(x) >= x/4", "r f0 r r"),
    ("x 0 1", "exp(x) > 1 + x", None, "x > 0"),
    ("x 1 1", "log(x) + x^2 >= x", "r e r"),
    ("x 0 1", "(x + log(2))^2 >= log(4)^2/4", None),
    ("x 1/16 3", "sin(x) - x + x^3/6 - x^5/120 + x^7/5040 > -1e-9", None),
    ("x 0 1/2", "x*Phi(-x)/phi(x) < (x^2 + 2)/(x^2 + 3)", None),
    ("x 1 3/2", "Phi(x) - 1/(1 + exp(-1.702*x)) >= -0.01", "t10"),
    ("x 1 2", "tanh(x)*x^-2 + (2*sqrt(x))^2/(3*x) + x^(3/2)/log2(4*x) > erf(x)", None),
    ("x 1 2", "abs(-1.1)*x/(-2) + floor(5/2) + abs(0) > cosh(x)/9", None),
    ("x 0 2", "(x if x < 1 else exp(x)) <= 8", "r"),
    ("x 0 1", "abs(x - 1/2) + 2*x >= 1/4", "f0 r r"),
    ("x 0 2", "(x^2 if x < 1 else x) <= x", None),
    ("x 0 2", "max(sin(x), cos(x)) > 0.707 and min(sin(x), cos(x)) < 0.708", None),
    ("x -1 1", "abs(x) >= x", "k0 r l0,1 r"),
    ("x 0 4", "implies(x > 1 and x < 3, x^2 + 3 < 4*x)", None),
    ("x 0 1", "not (x^2 > x) and (x + 1 == 1 + x)", None),
    ("x 0 1", "x <= 1/2", None, "2*x == 1", "2*x <= 1", "x != 1/3"),
    ("x 0 2", "x < 3/2", None, "not (x > 1 and x < 3)"),
    ("x 0 2", "x^2 > 0", None, "x > 0"),
    ("x 0 1", "x + x^2 >= x/2", "u1,1 r r"),
    ("x 0 1, y 0 1", "exp(x + y) >= 1 + x*y/2", "f0,2 r r r"),
    ("x 1 2, y 0 2", "x^y >= 1", "r f2 r r"),
    ("x 0 1", "x < 0 or exp(x) >= 1 + x", "o1 f0 r r"),
    ("x 0 1, y 0 1", "x*(y - x) + x^2/2 >= 0", "p0,0 r l0,1 r r", "y >= x"),
    ("x -1 1, y -1 1", "x + y <= 1.5", None, "x^2 + y^2 <= 1"),
]

# Each is false, by a step that the kernel would refuse.
FALSE = [
    ("x 0 1", "exp(x) <= 1 + x + x^2/2", "t10"),
    ("x 0 1", "Phi(x) >= 0.501 + x/3", "t10"),
    ("x 0 2", "exp(x) >= 1 + 2*x", "f0 r r"),
    ("x 0 1, y 0 1", "x^2 + y^2 >= 3*x*y", "c0,1/2 s s"),
]


def test_the_examples_have_every_step():
    assert {step[0] for claim in TRUE for step in obligation(*claim).cover[1].split()} == steps.STEPS.keys()


@pytest.mark.coq
def test_true_claims_are_accepted(accepts_all):
    accepts_all([case(obligation(*claim)) for claim in TRUE])


@pytest.mark.coq
def test_coq_refuses_what_a_faulty_kernel_accepts(refusals, monkeypatch):
    monkeypatch.setattr(steps, "suffices", lambda bound, claim: True)
    assert refusals([case(obligation(*claim)) for claim in FALSE]).keys() == {*range(len(FALSE))}


@pytest.mark.parametrize("tree", ["f0 r", "f0 r r r", "f1 r r", "r", "c0,2 r r", "y", "f0 r c"])
def test_a_tampered_tree_is_not_exported(tree):
    assert exported(obligation("x 0 1", "exp(x) >= 1 + x", "f0 r r"))
    with pytest.raises(NotExportedError, match="refuses its tree"):
        exported(obligation("x 0 1", "exp(x) >= 1 + x", tree))


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        (("x 0 1, y 0 1", "x^2 + y^2 >= x*y", "v0,2 r r r"), "convexity in several variables"),
        (("x 2 3", "Gamma(x) < 3", None), "has no Gamma"),
        (("x 0 1", "lambertw(x) < 1", None), "cannot enclose lambertw"),
        (("x 0 1", "x >= 0", "c0,0 r " * trees.MAX_STEPS + "r"), "more than 2,000 steps"),
    ],
    ids=["convex", "function", "enclosure", "length"],
)
def test_what_cannot_be_exported_has_a_reason(claim, reason):
    with pytest.raises(NotExportedError, match=reason):
        exported(obligation(*claim))
