"""Limits with parameters. Once |f(y) − L|·g(y) falls, its value at the start is a constant C for the bound C/g(y)."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product
from operator import add

from verify.formula.constants import folded
from verify.formula.derivative import has_slope, slope
from verify.formula.parser import parse
from verify.formula.tree import ONE, TWO, ZERO, Node, name, node, number, substitute, walk
from verify.prover.analysis.calculus import Auxiliary, monotone
from verify.prover.analysis.exact_guesses import solutions
from verify.prover.analysis.goals import Draft, GoalPool, equal, hence, use
from verify.prover.analysis.limits import Approach, near
from verify.prover.analysis.polynomials import factored
from verify.prover.analysis.regions import End, Region, as_written
from verify.symbolic.proposals import proposal

GROWTHS = tuple(map(parse, ("sqrt(y)", "y^(1/4)", "log(y)", "log(log(y))")))


def approaches_with_parameters(limit: Node, known: Sequence[Node], pool: GoalPool) -> Iterator[Approach]:
    """Candidate bounds on the distance from SymPy's estimate, or else from 0. `known` constrains the parameters."""
    formula, [word] = limit.args[0], limit.bound
    given = [h for h in known if word not in h.names]
    region = pool.region(given, limit)
    signs = {parameter: region.strict_sign(name(parameter)) for parameter in sorted(limit.names)}
    if not has_slope(formula, word):
        return
    fixed = {h.args[0].label: h.args[1] for h in given if h.op == "==" and h.args[0].op == "name"}
    value = proposal(folded(substitute(limit, fixed)), signs) or ZERO
    growths = [substitute(growth, {"y": name(word)}) for growth in GROWTHS]
    growths += [name(word) ** (name(parameter) / TWO) for parameter, sign in signs.items() if sign > 0]
    for growth, start in product(growths, _starts(limit, region, signs)):
        if found := _falling(formula, word, as_written(value), growth, start, region, pool):
            yield found


def _starts(limit: Node, region: Region, signs: dict[str, int]) -> Iterator[Node]:
    """Starts to try: a number; a place past the poles; formulas that grow with each parameter and near its ends."""
    yield number(100)
    below = (part.args[1] for part in walk(limit) if part.op == "/")
    if poles := [pole for part in below for pole in solutions(part, limit.bound[0], region) if pole.names]:
        yield reduce(add, (number(10) * node("abs", pole) for pole in poles), number(100))
    sizes = [name(word) if sign > 0 else name(word) ** TWO for word, sign in signs.items()]
    slacks = [(name(end.word) - end.value) * number(end.side) for end in region.ends() if end.strict]
    whole = as_written(folded(reduce(add, [*sizes, *(ONE / slack for slack in slacks)], ONE)))
    yield from (number(100) * whole**TWO, node("exp", number(4) * whole))


def _falling(
    formula: Node, word: str, value: Node, growth: Node, start: Node, region: Region, pool: GoalPool
) -> Approach | None:
    """The approach in which |formula − value|·growth falls from the start on, if the samples agree."""
    onset = End(word, 1, start, False)
    far, error = [*region.given, onset.condition], formula if value is ZERO else formula - value
    first = substitute(error * growth, {word: start})
    falls = pool.positive(far, first**TWO - (error * growth) ** TWO, False)
    if not falls.plausible or (rate := factored(slope(falls.gap, word), falls.region)) is None:
        return None
    if not (rising := pool.positive(far, rate.formula, False)).plausible:
        return None
    auxiliary = Auxiliary(falls, word, falls.gap, ONE, rate)
    at_start = equal(substitute(falls.gap, {word: start}), ZERO)
    pool.drafts[falls] = monotone(auxiliary, pool, onset, at_start, rising, "== 0")
    found = near(formula, word, value, start, node("abs", first) / growth, pool, region.given)
    steps = [use(pool.positive(far, growth, True)), use(falls, "falls")]
    last = hence(found.bound.show, steps, (formula, value, growth, first))
    pool.drafts[found.bound] = Draft("Its distance from the limit falls at least that fast.", (*steps, last))
    return found
