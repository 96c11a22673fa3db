"""The mean of a loss under a normal law, and its derivatives in the law's mean and spread.

It is the density that SymPy differentiates, so each derivative is an expectation too, even for a loss with a jump.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, reduce

from verify.claims.claim import Statement
from verify.errors import InputError
from verify.formula.closures import body_at
from verify.formula.derivative import slope
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import ZERO, Closure, Node, conjunction, name, node, substitute, walk, with_part
from verify.kernel.algebra.integrals import NoClosedFormError
from verify.kernel.algebra.normal_form import in_one_case
from verify.kernel.algebra.signs import Signs
from verify.symbolic.piecewise import gaussian_mean
from verify.symbolic.proposals import confirmed


@dataclass(frozen=True)
class Expectation:
    """The mean of `loss` at t = mean + deviation·z, for a standard normal z."""

    loss: Node
    mean: str
    spread: str  # the one variable in `deviation`
    deviation: Node
    t: Node
    z: Node
    carried: tuple[tuple[str, str], ...] = ()  # from a certificate: the density's derivative in each variable

    @property
    def density(self) -> Node:
        """The normal density, in t."""
        return node("phi", (self.t - name(self.mean)) / self.deviation) / self.deviation

    @property
    def margin(self) -> Node:
        """t, in z."""
        return name(self.mean) + self.deviation * self.z

    @property
    def integrand(self) -> Node:
        """The loss, in z."""
        return substitute(self.loss, {self.t.label: self.margin})

    @property
    def regular(self) -> Node:
        """Where the derivatives here hold, if their integrals converge."""
        positive = node(">", name(self.spread), ZERO)
        steep = node(">", self.deviation, ZERO)
        return positive if Signs().given(positive).settle(steep) else conjunction(positive, steep)


def expectation(call: Node) -> Expectation | None:
    """The parts of an expanded expect(f(m + s*Z), Z), where m is a variable and s has one other; else None."""
    if not isinstance(call.op, Closure) or (call.op.kind, call.op.infinite) != ("integral", (-1, 1)):
        return None
    t, z = (name(word + "_" * max(map(len, call.names)) if word in call.names else word) for word in "tZ")
    body = body_at(call, z)
    for part in walk(body) if body.op == "*" and body.args[1] is node("phi", z) else ():
        for mean, noise in (part.args, part.args[::-1]) if part.op == "+" else ():
            if mean.op == "name" and noise.op == "*" and z in noise.args and len(part.names) == 3:
                deviation, loss = noise.args[noise.args[0] is z], with_part(body.args[0], part, t)
                if len(deviation.names) == 1 and loss.names.isdisjoint(part.names):
                    return Expectation(loss, mean.label, min(deviation.names), deviation, t, z)
    return None


@lru_cache(maxsize=64)
def density_slope(of: Expectation, word: str) -> Node:
    """The density's derivative. SymPy derives it, and the kernel's algebra confirms it."""
    question, carried = node("diff", of.density, name(word)), dict(of.carried).get(word, "")
    return confirmed(question, [of.spread], slope(of.density, word), Signs().given(of.regular), carried)


@lru_cache(maxsize=64)
def score(of: Expectation, word: str) -> Node:
    """The density's derivative over the density, in z."""
    ratio, signs = substitute(density_slope(of, word) / of.density, {of.t.label: of.margin}), Signs().given(of.regular)
    return in_one_case([ratio], signs, lambda ring, x: None if ring.stale else ring.quotient_formula(x[0])) or ratio


def under_the_integral(of: Expectation, word: str) -> Node:
    """The derivative in the mean or the spread, as a reader would write it. The loss need not even be continuous."""
    return node("expect", of.integrand * score(of, word), of.z)


def in_closed_form(of: Expectation, word: str, hypotheses: Signs) -> Node | None:
    """That derivative in Φ and φ, if the loss has polynomial pieces whose kinks the hypotheses put in order."""
    with suppress(NoClosedFormError):
        return gaussian_mean(of.integrand, score(of, word), of.z.label, hypotheses.given(of.regular))
    return None


def derivatives(statement: Statement) -> Iterator[str]:
    """Lines for a reader: the derivatives of each expectation that the statement defines or writes out."""
    written = [part for part in walk(parse(statement.show)) if part.op == "expect"]
    for head, definition in statement.pruned().scope().definitions.items():
        if definition.body.op == "expect":
            written.append(node("call", *map(name, definition.parameters), label=head))
    for typed in written:
        with suppress(InputError):  # as for one inside a binder, whose dummy it uses
            yield from _derivatives_of(typed, statement)


def _derivatives_of(typed: Node, statement: Statement) -> Iterator[str]:
    scope, parameters = statement.scope(), typed.names if typed.op == "call" else ()
    if of := expectation(scope.opened(parameters).expand(typed)):
        hypotheses = (h for h in map(scope.condition, statement.hypotheses) if h.names.isdisjoint(parameters))
        signs = reduce(Signs.given, hypotheses, Signs())
        for word in (of.mean, of.spread):
            formula = in_closed_form(of, word, signs) or under_the_integral(of, word)
            yield f"diff({text(typed)}, {word}) = {text(formula)}, where {text(of.regular)}"
