"""Random conditions on polynomials, with their truth at a point worked out by Python alone."""

from fractions import Fraction

from verify.claims.scope import Scope
from verify.kernel.algebra.signs import Signs
from verify.kernel.obligation import Obligation

SCOPE = Scope.of("xyzn", {})
SIGNS = ("z > 0", "n < 0")  # so these two may be divided by
_TERMS = ("1", "x", "y", "z", "n", "x*y", "x*x", "y*z", "x/z", "1/z", "y/n", "n*z")


def obligation(goal, *context):
    conditions = tuple(map(SCOPE.condition, context))
    signs = Signs()
    for condition in conditions:
        signs = signs.given(condition)
    return Obligation("step 1", goal, SCOPE.condition(goal), (), conditions, signs)


def random_point(rng):
    """Small values, so that sides are often equal."""
    x, y = (Fraction(rng.randint(-2, 2)) for _ in "xy")
    return {"x": x, "y": y, "z": Fraction(rng.randint(1, 2)), "n": Fraction(-rng.randint(1, 2))}


def random_condition(rng, depth):
    if depth == 0 or rng.random() < 0.3:
        left = " + ".join(f"({rng.choice([-2, -1, 1])})*{term}" for term in rng.sample(_TERMS, rng.randint(1, 2)))
        return f"{left} {rng.choice(['<', '<=', '==', '!=', '>=', '>'])} {rng.randint(-1, 1)}"
    form = rng.choice(["({} and {})", "({} or {})", "(not ({}))", "implies({}, {})", "iff({}, {})", "({} or False)"])
    return rng.choice([form] * 5 + [f"({form} and True)"]).format(*(random_condition(rng, depth - 1) for _ in "ab"))


def is_true(condition, point):
    return eval(condition, {"implies": lambda a, b: b or not a, "iff": lambda a, b: a == b, **point})
