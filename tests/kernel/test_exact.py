"""The exact checker accepts a refutation only if the constraints have no solution."""

from dataclasses import replace
from itertools import product
from random import Random

import msgspec
import pytest
from flint import fmpq, fmpq_mpoly_ctx
from systems import SIGNS, is_true, obligation, random_condition, random_point
from tampering import paths

from verify.arithmetic.pointwise import Truth, decide
from verify.claims.claim import Statement
from verify.errors import InputError
from verify.formula.evaluator import compiled
from verify.kernel.constraints import Either, Relation, signed, system
from verify.kernel.exact import proves, refutes
from verify.kernel.problems import problems
from verify.kernel.refutation import Cases, Exact, Product, Sum, Trichotomy
from verify.kernel.rules import obligations
from verify.kernel.solvers import Certified
from verify.prover.exact.search import find_exact

RING = fmpq_mpoly_ctx.get(("a0", "a1"), "lex")
X, Y = RING.gens()
# x·y > 1 and x + y = 2 have no solution, as (x·y − 1) + (x − 1)² − x·(x + y − 2) = 0.
GIVEN = (Relation(">", X * Y - 1), Relation("==", X + Y - 2))
SQUARE, MULTIPLES = Product("1", (), {"a0": "1", "": "-1"}), {1: {"a0": "-1"}}
RIGHT = Sum((Product("1", (0,)), SQUARE), MULTIPLES)


def test_a_sum_that_is_positive_and_zero_refutes():
    assert refutes(RIGHT, GIVEN, RING)


@pytest.mark.parametrize(
    "first", [Relation(">", 1 - X * Y), Relation(">=", X * Y - 1), Relation("==", X * Y - 1), Either(((GIVEN[0],),))]
)
def test_not_with_an_inequality_reversed_or_weakened(first):
    assert not refutes(RIGHT, (first, GIVEN[1]), RING)


def test_only_an_equation_has_a_multiplier_of_any_sign():
    assert not refutes(RIGHT, (GIVEN[0], Relation(">=", X + Y - 2)), RING)


@pytest.mark.parametrize("weight", ["2", "999/1000", "0", "-1", "", "1.0", "1e0", "1/0", "١", " 1", "x"])
def test_not_with_another_weight(weight):
    assert not refutes(Sum((Product(weight, (0,)), SQUARE), MULTIPLES), GIVEN, RING)


@pytest.mark.parametrize(
    ("products", "constraint"),
    [
        ((), X),
        ((Product("1"), Product("-1")), X),
        ((Product("0"),), X),
        ((Product("1", (), {}),), X),
        ((Product("1", (0,), {"": "0"}),), X),
    ],
)
def test_a_sum_that_is_zero_must_also_be_positive(products, constraint):
    assert not refutes(Sum(products), (Relation(">", constraint),), RING)


def test_a_square_may_be_zero():
    vanishing = Sum((Product("1", (), {"a0": "1"}),), {0: {"a0": "-1"}})
    assert not refutes(vanishing, (Relation("==", X),), RING)


@pytest.mark.parametrize(
    "wrong",
    [
        Sum((Product("1", (-2,)), SQUARE), MULTIPLES),
        Sum((Product("1", (2,)), SQUARE), MULTIPLES),
        Sum(RIGHT.products, {-1: {"a0": "-1"}}),
        Sum(RIGHT.products, {1: {"a0 a7": "-1"}}),
        Sum(RIGHT.products, {1: {"a0 ": "5", "a0": "-1"}}),
        Cases(0, (RIGHT,)),
        Cases(5, ()),
        Trichotomy({"a0": "1"}, (RIGHT, RIGHT)),
        Trichotomy({"b": "1"}, (RIGHT,) * 3),
    ],
)
def test_a_malformed_refutation_is_refused(wrong):
    assert not refutes(wrong, GIVEN, RING)


def test_every_case_needs_its_own_refutation():
    given = (Relation("==", X), *signed(X, frozenset({-1, 1})))
    above, below = (Sum((Product("1", (2,)),), {0: {"": side}}) for side in ("-1", "1"))
    assert refutes(Cases(1, (above, below)), given, RING)
    assert not any(refutes(Cases(1, cases), given, RING) for cases in [(), (above,), (above, above), (below, above)])


