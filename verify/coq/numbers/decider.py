"""Conditions on fixed numbers, and those that ranges decide on a box. Arb decides each, and Coq is told how."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from itertools import compress, product

from flint import fmpq

from verify.coq.context import Context, has_sign
from verify.coq.equalities import Equal
from verify.coq.identities.identity import identity
from verify.coq.numbers.enclosures import FLOAT_BITS, Enclosures, tactic_call
from verify.coq.numbers.reduction import Decision, Reduction
from verify.coq.terms import Lazy, Term, X, Y, by_template, rest_of, said
from verify.enclosures.balls import Unsettled
from verify.formula.tree import COMPARISONS, FALSE, TRUE, ZERO, Node, name, node, truth, walk
from verify.kernel.algebra.normal_form import identical
from verify.kernel.algebra.signs import Sign
from verify.kernel.boxes.cells import Box

PRECISIONS = (FLOAT_BITS, 72, 144, 216, 432, 864)
U, V = name("u"), name("v")


def about_numbers(known: Context, condition: Node) -> Term:
    """Prove a condition on fixed numbers. Each of its names must be fixed by a known equation NAME == FORMULA."""
    return Decider(known, {}, {}).proof(condition)


class Decider:
    """Decides conditions at all points of a box, whose ends `within` proves. Any other name has a known equation."""

    def __init__(self, known: Context, box: Box, within: Mapping[Node, Term]) -> None:
        self.known = known
        self.levels = [Enclosures(known, box, within, bits) for bits in PRECISIONS]
        self.reduction = Reduction(_equations(known, box), self.decided, self._floor)
        self._decided: dict[Node, Decision | None] = {}

    def proof(self, condition: Node) -> Term:
        """Prove a condition. Raises NotExportedError if it is false or undecided."""
        return self.reduction.required(condition)

    def decided(self, condition: Node) -> Decision | None:
        """Whether a condition holds, with a proof either way; None if no precision tells."""
        if condition is TRUE or condition in self.known.facts:
            return Decision(True, self.known.proof(condition))
        if condition not in self._decided:
            decide = self._compared if condition.op in COMPARISONS else self._connected
            self._decided[condition] = decide(condition)
        return self._decided[condition]

    def _connected(self, condition: Node) -> Decision | None:
        """Decide a connective, reading its parts from left to right as far as is needed."""
        if condition is FALSE:
            return Decision(False, "(fun absurd : False => absurd)")
        parts = (condition.args[0], rest_of(condition)) if condition.op in ("and", "or") else condition.args
        found: dict[int, Decision] = {}
        for index, part in enumerate(parts):
            if decision := self.decided(part):
                found[index] = decision
            choices = ([TRUE if found[i].holds else FALSE] if i in found else [FALSE, TRUE] for i in range(len(parts)))
            outcomes = {truth(node(condition.op, *choice), bool) for choice in product(*choices)}
            if len(outcomes) == 1:
                holds, words = outcomes.pop(), (X, Y)[: len(parts)]
                goal = said(node(condition.op, *words), holds)
                given = [(said(words[i], one.holds), one.proof) for i, one in found.items()]
                values = dict(zip("xy", parts, strict=False))
                return Decision(holds, by_template("tauto", goal, given, values, sort="Prop"))
        return None

    def _compared(self, comparison: Node) -> Decision | None:
        if self.levels[0].box and self.known.signs.settle(comparison):
            return Decision(True, self.known.proof(comparison))
        left, right = (self.reduction.of(side).value for side in comparison.args)
        wanted = frozenset(COMPARISONS[comparison.op])
        values = {"x": comparison.args[0], "y": comparison.args[1], "u": left, "v": right}
        if left.op == right.op == "number":
            sides, signed = (left, right), []
            holds = (left.label > right.label) - (left.label < right.label) in wanted
        elif found := self._sign(left, right, wanted):
            sides, signed = (U, V), [(has_sign(U - V, found[0]), found[1])]
            holds = found[0] <= wanted
        else:
            return None
        equations = [
            (node("==", word, value), self.reduction.of(side).explicit_proof)
            for side, word, value in zip(comparison.args, (X, Y), sides, strict=True)
        ]
        goal = said(comparison.with_args(X, Y), holds)
        return Decision(holds, Lazy(lambda: by_template("lra", goal, [*equations, *signed], values)))

    def _sign(self, left: Node, right: Node, wanted: Sign) -> tuple[Sign, Term] | None:
        """A sign of left − right that lies within `wanted` or outside it, with its proof."""
        gap, nothing = left - right, frozenset({0})

        def decides(sign: Sign) -> bool:
            return sign <= wanted or not sign & wanted

        if left is right:
            return nothing, by_template("lra", has_sign(X - X, nothing), (), {"x": left})
        if decides(sign := self.known.signs.of(gap)):
            return sign, self.known.signed(gap)[0][1]
        for level in self.levels[: 2 if gap.names else None]:
            with suppress(Unsettled):
                if decides(sign := _sign_of(level, gap)):
                    return sign, Lazy(partial(_by_range, level, gap, sign))
            if level is self.levels[1] and not gap.names and identical(left, right, self._with_signs(gap).signs):
                return nothing, Lazy(lambda: identity(self._with_signs(gap), node("==", gap, ZERO)))
        return None

    def _with_signs(self, constant: Node) -> Context:
        """What is known, with the signs of the parts of a constant, which the laws of its functions may need."""
        known, level = self.known, self.levels[1]
        for part in walk(constant):
            with suppress(Unsettled):
                if 0 not in (sign := _sign_of(level, part)) and known.signs.of(part) != sign:
                    known = known.given(has_sign(part, sign), Lazy(partial(_by_range, level, part, sign)))
        return known

    def _floor(self, term: Node) -> fmpq | None:
        """The floor of the term's upper end, once its range is narrow."""
        for level in self.levels:
            with suppress(Unsettled):
                low, high = level.ends(term)
                if low is not None and high is not None and high - low < 1:
                    return fmpq(high.floor())
        return None


def _equations(known: Context, box: Box) -> dict[str, Equal]:
    """For each name outside the box, the first known equation that gives it in terms of those already fixed."""
    found: dict[str, Equal] = {}
    equations = [fact for fact in known.facts if fact.op == "==" and fact.args[0].op == "name" and not box]
    while ready := [e for e in equations if e.args[0].label not in found and e.args[1].names <= found.keys()]:
        found |= {e.args[0].label: Equal(e.args[1], known.facts[e]) for e in reversed(ready)}
    return found


def _sign_of(level: Enclosures, term: Node) -> Sign:
    low, high = level.range(term)
    return frozenset(compress((-1, 0, 1), (low < 0, low <= 0 <= high, high > 0)))


def _by_range(level: Enclosures, term: Node, sign: Sign) -> Term:
    """That a reduced formula has the sign of its range."""
    tactic = tactic_call("interval", level.bits)
    return level.lemma(f"apply Rle_antisym; {tactic}" if sign == {0} else tactic, has_sign(term, sign))
