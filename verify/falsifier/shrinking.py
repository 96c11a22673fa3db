"""Turn a counterexample into one that fits in an e-mail. Every step is certified, so the result is one too."""

from collections.abc import Iterator, Sequence

from flint import fmpq

from verify.arithmetic.rounding import simple_fraction
from verify.claims.evidence import Outcome, assess
from verify.claims.problem import Problem
from verify.falsifier.bounds import Axis
from verify.falsifier.coordinates import Coordinate
from verify.falsifier.placing import locate, place
from verify.formula.evaluator import Point
from verify.formula.text import exact_text

_PLAIN = (fmpq(1), fmpq(0), fmpq(2), fmpq(-1), fmpq(1, 2), fmpq(10), fmpq(1, 10))
_WHOLE = (*range(3, 31), *(2**k + offset for k in range(5, 65) for offset in (0, 1, -1)))


def shrink(problem: Problem, axes: Sequence[Axis], point: Point, outcome: Outcome = Outcome.FAILED) -> Point:
    """A shorter point with the same outcome: by coordinates, which carry later variables along, then by values."""

    def keeps(trial: Point | None) -> bool:
        return trial is not None and assess(problem, trial, substitute=False)[0] is outcome

    coordinates = locate(axes, point)
    if keeps(place(axes, coordinates)):
        for index in [*range(len(axes))] * 3:
            for plainer in _plainer(coordinates[index]):
                trial = [*coordinates[:index], plainer, *coordinates[index + 1 :]]
                if keeps(place(axes, trial)):
                    coordinates = trial
                    break
        point = min(place(axes, coordinates) or point, point, key=lambda p: sum(map(_length, p.values())))
    for word in [*point] * 2:
        trials = ({**point, word: value} for value in _shorter(point[word], word in problem.integers))
        point = next(filter(keeps, trials), point)
    return point


def _length(value: fmpq) -> float:
    return _PLAIN.index(value) / 10 if value in _PLAIN else len(exact_text(value))


def _plainer(at: Coordinate) -> Iterator[Coordinate]:
    """Coordinates that are more ordinary than this one, the plainest first."""
    options = [Coordinate(digits=1)]
    if not at.exact:
        options += [
            at._replace(u=u, digits=1) for u in (round(at.u / 4), round(at.u / 2), round(at.u * 0.85), round(at.u))
        ]
        options += [at._replace(digits=digits) for digits in (1, 2, 3, 5) if digits < at.digits]
    for option in dict.fromkeys(options):
        if option == at:
            return
        yield option


def _shorter(value: fmpq, integer: bool) -> list[fmpq]:
    magnitude = (value.p.bit_length() - value.q.bit_length()) * 3 // 10
    lengths = sorted({*range(8), *(int(1.3**k) for k in range(8, 28))})
    length = _length(value)
    units = [fmpq(10) ** (magnitude - digits) for digits in lengths if digits < length]
    nearby = [
        *((value / unit).round() * unit for unit in units),
        simple_fraction(value, 10),
        simple_fraction(value, 100),
    ]
    if integer:  # its parity may matter, or its place beside a power of two
        nearby += [fmpq(n if value > 0 else -n) for n in _WHOLE]
    return sorted((x for x in dict.fromkeys([*_PLAIN, *nearby]) if _length(x) < length), key=_length)
