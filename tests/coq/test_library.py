"""Coq's library says what the records say, and its functions are those that Arb evaluates."""

from itertools import product

import pytest
from flint import fmpq

from verify.coq.context import has_sign
from verify.coq.fixed_facts import facts_of, named_fact
from verify.coq.terms import apply, by_tactic
from verify.enclosures.balls import ball, precision
from verify.formula.domain import instance
from verify.formula.evaluator import Balls, compiled
from verify.formula.parser import parse
from verify.formula.tree import COMPARISONS, FALSE, ZERO, conjunction, name, node, number, walk
from verify.functions import FUNCTIONS
from verify.kernel.algebra.signs import ANY, Signs
from verify.kernel.facts import NAMED

pytestmark = pytest.mark.coq

RECORDS = [record for record in FUNCTIONS.values() if record.coq]


def general_call(record):
    return node(record.name, *map(name, record.parameters))


def case(goal, term, *hypotheses):
    return goal, lambda _: term, hypotheses


def test_every_call_has_its_fact(accepts_all):
    calls = [*map(general_call, RECORDS), *map(parse, ["pi", "x/y", "x^y"])]
    cases = [case(fact, proof) for call in calls for fact, proof in facts_of(call).items()]
    assert len(cases) > len(RECORDS)
    accepts_all(cases)


def test_every_two_calls_have_their_fact(accepts_all):
    paired = [record for record in RECORDS if record.pair_fact not in ("True", None)]
    accepts_all([case(parse(f.pair_fact), apply(f"pair_{f.name}", name("x"), name("y"))) for f in paired])


def test_every_closed_form_holds_on_the_domain(accepts_all):
    def closed(record):
        call, domain = general_call(record), parse(record.domain)
        equation = node("==", call, instance(record.closed_form, call))
        return case(node("implies", domain, equation), apply(f"closed_{record.name}", *call.args))

    accepts_all([closed(record) for record in RECORDS if record.closed_form])


def test_every_named_fact_is_a_lemma(accepts_all):
    def named(id, fact):
        goal = parse(fact.show)
        for hypothesis in reversed(fact.assume):
            goal = node("implies", parse(hypothesis), goal)
        return case(goal, named_fact(id, map(name, fact.variables), ()))

    def in_coq(goal):
        return all(FUNCTIONS[part.op].coq for part in walk(goal) if part.op in FUNCTIONS)

    cases = [one for id, fact in NAMED.items() if in_coq((one := named(id, fact))[0])]
    assert len(cases) >= 16
    accepts_all(cases)


def sign_cases(record):
    """For each thing that can be known of the signs of the arguments, what the kernel concludes."""
    call = general_call(record)
    for relations in product([None, *COMPARISONS], repeat=len(call.args)):
        given = [node(op, a, ZERO) for op, a in zip(relations, call.args, strict=True) if op]
        if (sign := Signs().given(conjunction(*given)).of(call)) != ANY:
            yield has_sign(call, sign), lambda known: known.signed(call)[0][1], given


def test_every_table_of_signs_follows_from_its_lemma(accepts_all):
    cases = [one for record in RECORDS for one in sign_cases(record)]
    assert parse("sqrt(x) == 0") in [goal for goal, _, _ in cases]
    accepts_all(cases)


def test_a_call_has_no_sign_if_an_argument_has_none(accepts_all):
    def absurd(call):
        return FALSE, lambda known: known.signed(call)[0][1], [node(op, call.args[0], ZERO) for op in "<>"]

    accepts_all([absurd(general_call(record)) for record in RECORDS])


def test_a_fact_that_has_drifted_is_refused(refusals):
    cases = [case(parse(fact), apply("fact_phi", name("x"))) for fact in ("phi(x) < 0.4", "phi(x) < 0.39")]
    assert refusals(cases).keys() == {1}


VALUES = """
    sqrt(0); sqrt(2); exp(-3); log(0.3); log2(5); log10(0.02); abs(-2); min(-1, 2); max(-1, 2)
    floor(2.5); floor(-2.5); floor(-3); ceil(2.5); ceil(-2.5); ceil(-3); ceil(-0.5)
    sin(4); cos(4); tan(2); asin(-0.6); asin(1); asin(-1); atan(-7); sinh(-2); cosh(-2); tanh(-0.5); atanh(-0.9)
    lambertw(3); lambertw(-0.36); Phi(-1.5); Phi(2); phi(-1); erf(-0.5); erfc(1); Phi_inv(0.1); Phi_inv(0.7)
    ramp(2, -1); ramp(2, 0.5); ramp(2, 3); F(2, 0.5, 0); F(2, -1, 0); F(2, 0.5, 3); p(2, 0.5, 3)
    dF_dnu(2, 0.5, 3); dF_dv(2, 0.5, 3); radial_slope(2, -0.5, 3, 0.7)
"""
CALLS = [parse(text) for line in VALUES.strip().splitlines() for text in line.split(";")]
POWERS = [("2", "-0.5"), ("0.3", "2.5"), ("0", "0"), ("0", "3"), ("0", "0.5"), ("-2", "0"), ("-2", "3"), ("-2", "-3")]

# What Interval does not know is removed in turn: inverses, closed forms (the latest record's first), cases, integrals.
CLOSED_FORMS = ", ".join(f"?closed_{f.name}" for f in RECORDS[::-1] if f.closed_form and f.name != "sqrt")
BY_INTERVAL = f"""
  try match goal with
    | |- context [Phi_inv] => apply Phi_inv_between
    | |- context [lambertw] => apply lambertw_between; [lra | lra |] end;
  rewrite {CLOSED_FORMS} by (repeat split; first [lra | interval]);
  rewrite ?power_integer; unfold power, integer, asin;
  repeat (destruct Rle_dec; try (exfalso; lra));
  unfold floor; change Int_part with Raux.Zfloor;
  repeat first [rewrite fact_then by lra | rewrite if_not by first [lra | apply Rminus_not_eq; interval]];
  unfold Phi, RInt, phi, Rsqr;
  repeat match goal with |- context [RInt.RInt ?f ?a ?b] =>
    let H := fresh in integral_intro (RInt.RInt f a b) with (i_width (-30)) as H; revert H;
    generalize (RInt.RInt f a b); intros ? ? end;
  split; interval"""


def near_arb(formula, value):
    """That a formula is within two millionths of what Arb makes of `value`."""
    with precision(100):
        units = (ball(Balls({}).value(compiled(value))).mid() * 10**6).floor().unique_fmpz()
    low, high = (number(fmpq(units + step, 10**6)) for step in (-1, 2))
    return node("and", node("<", low, formula), node("<", formula, high))


def test_every_function_has_the_value_that_arb_gives(accepts_all):
    assert {call.op for call in CALLS} == {record.name for record in RECORDS}
    goals = [near_arb(call, call) for call in CALLS]
    accepts_all([case(goal, by_tactic(BY_INTERVAL, goal, uses_interval=True)) for goal in goals])


def test_a_power_has_the_value_that_arb_gives(accepts_all):
    """Its exponent is a variable, as one that is written 0, 1, 2, ... would make it Coq's own power."""
    goals = [node("implies", parse(f"y == {y}"), near_arb(parse(f"({x})^y"), parse(f"({x})^({y})"))) for x, y in POWERS]
    accepts_all([case(goal, by_tactic(f"intros ->; {BY_INTERVAL}", goal, uses_interval=True)) for goal in goals])
