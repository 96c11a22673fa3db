"""Which of a claim's formulas are compared with quadrature, and with which integral.

There are three kinds: the sides of each equation in the claim, so that a typing error or a `--set` shows; what SymPy
derives, once the kernel's normal form has confirmed it; and the stable formula that every other command evaluates.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, reduce

from flint import fmpq
from msgspec import structs

from verify.arithmetic.adaptive_quadrature import Estimate, gaussian_means
from verify.arithmetic.pointwise import Truth, decide
from verify.arithmetic.rounding import bits_for
from verify.claims.claim import Statement
from verify.claims.evidence import point_of
from verify.claims.problem import Problem, problem
from verify.claims.scope import Scope
from verify.enclosures.balls import Undefined, Unsettled, precision
from verify.errors import InputError
from verify.formula.calls import USAGE
from verify.formula.derivative import derivative
from verify.formula.domain import instance
from verify.formula.evaluator import Balls, Point, compiled
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import FALSE, ONE, Node, conjuncts, name, node, substitute
from verify.functions import FUNCTIONS
from verify.kernel.algebra.signs import Signs
from verify.symbolic.expectations import (
    Expectation,
    density_slope,
    expectation,
    in_closed_form,
    score,
    under_the_integral,
)
from verify.symbolic.proposals import closed_form

QUADRATURES = {op: function.quadrature for op, function in FUNCTIONS.items() if function.quadrature}
CLOSED_FORM = "SymPy's closed form"
MAX_DIGITS = 1000
_MEAN = "expect(LOSS(m + s*Z), Z), where the loss has neither the variable m nor the one variable in s"
_CALLS = f"{', '.join(USAGE[function] for function in QUADRATURES)}, with a different plain name for each argument"


@dataclass(frozen=True)
class Subject:
    """Formulas that should all equal one integral. Points give its parameters."""

    function: str  # one of the paper's; or for an expectation, the variable of its derivative, or "" for itself
    parameters: Mapping[str, str]  # by the claim's name for each
    formulas: Mapping[str, Node]  # compiled, by their text
    hypotheses: Problem
    derived: Mapping[str, str]  # what SymPy gave for them, as `Quadrature.derived` has it
    expectation: Expectation | None = None

    @property
    def derivative(self) -> str:
        """As `Comparison.derivative` has it."""
        return self.function if self.expectation else ""

    def estimate(self, point: Point, digits: int) -> Estimate | None:
        """The integral by quadrature, or None if that does not settle."""
        if of := self.expectation:
            exact = tuple((word, str(value)) for word, value in point.items())
            return _means(of, exact, digits)[["", of.mean, of.spread].index(self.function)]
        arguments = [point[word] for word in self.parameters.values()]
        found: Estimate = QUADRATURES[self.function].integrate(arguments, digits)
        return found

    def admitted(self, point: Point) -> Point | None:
        """The point with the values that the hypotheses fix, if it is exact and meets them."""
        own = {word: point[parameter] for word, parameter in self.parameters.items()}
        if decide(self.hypotheses.admissible, own) is not Truth.TRUE:
            return None
        with precision(bits_for(MAX_DIGITS)):
            own |= {word: Balls(own).value(compiled(value)) for word, value in self.hypotheses.determined.items()}
        exact = all(type(value) is fmpq for value in own.values())
        return {self.parameters[word]: value for word, value in own.items()} if exact else None


@lru_cache(maxsize=8)
def _means(of: Expectation, point: tuple[tuple[str, str], ...], digits: int) -> list[Estimate | None]:
    weights = [ONE, score(of, of.mean), score(of, of.spread)]
    try:
        return gaussian_means(of.integrand, weights, of.z.label, point_of(dict(point)), digits)
    except (Undefined, Unsettled):
        return [None] * len(weights)


def subjects(statement: Statement, call: str, carried: Mapping[str, str] = {}) -> list[Subject]:
    """What `check.quadrature = call` compares: one of the paper's functions, or an expectation and its derivatives.

    SymPy is asked only for the formulas that are not `carried`.
    """
    statement = statement.pruned()  # as a certificate has it
    if parse(call).op in QUADRATURES and parse(call).op not in statement.scope().definitions:
        return [function_subject(statement, call, carried.get(parse(call).op, ""))]
    return _expectation_subjects(statement, call, carried)


def _expectation_subjects(statement: Statement, call: str, carried: Mapping[str, str]) -> list[Subject]:
    """A Gaussian expectation, and its derivatives in the mean and the spread."""
    scope = statement.scope()
    if not (mean := expectation(whole := scope.quantity(call))):
        raise InputError(f"check.quadrature takes {_MEAN}")
    of = replace(mean, carried=tuple(carried.items()))
    kept = [source for source in statement.hypotheses if scope.condition(source).names <= whole.names]
    variables = tuple(word for word in statement.variables if word in whole.names)
    own = structs.replace(statement, variables=variables, ranges=(), assume=(*kept, text(of.regular)), show="True")
    hypotheses, signs = problem(own), reduce(Signs.given, map(scope.condition, kept), Signs())
    # The claim's equations may rest on a hypothesis that ties these variables to others.
    tied = any(scope.condition(source).names & whole.names for source in statement.hypotheses if source not in kept)
    equations = [part.args for part in conjuncts(parse(statement.show)) if part.op == "==" and not tied]

    def of_target(word: str, target: Node, derived: Mapping[str, Node | None]) -> Subject:
        """With each side of an equation whose other side is the target."""
        pairs = [sides for sides in equations if target in map(scope.expand, sides)]
        own = {text(side): f for sides in pairs for side in sides if (f := scope.expand(side)).names <= whole.names}
        usable = {key: compiled(formula) for key, formula in {**own, **derived}.items() if formula}
        slope = {word: text(density_slope(of, word))} if word else {}
        return Subject(word, dict(zip(variables, variables, strict=True)), usable, hypotheses, slope, of)

    found = [of_target("", whole, {call: whole})]
    for word in (of.mean, of.spread):
        derived = {
            f"SymPy's derivative in {word}": Scope.of(variables, {}).expand(under_the_integral(of, word)),
            f"the closed form of the derivative in {word}": in_closed_form(of, word, signs),
        }
        try:
            target = derivative(whole, word)
        except InputError:  # as for a loss with a jump
            target = FALSE
        found.append(of_target(word, target, derived))
    return found


def function_subject(statement: Statement, call: str, carried: str = "") -> Subject:
    """One of the paper's functions, in the arguments of `call`.

    A hypothesis or a side that involves any other variable is left out.
    """
    target = parse(call)
    words = [argument.label for argument in target.args if argument.op == "name"]
    if target.op not in QUADRATURES or len(set(words)) != len(target.args):
        raise InputError(f"check.quadrature takes one of {_CALLS}")
    opened = structs.replace(
        statement,
        variables=tuple(dict.fromkeys([*statement.variables, *words])),
        define={key: body for key, body in statement.define.items() if key not in words},
    )
    scope, function = opened.scope(), FUNCTIONS[target.op]
    parameters = dict(zip(words, function.parameters, strict=True))
    kept = [source for source in opened.hypotheses if scope.condition(source).names <= parameters.keys()]
    smooth = text(instance(function.smooth, target))

    sides = [side for part in conjuncts(parse(statement.show)) if part.op == "==" for side in part.args]
    renamed = {word: name(parameter) for word, parameter in parameters.items()}
    formulas = {
        text(side): substitute(expanded, renamed)
        for side in sides
        if (expanded := scope.expand(side)).names <= parameters.keys()
    }
    if (kernel := node(target.op, *renamed.values())) not in formulas.values():
        formulas[text(target)] = kernel
    formulas[CLOSED_FORM] = closed_form(target.op, carried)
    return Subject(
        target.op,
        parameters,
        {key: compiled(formula) for key, formula in formulas.items()},
        problem(structs.replace(opened, ranges=(), assume=(*kept, smooth))),
        {target.op: text(formulas[CLOSED_FORM])},
    )
