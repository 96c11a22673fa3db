"""Formulas as rational combinations of atoms, in which equal terms cancel exactly, and their derivatives.

A form equals its formula wherever the formula has a value. It may have a value at more points.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache, reduce

from flint import fmpq

from verify.arithmetic.ranges import Ranges
from verify.enclosures.balls import precision
from verify.formula.derivative import has_slope, slope
from verify.formula.domain import instance
from verify.formula.tree import ONE, ZERO, Node, number, rewrite, substitute, walk
from verify.functions import FUNCTIONS
from verify.kernel.algebra.ring import NO_VALUE, constant_value

Form = dict[Node, fmpq]  # atom -> coefficient, which is not 0. The atom of a rational term is ONE.


def combined(*parts: tuple[fmpq | int, Form]) -> Form:
    """Σ weight·form."""
    total: Form = {}
    for weight, form in parts:
        for atom, coefficient in form.items():
            total[atom] = total[atom] + weight * coefficient if atom in total else weight * coefficient
    return {atom: coefficient for atom, coefficient in total.items() if coefficient}


def form_of(formula: Node) -> Form:
    """The form of a quantity with no compiled parts."""
    return _terms(normal(formula))


def derivative(form: Form, variable: str) -> Form:
    """The form's derivative. It is right on a box where the form is continuous, except at kinks."""
    return combined(*((c, _atom_derivative(atom, variable)) for atom, c in form.items() if variable in atom.names))


def inward(form: Form, variable: str, end: int) -> Form:
    """The slope away from the lower (0) or upper (1) end of a variable."""
    return combined((-1 if end else 1, derivative(form, variable)))


def replaced(form: Form, values: Mapping[str, Node]) -> Form:
    """The form with these values for its variables."""
    pairs = tuple(values.items())
    return combined(*((c, _atom_replaced(atom, pairs)) for atom, c in form.items())) if pairs else form


def names(forms: Iterable[Form]) -> frozenset[str]:
    """The variables that occur in the forms."""
    return frozenset().union(*(atom.names for form in forms for atom in form))


@lru_cache(maxsize=16384)
def _atom_replaced(atom: Node, values: tuple[tuple[str, Node], ...]) -> Form:
    return form_of(substitute(atom, dict(values)))


@lru_cache(maxsize=16384)
def _atom_derivative(atom: Node, variable: str) -> Form:
    """An unknown slope is an atom of its own, which has any range and is nowhere continuous."""
    return form_of(slope(atom, variable)) if has_slope(atom, variable) else {atom / ZERO: fmpq(1)}


def normal(formula: Node) -> Node:
    """A quantity or a condition with every sum collected. `-`, `where` and the functions without a range are gone."""
    return rewrite(formula, _normal_outermost)


@lru_cache(maxsize=65536)
def _normal_outermost(formula: Node) -> Node:
    op, args = formula.op, formula.args
    if op in FUNCTIONS and op not in Ranges.operations:
        return normal(instance(FUNCTIONS[op].closed_form, formula))
    if op in FUNCTIONS and FUNCTIONS[op].rescaled and args[0] is not ONE:  # so that equals at different scales cancel
        return normal(instance(FUNCTIONS[op].rescaled, formula))
    if op in ("+", "-", "neg"):
        signs = {"+": (1, 1), "-": (1, -1), "neg": (-1,)}[op]
        return formula_of(combined(*zip(signs, map(_terms, args), strict=True)))
    if op in ("*", "/"):
        return _product(formula)
    if op == "where" or (op == "^" and args[1] is ONE):
        return args[0]
    if op == "^" and args[1].op == "number" and args[1].label.q == 1 and (simpler := _whole_power(*args)):
        return normal(simpler)
    return formula if formula.names or formula.is_condition else _exactly(formula)


def _whole_power(base: Node, power: Node) -> Node | None:
    """The same power without a root in it, or without a negative exponent."""
    if power.label < 0:
        return ONE / base ** number(-power.label)
    if base.op == "*":
        return base.args[0] ** power * base.args[1] ** power
    return base.args[0] ** number(power.label / 2) if base.op == "sqrt" and power.label.p % 2 == 0 else None


def _exactly(constant: Node) -> Node:
    """A rational in the place of sqrt(4), Phi(0) and the like."""
    with precision(64), suppress(*NO_VALUE):
        if type(value := constant_value(constant)) is fmpq:
            return number(value)
    return constant


def _product(formula: Node) -> Node:
    """Take rational factors out of a product or a quotient."""
    (a, x), (b, y) = map(_factored, formula.args)
    if formula.op == "/" and not b:
        return formula
    if y is ONE or (x is ONE and formula.op == "*"):
        rest = _terms(x if y is ONE else y)
    else:
        rest = {formula.with_args(x, y): fmpq(1)}
    return formula_of(combined((a * b if formula.op == "*" else a / b, rest)))


def _factored(formula: Node) -> tuple[fmpq, Node]:
    if formula.op == "number":
        return formula.label, ONE
    if formula.op == "*" and formula.args[0].op == "number":
        return formula.args[0].label, formula.args[1]
    return fmpq(1), formula


def _terms(formula: Node) -> Form:
    """The form of a normal formula."""
    terms = (_factored(part) for part in walk(formula, into=lambda part: part.op == "+") if part.op != "+")
    return {atom: coefficient for coefficient, atom in terms if coefficient}


def formula_of(form: Form) -> Node:
    """The normal formula of a form, with its terms in a fixed order."""
    terms = [
        number(c) if atom is ONE else atom if c == 1 else number(c) * atom
        for atom, c in sorted(form.items(), key=lambda term: _sort_key(term[0]))
    ]
    return reduce(Node.__add__, terms) if terms else ZERO


@lru_cache(maxsize=65536)
def _sort_key(atom: Node) -> tuple[object, ...]:
    """A key that orders terms the same way in every run."""
    return atom.size, atom.op, str(atom.label), tuple(map(_sort_key, atom.args))
