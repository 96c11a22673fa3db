"""The range of a formula over a box. It contains every value that the formula takes there."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from flint import arb, ctx

from verify.arithmetic.binders.budget import BOX_BUDGET, METER
from verify.enclosures import ranges
from verify.enclosures.balls import Undefined, Unsettled, Value, ball, finite
from verify.enclosures.ranges import NIL, Range, around
from verify.errors import InputError
from verify.formula.closures import in_slots, slot
from verify.formula.derivative import closure_smooth
from verify.formula.domain import filled, instance, requirement, written_out
from verify.formula.evaluator import ENCLOSED, Balls, Evaluator, compiled
from verify.formula.tree import COMPARISONS, TRUE, ZERO, Closure, Node, node, walk
from verify.functions import FUNCTIONS


@lru_cache(maxsize=4096)
def constant(formula: Node, bits: int) -> tuple[Value, Range]:
    """The value and the range of a formula without variables, at the current precision, which is `bits`."""
    try:
        value = Balls({}).value(compiled(formula))
    except (Undefined, Unsettled):
        value = arb.nan()
    return value, around(value)


def for_ranges(formula: Node) -> Node:
    """An expanded formula, in the functions that have a range of their own."""
    return written_out(formula, lambda function: function.name not in Ranges.operations)


class Ranges(Evaluator):
    """Formulas that `for_ranges` has prepared, over a box. A condition is True, False, or None if that may vary."""

    operations = {  # noqa: RUF012
        "+": ranges.add,
        "-": ranges.subtract,
        "neg": ranges.neg,
        "*": ranges.multiply,
        "/": ranges.divide,
        "^": ranges.power,
        **{op: enclosures.range for op, enclosures in ENCLOSED.items() if enclosures.range},
    }

    def value(self, formula: Node) -> Any:
        """The range of a formula. That of a part without variables is shared between boxes."""
        return self.values.get(formula) or (super().value(formula) if formula.names else constant(formula, ctx.prec)[1])

    def special(self, formula: Node) -> Any:
        """The range of a `where`, a closure or an `if`, which gets the hull of its branches if it may take either."""
        if formula.op == "where":
            return self.value(formula.args[0])
        if isinstance(formula.op, Closure):
            return self._of_closure(formula)
        condition, then, otherwise = formula.args
        if (found := self.truth(condition)) is None:
            return ranges.hull(self.value(then), self.value(otherwise))
        return self.value(then if found else otherwise)

    def _of_closure(self, call: Node) -> Range:
        args = {
            slot(index): low if low == high else low.union(high)
            for index, (low, high) in enumerate(map(self.value, call.args))
        }
        with suppress(Undefined, Unsettled), METER.allowing(BOX_BUDGET):
            return around(Balls({word: finite(x) for word, x in args.items()}).value(in_slots(call)))
        return ranges.EVERYTHING

    def truth(self, condition: Node) -> bool | None:
        """True or False if the condition is so on the whole box, and otherwise None."""
        op, args = condition.op, condition.args
        if op in COMPARISONS:
            low, high = ranges.subtract(self.value(args[0]), self.value(args[1]))
            signs = {-1: low < NIL, 0: low <= NIL <= high, 1: high > NIL}
            outcomes = {sign in COMPARISONS[op] for sign, possible in signs.items() if possible}
            return outcomes.pop() if len(outcomes) == 1 else None
        parts = [self.truth(a) for a in args]
        if op in ("not", "implies") and parts[0] is not None:
            parts[0] = not parts[0]
        if op in ("or", "implies", "not"):
            return True if True in parts else None if None in parts else False
        if op == "and":
            return False if False in parts else None if None in parts else True
        return None if None in parts else parts[0] == parts[1] if op == "iff" else op == "True"

    def is_continuous(self, formula: Node) -> bool:
        """Whether the formula is certainly defined and continuous on the whole box, as the mean value theorem needs."""
        return all(self._is_continuous_at(part, condition) for part, condition in _hazards(formula))

    def _is_continuous_at(self, part: Node, condition: Node) -> bool:
        """For a part whose arguments are continuous."""
        if not part.names:
            return bool(ball(constant(part, ctx.prec)[0]).is_finite())
        if part.op == "if":
            return self.truth(condition) is not None
        if isinstance(part.op, Closure):
            moving = [index for index, (low, high) in enumerate(map(self.value, part.args)) if low != high]
            with suppress(InputError):
                needs = [requirement(part), closure_smooth(part, moving)]
                return all(self.truth(for_ranges(need)) for need in needs)
            return False
        if self.truth(condition):
            return True
        low, high = self.value(part)  # as for floor(x), from an integer on
        return bool(low == high) and self.truth(requirement(part)) is True


@lru_cache(maxsize=4096)
def _hazards(formula: Node) -> tuple[tuple[Node, Node], ...]:
    """The parts at which a formula can jump or lose its value, each with the condition that rules that out."""
    found = ((part, _continuity(part)) for part in walk(formula))
    return tuple((part, condition) for part, condition in found if condition is not TRUE)


def _continuity(part: Node) -> Node:
    if isinstance(part.op, Closure):
        return TRUE if part.op.kind == "defined" else part  # its condition depends on the box
    if part.op in FUNCTIONS:
        return instance(FUNCTIONS[part.op].continuous, part)
    if part.op == "^" and part.args[1].op == "number" and part.args[1].label.q == 1 and part.args[1].label < 0:
        return node("!=", part.args[0], ZERO)
    if part.op == "^" and requirement(part) is not TRUE:
        return filled("x > 0 or (x >= 0 and y > 0)", *part.args)
    return part.args[0] if part.op == "if" else requirement(part)
