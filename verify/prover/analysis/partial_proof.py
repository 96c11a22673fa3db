"""How far the search gets with a goal in one variable that it cannot prove."""

from contextlib import suppress
from itertools import groupby, pairwise

from flint import fmpq

from verify.formula.text import text
from verify.formula.tree import number
from verify.prover.analysis.goals import Goal
from verify.prover.analysis.one_variable import interval
from verify.prover.analysis.regions import End, as_written, value_of
from verify.prover.analysis.search import Search, within_reach
from verify.prover.boxes.splitting import midpoint, simplest
from verify.prover.budget import OutOfWorkError

_CUTS = tuple(map(fmpq, (-40, -4, -1, 0, 1, 4, 40)))  # on an unbounded interval
_SHARES = tuple(fmpq(n, 100) for n in (1, 10, 50, 90, 99))  # of a bounded one


def proved_part(goal: Goal, search: Search) -> str:
    """Try the goal on pieces of its interval, and say where it is proved: "proved on [0, 40]; open as x → ∞".

    Empty if it is proved on no piece or on all.
    """
    if len(goal.region.variables) != 1 or not within_reach(goal):
        return ""
    [word], ends = goal.region.variables, interval(goal.region)
    cuts = [as_written(number(x)) for x in _cuts(ends[1], ends[-1])]
    lows = [ends[1], *(End(word, 1, x, False) for x in cuts)]
    pieces = list(zip(lows, [*(End(word, -1, x, False) for x in cuts), ends[-1]], strict=True))
    gaps = [h for h in goal.region.given if h.op in ("!=", "or", "==")]
    proved = set()
    with suppress(OutOfWorkError):
        for piece in sorted(pieces, key=lambda piece: piece in (pieces[0], pieces[-1])):
            with search.pool.work.share(0.4):
                if search.prove(search.pool.goal([*(end.condition for end in piece if end), *gaps], goal.show)):
                    proved.add(piece)
    words: dict[bool, list[str]] = {True: [], False: []}
    for done, group in groupby(pieces, key=proved.__contains__):
        run = list(group)
        words[done].append(_place(word, run[0][0], run[-1][1], done))
    return f"proved {' and '.join(words[True])}; open {' and '.join(words[False])}" if all(words.values()) else ""


def _cuts(low: End | None, high: End | None) -> list[fmpq]:
    """Short rationals between the ends, in order."""
    a, b = (end and midpoint(value_of(end.value)) for end in (low, high))
    if (low and a is None) or (high and b is None):
        return []
    if a is None or b is None:
        start = (a if a is not None else b if b is not None else fmpq(0)).round()
        cuts = (x + start if abs(start) > 2 else x for x in _CUTS)
        return [x for x in cuts if (a is None or x > a) and (b is None or x < b)]
    marks = [a + (b - a) * share for share in _SHARES] if a < b else []
    return [simplest(x - (y - x) / 100, x + (y - x) / 100) for x, y in pairwise([*marks, b])]


def _place(word: str, low: End | None, high: End | None, proved: bool) -> str:
    """A stretch of the interval, in words."""
    if not proved and low and not high:
        return f"as {word} → ∞, from {text(low.value)}"
    if not proved and high and not low:
        return f"as {word} → −∞, from {text(high.value)}"
    left = ("(" if low.strict else "[") + text(low.value) if low else "(−∞"
    right = text(high.value) + (")" if high.strict else "]") if high else "∞)"
    return f"on {left}, {right}"
