"""How far the search gets with a goal in one variable that it cannot prove."""

from contextlib import suppress
from itertools import groupby, pairwise

from flint import fmpq

from verify.formula.text import text
from verify.formula.tree import number
from verify.prover.analysis.ends import interval
from verify.prover.analysis.goals import Goal
from verify.prover.analysis.regions import End, as_written, value_of
from verify.prover.analysis.search import Search, within_reach
from verify.prover.analysis.work import OutOfWorkError
from verify.prover.boxes.splitting import simplest

_CUTS = tuple(map(fmpq, (-40, -4, -1, 0, 1, 4, 40)))  # on an unbounded interval
_SHARES = tuple(fmpq(n, 100) for n in (1, 10, 50, 90, 99))  # of a bounded one


def reach(goal: Goal, search: Search) -> str:
    """As in "proved on [0, 40]; open as x → ∞". Empty if it is proved nowhere."""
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
            with search.board.work.share(0.4):
                if search.prove(search.board.goal([*(end.condition for end in piece if end), *gaps], goal.show)):
                    proved.add(piece)
    words: dict[bool, list[str]] = {True: [], False: []}
    for done, group in groupby(pieces, key=proved.__contains__):
        run = list(group)
        words[done].append(_place(word, run[0][0], run[-1][1], done))
    return f"proved {' and '.join(words[True])}; open {' and '.join(words[False])}" if all(words.values()) else ""


def _cuts(low: End | None, high: End | None) -> list[fmpq]:
    a, b = (end and value_of(end.value).mid().fmpq() for end in (low, high))
    if a is None or b is None:
        start = (a if a is not None else b if b is not None else fmpq(0)).round()
        return [
            x
            for x in (x + (start if abs(start) > 2 else 0) for x in _CUTS)
            if (a is None or x > a) and (b is None or x < b)
        ]
    marks = [a + (b - a) * share for share in _SHARES] if a < b else []
    return [simplest(x - (y - x) / 100, x + (y - x) / 100) for x, y in pairwise([*marks, b])]


def _place(word: str, low: End | None, high: End | None, proved: bool) -> str:
    if not proved and (low is None) != (high is None):
        return f"as {word} → {'∞' if low else '−∞'}, from {text((low or high).value)}"  # type: ignore[union-attr]
    left = "(−∞" if low is None else "(["[not low.strict] + text(low.value)
    return f"on {left}, " + ("∞)" if high is None else text(high.value) + ")]"[not high.strict])
