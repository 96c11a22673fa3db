"""What changed between two certificates, and which of the changes are regressions. Times and versions do not count."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from msgspec import structs

from verify.arithmetic.recorded_numbers import apart, bounds_text, hull
from verify.arithmetic.rounding import Real, enclose
from verify.certificate.changes import Finding, changes
from verify.certificate.fits import Fit
from verify.certificate.model import ADVERSE, OPEN, Certificate, Result, Verdict
from verify.certificate.paper_changes import paper_changes
from verify.claims.evidence import point_words
from verify.display import Displayed
from verify.enclosures.balls import precision
from verify.errors import located
from verify.kernel.proof import FOUND, Basis, Proof
from verify.tables.check import differences
from verify.tables.model import Table

Change = tuple[bool, str]  # whether it is a regression, and what it is

STRENGTH = {
    Verdict.PROVED: 4,
    Verdict.CONDITIONAL: 3,
    Verdict.REPRODUCED: 3,
    Verdict.TESTED: 2,
    Verdict.CONSISTENT: 2,
    **dict.fromkeys(OPEN, 1),
    Verdict.REFUTED: 0,
}
_COMPARED = {"id", "verdict", "statement", "value", "factor", "figure", "table"}  # each in its own way
_WORDS = {"title", "section", "note"}


@dataclass(frozen=True, repr=False)
class Diff(Displayed):
    """The changes between two certificates: those that are regressions, and the others."""

    regressions: tuple[Finding, ...]
    others: tuple[Finding, ...]

    @property
    def ok(self) -> bool:
        """Whether there is no regression."""
        return not self.regressions


def compare(old: Certificate, new: Certificate) -> Diff:
    """Compare the papers, inputs, results, constants, lemmas and fits of two certificates."""
    found: dict[bool, list[Finding]] = {True: [], False: []}
    for place, changed in _places(old, new):
        with located(place):
            for regression, message in changed:
                found[regression].append(Finding(place, message))
    return Diff(tuple(found[True]), tuple(found[False]))


def _places(old: Certificate, new: Certificate) -> Iterator[tuple[str, Iterator[Change]]]:
    yield "paper", ((False, change) for change in paper_changes(old.paper, new.paper))  # judged with each result
    yield "inputs", _inputs(old, new)
    same_search = all(getattr(old.inputs, key) == getattr(new.inputs, key) for key in ("seed", "points", "digits"))
    before, after = ({result.id: result for result in certificate.results} for certificate in (old, new))
    for id, was, now in _paired(before, after):
        yield id, _result(was, now, same_search)
    yield "constants", _table(old.constants, new.constants)
    yield "lemmas", _lemmas(old, new)
    were, are = map(_fits, (old, new))
    for place in were | are:
        yield place, _fit(were.get(place), are.get(place), same_search)


def _paired(before: dict[str, Result], after: dict[str, Result]) -> Iterator[tuple[str, Result | None, Result | None]]:
    """The old and the new result under each id.

    A manuscript's repeats of one number, ID#2 and so on, are counted in the order of reading. So they are paired by
    their statements, and failing that in order. Their places are left out.
    """
    groups = defaultdict[str, tuple[list[Result], list[Result]]](lambda: ([], []))
    for side, results in enumerate((before, after)):
        for id, result in results.items():
            placeless = structs.replace(result, source=None, section="") if result.source else result
            groups[id.partition("#")[0] if result.source else id][side].append(placeless)
    for were, are in groups.values():
        for was in were.copy():
            if now := next((now for now in are if now.statement == was.statement), None):
                were.remove(was)
                are.remove(now)
                yield now.id, was, now
        yield from (((now or was).id, was, now) for was, now in zip_longest(were, are))


def _inputs(old: Certificate, new: Certificate) -> Iterator[Change]:
    before, after = ({"command": c.command, **structs.asdict(c.inputs)} for c in (old, new))
    for key in before:
        if before[key] != after[key]:
            yield False, f"{key} was {_option(before[key])}, and is now {_option(after[key])}"


def _option(value: object) -> str:
    if isinstance(value, dict):
        value = tuple(f"{key}={body}" for key, body in value.items())
    if value in (None, ()):
        return "not given"
    return ", ".join(value) if isinstance(value, tuple) else str(value)


def _result(old: Result | None, new: Result | None, same_search: bool) -> Iterator[Change]:
    if old is None or new is None:
        if old:
            yield True, f"it was {old.verdict}, and is gone"
        if new:
            yield new.verdict in ADVERSE, f"it is new, and {_verdict_words(new)}"
        return
    restated = changes(old.statement, new.statement) if old.statement and new.statement else []
    restated += ["it is gone"] * bool(old.statement and not new.statement)
    found = [
        *_verdict(old, new),
        # What held is no longer shown to hold. A claim that did not hold is free to be mended.
        *((old.verdict not in ADVERSE, f"its statement changed: {change}") for change in restated),
        *_trust(old, new),
        *_basis(old, new),
        *_number("its value", old.value, new.value),
        *_number("its factor", old.factor, new.factor),
        *_table(old.table, new.table),
    ]
    if old.figure and new.figure and old.figure != new.figure:
        was, now = (f"{', '.join(f.ours)} (printed: {f.printed})" for f in (old.figure, new.figure))
        found.append((False, f"its estimate was {was}, and is now {now}"))
    # Other evidence is news only if nothing above explains it.
    fields = set(Result.__struct_fields__) - _COMPARED if same_search and not found else _WORDS
    old, new = map(_without_witnesses, (old, new))
    if rest := sorted(field for field in fields if getattr(old, field) != getattr(new, field)):
        found.append((False, f"it differs in: {', '.join(rest)}"))
    yield from found


def _verdict(old: Result, new: Result) -> Iterator[Change]:
    if old.verdict is not new.verdict:
        yield STRENGTH[new.verdict] < STRENGTH[old.verdict], f"it was {old.verdict}, and is now {_verdict_words(new)}"


def _trust(old: Result, new: Result) -> Iterator[Change]:
    more = [key for key in new.rests_on if key not in old.rests_on]
    if more and old.verdict is new.verdict is Verdict.CONDITIONAL:
        yield True, f"it now also rests on {', '.join(more)}"


def _basis(old: Result, new: Result) -> Iterator[Change]:
    match [proof and proof.basis for proof in map(_proof, (old, new))]:
        case [Basis.EXACT, Basis.SOLVER]:
            yield False, "its proof needed no solver, and now a step rests on z3"
        case [Basis.SOLVER, Basis.EXACT]:
            yield False, "a step of its proof rested on z3, and now none does"


def _proof(result: Result) -> Proof | None:
    return result.sharpness.proved.proof if result.sharpness and result.sharpness.proved else result.proof


def _without_witnesses(result: Result) -> Result:
    """The result without its exact certificates and SymPy's formulas: any that checks is as good as another."""
    replace, sharpness = structs.replace, result.sharpness
    proof = (whole := _proof(result)) and replace(whole, basis=None, exact={})
    if sharpness and sharpness.proved:
        return replace(result, sharpness=replace(sharpness, proved=replace(sharpness.proved, proof=proof)))
    return replace(result, proof=proof, quadrature=result.quadrature and replace(result.quadrature, derived={}))


