"""Bounds on a formula over a box, which Arb finds and the Interval library proves.

Arb does the same arithmetic as Interval with fewer bits, so what it finds is within Interval's reach.
"""

from collections.abc import Mapping
from math import ceil, log, log10, sqrt

from flint import arb, fmpq

from verify.arithmetic.ranges import Ranges
from verify.coq.context import Context
from verify.coq.syntax import inverse
from verify.coq.terms import Fact, Given, Lazy, Tactic, Term, X, Y, by_tactic, by_template, parts_of, with_side
from verify.enclosures import ranges
from verify.enclosures.balls import Unsettled, precision
from verify.formula.tree import Node, node, number, walk
from verify.kernel.algebra.signs import POSITIVE
from verify.kernel.boxes.cells import Box, Side

NATIVE = frozenset({"sqrt", "exp", "log", "abs", "sin", "cos", "atan", "Phi"})  # Interval has all but the last
FLOAT_BITS = 36  # for Arb, where Interval uses the machine's floats
SPARE_BITS = 24  # what Interval has more than Arb, otherwise
MAX_SIZE = 30  # a larger constant has a lemma of its own, which other claims share
MAX_EXPONENT = 900  # of the power of ten in a bound
TAIL = 3  # below −TAIL, Phi is too small to be found as a difference from 1/2

_OPERATIONS = {**Ranges.operations, "inverse": ranges.reciprocal}


def tactic_call(tactic: str, bits: int, *options: str) -> str:
    """A call of `interval` or `integral` that outdoes Arb at this precision. Floats are faster, but can overflow."""
    exact = f"{tactic} with ({', '.join([*options, f'i_prec {bits + SPARE_BITS}'])})"
    fast = f"{tactic} with ({', '.join(options)})" if options else tactic
    return f"first [{fast} | {exact}]" if bits <= FLOAT_BITS else exact


def inequalities(term: Node, side: Side) -> list[Node]:
    """That the term is within each end that the side has."""
    low, high = side
    lower = [] if low is None else [node("<=", number(low), term)]
    return lower if high is None else [*lower, node("<=", term, number(high))]