def test_a_trichotomy_has_the_case_of_zero():
    given = (Relation(">=", -(X**2)),)  # which x = 0 meets
    strict = Sum((Product("1", (0,)), Product("1", (1, 1))))
    assert not refutes(Trichotomy({"a0": "1"}, (strict,) * 3), given, RING)
    zero = Sum((Product("1", (1,)),), {2: {"a1": "-1"}})
    strict = Sum((Product("1", (0,)), Product("1", (2, 2))))
    assert refutes(Trichotomy({"a0": "1"}, (strict, zero, strict)), (*given, Relation(">", X * Y)), RING)


def nested(depth, width):
    tree = RIGHT
    for _ in range(depth):
        tree = Trichotomy({}, (tree,) * width + (RIGHT,) * (3 - width))
    return tree


def cancelling(weight="1", power=0, root=None):
    """Two products that add up to 0, where constraint 2 is P > 0 and constraint 3 is −P ≥ 0."""
    return tuple(Product(weight, (*[2] * power, last), root or {"": "1"}) for last in (2, 3))


def padded(*products):
    return Sum((*RIGHT.products, *products), MULTIPLES)


@pytest.mark.parametrize(
    ("right", "huge"),
    [
        (lambda n: padded(*cancelling(power=n - 1)), 5000),
        (lambda n: padded(*cancelling() * n), 5000),
        (lambda n: padded(*cancelling("9" * n, power=1)), 200_000),
        (lambda n: padded(*(p for i in range(n) for p in cancelling(f"1/{10**90 + i}"))), 1500),
        (lambda n: padded(*cancelling(root={"a0 " * i: f"1/{10**300 + i}" for i in range(n)})), 300),
        (lambda n: padded(*cancelling(root={"a0 " * n: "1"})), 10**6),
        (lambda n: nested(n, 1), 5000),
        (lambda n: nested(n, 3), 10),
    ],
    ids=["factors", "products", "weight", "denominators", "root", "power", "depth", "cases"],
)
def test_a_right_refutation_is_refused_past_the_limits(right, huge):
    given = (*GIVEN, Relation(">", (X + Y + 1) ** 30), Relation(">=", -((X + Y + 1) ** 30)))
    assert refutes(right(2), given, RING)
    assert not refutes(right(huge), given, RING)


def holds(constraint, values):
    if isinstance(constraint, Either):
        return any(all(holds(part, values) for part in case) for case in constraint.cases)
    value = constraint.polynomial(*values)
    return {">": value > 0, ">=": value >= 0, "==": value == 0}[constraint.op]


def test_the_constraints_hold_just_where_the_goal_fails():
    rng, seen = Random(0), set()
    for _ in range(300):
        problem = next(problems(obligation(goal := random_condition(rng, 3), *SIGNS)))
        found, atoms = system(problem), problem.expansion.atoms
        for point in (random_point(rng) for _ in range(8)):
            named = {f"a{i}": fmpq(int(point[atom.term.label])) for i, atom in enumerate(atoms)}
            values = [named.get(w, 0) if w[0] == "a" else 1 / named[f"a{w[1:]}"] for w in found.ring.names()]
            seen.add(truth := is_true(goal, point))
            assert all(holds(c, list(map(fmpq, values))) for c in found.constraints) != truth, (goal, point)
    assert seen == {True, False}


def mutated(exact, rng):
    data = msgspec.json.decode(msgspec.json.encode(exact))
    path, old = rng.choice([(p, x) for p, x in paths(data) if p[-1] != "type" and not isinstance(x, dict)])
    holder = data
    for step in path[:-1]:
        holder = holder[step]
    if isinstance(old, list):
        holder[path[-1]] = old if old and isinstance(old[0], str) else rng.sample(old, rng.randint(0, len(old)))
    else:
        holder[path[-1]] = old + rng.choice([-1, 1]) if isinstance(old, int) else str(rng.randint(-2, 2))
    return msgspec.convert(data, Exact, str_keys=True)