def _verdict_words(result: Result) -> str:
    """The verdict, and why it is no better."""
    if result.counterexample and result.counterexample.point and not result.formula:
        return f"{result.verdict} at {point_words(result.counterexample.point)}"
    why = result.reason or (result.proof and result.proof.failure)
    return f"{result.verdict}: {why}" if why else result.verdict


def _gone_or_new(what: str, old: object, new: object) -> Iterator[Change]:
    """Of something that is None on at least one side. To lose it is a regression."""
    if old is not None:
        yield True, f"{what} is gone"
    elif new is not None:
        yield False, f"{what} is new"


def _number(what: str, old: Real | None, new: Real | None) -> Iterator[Change]:
    if old is None or new is None:
        yield from _gone_or_new(what, old, new)
    elif apart(old, new):
        yield True, f"{what} left its enclosure: {_moved(old, new)}"
    elif old != new and what == "its factor":  # whose width is a result, and no mere matter of digits
        yield False, f"{what} has another enclosure: {_moved(old, new)}"


def _moved(old: Real, new: Real) -> str:
    """With the bounds rounded outward to a few digits, if those show the difference."""
    with precision(128):
        short = [real if isinstance(real, str) else enclose(hull(real), 10) for real in (old, new)]
    was, now = map(bounds_text, short if apart(*short) else (old, new))
    return f"it was {was}, and is now {now}"


def _table(old: Table | None, new: Table | None) -> Iterator[Change]:
    if old is None or new is None:
        yield from _gone_or_new("the table", old, new)
        return
    for place, was, now in differences(old, new):
        if was is None or now is None:
            yield from _gone_or_new(place, was, now)
        else:
            yield was != "undecided", f"{place} was {was}, and is now {now}"


def _lemmas(old: Certificate, new: Certificate) -> Iterator[Change]:
    """No regression: a lemma matters only through the verdicts that rest on it."""
    ids = {result.id for result in (*old.results, *new.results)}
    keys = [key for key in old.lemmas | new.lemmas if key not in ids and old.lemmas.get(key) != new.lemmas.get(key)]
    if named := [key for key in keys if not key.startswith(FOUND)]:
        yield False, f"these are new, gone or changed: {', '.join(named)}"
    if len(named) < len(keys):
        yield False, "the lemmas that the search found are not the same"


def _fits(certificate: Certificate) -> dict[str, Fit]:
    kinds = {"setting": certificate.fits, "control": certificate.experiment.control if certificate.experiment else ()}
    return {f"{kind}-{f.setting}/{f.repetition} {f.method}": f for kind, fits in kinds.items() for f in fits}


def _fit(old: Fit | None, new: Fit | None, same_sample: bool) -> Iterator[Change]:
    """An optimiser's path varies with the machine, so only a lost fit or a lost bound on its gap is a regression."""
    if old is None or new is None:
        yield from _gone_or_new("the fit", old, new)
    elif same_sample:
        if old.closed != new.closed:
            yield old.closed, f"its gap is {'no longer' if old.closed else 'now'} closed"
        if any(apart(getattr(old, field), getattr(new, field)) for field in ("train_risk", "excess", "tail")):
            yield False, "its predictor has other risks"
