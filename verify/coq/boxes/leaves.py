"""A leaf of a tree. Where a range does not decide it, Interval searches the cell with Taylor models of its own."""

from contextlib import suppress
from functools import reduce
from math import ceil, log2

from flint import arb, arb_series, fmpq

from verify.coq.boxes.cell_context import CellContext, replacing, rewritten
from verify.coq.boxes.trees import Tree
from verify.coq.numbers.enclosures import FLOAT_BITS, Enclosures, inequalities, rounded_up, tactic_call
from verify.coq.terms import Show, Term, X, apply, by_template
from verify.enclosures.balls import Unsettled, precision
from verify.enclosures.series import series_length
from verify.formula.tree import ZERO, Node, name, node, number, substitute, walk
from verify.kernel.boxes.cells import Side
from verify.kernel.boxes.check import BITS

SECONDS = 60  # for one search
DEGREE, DEPTH = 10, 16  # of its Taylor models, and of its halvings for each variable
PHI_BITS = 26  # to which a polynomial stands for Phi
MAX_DEGREE = 40  # of that polynomial


def leaf(cell: CellContext, tree: Tree) -> Term:
    """Prove the condition of a tree with no parts: by its range, or else by Interval's search."""
    if (found := cell.decider.decided(tree.condition)) and found.holds:
        return found.proof
    if isinstance(tree.goal.claim, Node) or not tree.condition.names:
        return cell.bare().decider.proof(tree.condition)  # it may deny what is given
    return searched(cell, tree)


def searched(cell: CellContext, tree: Tree) -> Term:
    """Prove a tree's inequality by Interval's search, whatever its steps. Only Coq can tell whether that succeeds."""
    formula, bits = tree.condition.args[0], tree.goal.cell.bits
    value, equation = cell.decider.reduction.of(formula)
    level = Enclosures(cell.known, cell.box, cell.known.facts, FLOAT_BITS if bits <= BITS else bits)
    for part in walk(value):
        with suppress(Unsettled):
            level.range(part)
    calls = [part for part in walk(value, into=lambda part: part not in level.apart) if part.op == "Phi" and part.names]
    proof = _with_polynomials(level, tree.condition.with_args(value, ZERO), calls)
    return rewritten(tree.condition, formula, value, equation, proof)


def _with_polynomials(level: Enclosures, goal: Node, calls: list[Node]) -> Term:
    """Prove a goal with these calls of Phi, which Interval lacks. Each becomes a polynomial and a small rest."""
    if not calls:
        return _by_halving(level, goal)
    call, *others = calls
    if (polynomial := _near_Phi(level, call)) is None:
        return _with_polynomials(level, goal, others)
    split = polynomial + (call - polynomial)
    proof = _with_polynomials(level, replacing(goal, call, split), others)
    return rewritten(goal, call, split, apply("eq_sym", apply("Rplus_minus", polynomial, call)), proof)


def _by_halving(level: Enclosures, goal: Node) -> Term:
    parts = walk(goal, into=lambda part: part not in level.apart)
    moving = [part for part in parts if part.op == "name" and not _is_point(level.box[part.label])]

    def tactic(show: Show) -> str:
        if not moving:
            return tactic_call("interval", level.bits)
        halving = *(f"i_bisect {show(part)}" for part in moving), f"i_depth {DEPTH * len(moving)}"
        first = show(moving[0])
        taylor, slopes = [f"i_taylor {first}", f"i_degree {DEGREE}"], [f"i_autodiff {first}"]
        ways = [taylor, slopes] if len(moving) == 1 else [slopes]
        calls = (tactic_call("interval", level.bits, *halving, *way) for way in ways)
        return f"timeout {SECONDS} first [{' | '.join(calls)}]"

    return level.lemma(tactic, goal)


def _is_point(side: Side) -> bool:
    return side[0] is not None and side[0] == side[1]


def _near_Phi(level: Enclosures, call: Node) -> Node | None:
    """A polynomial in the argument, from which `level` then knows the distance. None if the argument is too wide."""
    [argument] = call.args
    low, high = level.ends(argument)
    if low is None or high is None or low == high:
        return None
    unit = fmpq(2) ** (ceil(log2(float(high - low))) - 6)
    middle = ((low + high) / 2 / unit).floor() * unit
    radius = ((high - middle) / unit).ceil() * unit
    if (found := _taylor_of_Phi(low, middle, radius)) is None:
        return None
    rises, error = found
    t, centre = name("t"), call.with_args(number(middle))
    polynomial = _horner([fmpq(0), *rises], t)
    least, most = level.ends(centre)
    assert least is not None and most is not None
    side = least - error * radius, most + error * radius

    def tactic(show: Show) -> str:
        numbers = " ".join(show(number(x)) for x in (middle, radius, error))
        near = tactic_call(
            "interval", level.bits, "i_bisect t", "i_taylor t", f"i_degree {len(rises) + 2}", "i_depth 6"
        )
        slope = f"intros t T; eexists; split; [polynomial_slope | cbv beta; {near}]"
        return f"apply (Phi_near (fun {show(t)} => {show(polynomial)}) {numbers}); [{slope} | lra]"

    def rest(x: Node) -> Node:
        return call.with_args(x) - substitute(polynomial, {"t": x - number(middle)})

    given = level.bounds(argument, X) + level.bounds(centre)
    goal = node("and", *inequalities(rest(X), side))
    proof = by_template(tactic, goal, given, {"x": argument}, uses_interval=True, may_fail=True)
    level.set_apart(rest(argument), side, proof)
    return rest(argument).args[1]


def _taylor_of_Phi(low: fmpq, middle: fmpq, radius: fmpq) -> tuple[list[fmpq], fmpq] | None:
    """Short Taylor coefficients of Phi at `middle`, from the first power on, and an estimate of their slope's error.

    That error is small beside Phi(low). None if it would take more than MAX_DEGREE coefficients.
    """
    with precision(256), series_length(3 * MAX_DEGREE):
        error = rounded_up(((-arb(low) / arb(2).sqrt()).erfc() / 2**PHI_BITS / radius).upper(), 1)
        density = ((-(arb_series([middle, 1]) ** 2) / 2).exp() / (2 * arb.pi()).sqrt()).coeffs()
        sizes = [abs(c) * arb(radius) ** k for k, c in enumerate(density)]
        degree = next((n for n in range(1, MAX_DEGREE) if error and 8 * sum(sizes[n:]) < error), None)
        if degree is None or error is None:
            return None
        digits = 3 + ceil(float((sum(sizes) / error).log() / arb(10).log()))
        return [rounded_up((c / k).mid(), digits) or fmpq(0) for k, c in enumerate(density[:degree], 1)], error


def _horner(coefficients: list[fmpq], t: Node) -> Node:
    return reduce(lambda inner, c: c + t * inner, map(number, reversed(coefficients)))