def test_a_step_that_fails_at_a_point_has_no_certificate():
    """Those of true steps that differ from it in one comparison are the nearest misses."""
    rng, tried = Random(1), 0
    while tried < 25:
        goal, context = random_condition(rng, 1), [*SIGNS, *(random_condition(rng, 1) for _ in range(3))]
        points = [p for p in (random_point(rng) for _ in range(40)) if all(is_true(c, p) for c in context)]
        others = [goal.replace(a, b, 1) for a, b in [(">=", ">"), ("<=", "<"), (" > ", " < "), (" < ", " > ")]]
        false = [obligation(other, *context) for other in others if not all(is_true(other, p) for p in points)]
        if false and all(is_true(goal, p) for p in points) and (exact := find_exact(obligation(goal, *context))):
            tried += 1
            for step in false:
                assert find_exact(step, 300_000) is None
                assert not any(proves(one, step) for one in [exact, *(mutated(exact, rng) for _ in range(15))])


_FORMS = "{}+{} {}-{} {}*{} {}/{} 1/{} {}^2 {}^(-1) {}^0 {}^{} sqrt({}) sqrt({}^2) abs({}) min({},{}) floor({})"


def random_comparison(rng, depth):
    """Of terms that have no value, a kink or a jump at some small points."""

    def term(depth):
        if depth == 0:
            return rng.choice(["x", "y", "x", "0", "1", "(-1)"])
        return f"({rng.choice(_FORMS.split()).format(term(depth - 1), term(rng.randrange(depth)))})"

    return f"{term(depth)} {rng.choice(['<', '<=', '==', '!=', '>=', '>'])} {term(rng.randint(0, depth))}"


def test_what_certificates_prove_is_defined_and_true_at_poles_and_kinks():
    rng, held = Random(2), 0
    points = [{"x": fmpq(x, 2), "y": fmpq(y, 2)} for x, y in product((-2, -1, 0, 1, 2), repeat=2)]
    for _ in range(300):
        claim = Statement(variables=("x", "y"), assume=(random_comparison(rng, 0),), show=random_comparison(rng, 2))
        if (steps := obligations(claim, (), {})) and all(find_exact(step, 200_000) for step in steps):
            hypothesis, goal = (compiled(claim.scope().condition(source)) for source in (*claim.assume, claim.show))
            for point in (point for point in points if decide(hypothesis, point) is Truth.TRUE):
                assert decide(goal, point) is Truth.TRUE, (claim, point)
                held += 1
    assert held > 100


@pytest.mark.parametrize("problem", [-1, 99])
def test_a_certificate_must_name_one_of_the_problems(problem):
    exact = find_exact(step := obligation("x^2 + 1 >= 2*x"))
    assert proves(exact, step)
    assert not proves(Exact(problem, exact.refutation), step)


def test_only_a_step_without_a_certificate_goes_to_the_solver():
    class Agreeable:
        def confirms(self, step):
            return "asked"

    step, other = obligation("x^2 + 1 >= 2*x"), obligation("x^2 + 4 >= 4*x")
    assert Certified({step.key: find_exact(step)}, Agreeable()).confirms(step) is True
    assert Certified({step.key: find_exact(step)}, Agreeable()).confirms(other) == "asked"
    with pytest.raises(InputError, match="its exact certificate does not show"):
        Certified({other.key: find_exact(step)}, Agreeable()).confirms(other)


def test_a_key_depends_on_all_that_is_known_and_not_on_the_spelling():
    steps = [obligation("x > 0", "x > 1"), obligation("x > 0", "x > 2"), obligation("x >= 0", "x > 1")]
    assert len({step.key for step in steps}) == 3
    assert obligation("(x)>0.0", "x > 1").key == steps[0].key


def test_steps_with_one_key_have_the_same_constraints():
    rng, systems = Random(3), {}
    facts = ["x > y", "y > z", "z > 0"]
    for _ in range(60):
        step = obligation("x*y > z", *facts, *rng.choices(facts, k=rng.randint(0, 3)))  # learnt again
        step = replace(step, context=step.context[:3])
        found = str(system(next(problems(step))).constraints)
        assert systems.setdefault(step.key, found) == found
    assert len({*systems.values()}) > 1