class Enclosures:
    """Ranges of formulas in the NATIVE functions, with proofs. `within` proves the `inequalities` of the box.

    A part that is enclosed `apart` is a variable to Interval, with its bounds for hypotheses.
    """

    def __init__(self, known: Context, box: Box, within: Mapping[Node, Term], bits: int) -> None:
        self.known, self.box, self.bits = known, box, bits
        self.apart: dict[Node, Side] = {}
        self._ranges: dict[Node, ranges.Range] = {}
        self._proofs = dict(within)

    def range(self, term: Node) -> ranges.Range:
        """The range of a formula. Raises Unsettled if a part may have no value, as Interval then has no bound."""
        if term not in self._ranges:
            with precision(self.bits):
                found = self._from_parts(term)
                if self._is_beyond_interval(term) or (not term.names and term.size > MAX_SIZE):
                    found = _around(self.apart.setdefault(term, self._rounded(found)))
            self._ranges[term] = found
        return self._ranges[term]

    def ends(self, term: Node) -> Side:
        """The range of a formula, between short rationals."""
        found = self.range(term)
        if term.op in ("number", "name"):
            return (term.label, term.label) if term.op == "number" else self.box[term.label]
        return self.apart.get(term) or self._rounded(found)

    def _from_parts(self, term: Node) -> ranges.Range:
        if term.op in ("number", "pi"):
            return ranges.around(arb.pi() if term.op == "pi" else term.label)
        if term.op == "name" and term.label in self.box:
            return _around(self.box[term.label])
        if term.op not in NATIVE | {"+", "-", "*", "/", "^", "neg", "inverse"}:
            raise Unsettled
        if term.op == "Phi":
            low, high = self.ends(term.args[0])
            return _around(
                (fmpq(0) if low is None else self._Phi(low)[0], fmpq(1) if high is None else self._Phi(high)[1])
            )
        if self._is_singular(term):
            sign, (least, most) = self.known.signs.of(term.args[-1]), self.range(term.args[-1])
            if not (sign == POSITIVE if term.op == "log" else least >= 0 or most <= 0):
                raise Unsettled
            if term.op == "/":
                return self.range(_as_product(term))
        elif term.op == "inverse" and 0 in self.known.signs.of(term.args[0]):  # to Coq, that of 0 is 0
            return _around((fmpq(0), None) if self.range(term.args[0])[0] >= 0 else (None, fmpq(0)))
        elif term.op != "inverse":
            return _OPERATIONS[term.op](*map(self.range, term.args))
        return _OPERATIONS[term.op](_around(self.ends(term.args[0])))

    def _is_beyond_interval(self, term: Node) -> bool:
        """Whether Interval has no bound of its own for it, so that monotonicity must give one."""
        return term.op in ("Phi", "inverse") or self._is_singular(term)

    def _is_singular(self, term: Node) -> bool:
        """Whether it is a logarithm or a quotient, and the range of its last argument reaches 0."""
        if term.op not in ("log", "/"):
            return False
        low, high = self.range(term.args[-1])
        return not (low > 0 or (term.op == "/" and high < 0))

    def _rounded(self, found: ranges.Range) -> Side:
        digits = ceil(self.bits * log10(2))
        low = rounded_up(-found[0], digits)
        return None if low is None else -low, rounded_up(found[1], digits)

    def _Phi(self, x: fmpq) -> Side:
        """Bounds on Phi at a number, with room for the error of an integral."""
        if not x:
            return fmpq(1, 2), fmpq(1, 2)
        with precision(2 * self.bits + x.height_bits()):
            room = 1 + arb(0, 1) / 2**self.bits
            return self._rounded(ranges.multiply(ranges.Phi(ranges.around(x)), ranges.around(room)))

    # Proofs

    def lemma(self, tactic: Tactic, goal: Node, given: Given = (), *, top: Node | None = None) -> Term:
        """Prove a goal about formulas whose ranges have been found, by a tactic that has the bounds on their parts.

        `top` is no variable, even if it is enclosed apart.
        """
        given = [*given]
        parts = walk(goal, into=lambda part: part is top or part not in self.apart)
        hidden = [part for part in parts if part.op == "name" or (part is not top and part in self.apart)]
        given += [pair for part in hidden for pair in self.bounds(part)]
        return by_tactic(tactic, goal, given, hiding=hidden, uses_interval=True, may_fail=bool(self.box))

    def set_apart(self, term: Node, side: Side, proof: Term) -> None:
        """Make a term a variable to Interval from now on, given a proof of both of its `inequalities`."""
        self.apart[term], self._ranges[term] = side, _around(side)
        self._proofs |= parts_of(node("and", *inequalities(term, side)), proof)

    def bounds(self, term: Node, template: Node | None = None) -> list[Fact]:
        """The `inequalities` of the term's ends with their proofs, as said of the template if there is one."""
        ends = inequalities(term, self.ends(term))
        return [(with_side(bound, term, template or term), self._proof(term, bound)) for bound in ends]

    def _proof(self, term: Node, bound: Node) -> Term:
        return self._proofs.setdefault(bound, Lazy(lambda: self._bound(term, bound)))

    def _bound(self, term: Node, bound: Node) -> Term:
        if term.op == "number":
            return by_template("lra", bound, (), {})
        if term.op == "/" and self._is_singular(term):  # which is that product, by definition
            return self.lemma(tactic_call("interval", self.bits), with_side(bound, term, _as_product(term)))
        if self._is_beyond_interval(term):
            return self._monotone(term, bound)
        return self.lemma(tactic_call("interval", self.bits), bound, top=term)

    def _monotone(self, call: Node, bound: Node) -> Term:
        """A bound on a call: from its value at one end of its argument's range, or else from its sign."""
        [argument], is_upper = call.args, bound.args[0] is call
        end = self.ends(argument)[is_upper != (call.op == "inverse")]
        goal = with_side(bound, call, call.with_args(X))
        given = self.bounds(argument, X) if argument.op != "number" else []
        given += self.known.signed(argument, X) if call.op != "Phi" else []
        if end is None or bound.args[is_upper].label in {"Phi": (0, 1), "inverse": (0,)}.get(call.op, ()):
            return by_template(lambda show: f"pose proof (sign_{call.op} {show(X)}); lra", goal, given, {"x": argument})
        there = with_side(bound, call, call.with_args(number(end)))
        proof = self._at_number(there, call.with_args(number(end)))
        if argument.op == "number":
            return proof
        pair = (X, number(end)) if is_upper else (number(end), X)
        return by_template(
            lambda show: f"lapply (monotone_{call.op} {' '.join(map(show, pair))}); lra",
            goal,
            [(there, proof), *given],
            {"x": argument},
            uses_interval=True,
        )

    def _at_number(self, bound: Node, call: Node) -> Term:
        if call.op != "Phi":
            return by_template(tactic_call("interval", self.bits), bound, (), {}, uses_interval=True)
        x = call.args[0].label
        both = node("and", *inequalities(call, self._Phi(x)))
        proof = by_template(self._integral(x), both, (), {}, uses_interval=True)
        given = [(node("and", *inequalities(Y, self._Phi(x))), proof)]
        return by_template("lra", with_side(bound, call, Y), given, {"y": call})

    def _integral(self, x: fmpq) -> str:
        """The tactic for the bounds of `_Phi`."""
        if not x:
            return "rewrite Phi_0; lra"
        if not self._Phi(x)[0]:
            return f"apply Phi_far; [lra | {tactic_call('interval', self.bits)}]"
        if x > ceil(sqrt(2 * log(2) * self.bits)):
            return f"apply Phi_near_1; [lra | {tactic_call('interval', self.bits)}]"
        integral = tactic_call("integral", self.bits, f"i_degree {10 + self.bits // 6}", "i_fuel 400")
        if x >= -TAIL:
            return f"apply Phi_central; {integral}"
        start = ceil(8 * sqrt(float(x * x) + 2 * log(2) * (self.bits + 12)))
        return f"apply (Phi_in_tail (-{start}/8)); [lra | {integral}]"


def _as_product(quotient: Node) -> Node:
    return quotient.args[0] * inverse(quotient.args[1])


def _around(side: Side) -> ranges.Range:
    return ranges.outward(*(arb.nan() if end is None else arb(end) for end in side))


def rounded_up(x: arb, digits: int) -> fmpq | None:
    """A decimal with so many digits that is at least the exact number x; None if it would be too long."""
    if not x.is_finite() or x.is_zero():
        return fmpq(0) if x.is_zero() else None
    mantissa, exponent = x.man_exp()
    size = int(exponent) + mantissa.bit_length()
    if abs(size) > MAX_EXPONENT / log10(2):
        if x > 0:
            return None if size > 0 else fmpq(1, 10 ** (MAX_EXPONENT - 1))
        return fmpq(-(10 ** (MAX_EXPONENT - 1)) if size > 0 else 0)
    unit = fmpq(10) ** (ceil(size * log10(2)) - digits)
    return (mantissa * fmpq(2) ** int(exponent) / unit).ceil() * unit
