"""One line for each object, of a bounded length. A list is cut between its items, and a number is never cut."""

from collections.abc import Sequence

from verify.certificate.coq_result import Export
from verify.certificate.diff import Diff
from verify.certificate.model import ADVERSE, Certificate, Result
from verify.certificate.recheck.remarks import Recheck
from verify.claims.evidence import point_words
from verify.errors import excerpt
from verify.jobs.explain import Explanation
from verify.render.findings import change_counts, coq_share
from verify.render.terminal import counted, printable
from verify.render.wording import approximately, tally
from verify.tables.model import Printed, Table, Thresholds, Values, marks

ITEMS, WIDTH = 3, 100  # of a list, and of a number or a point


def short(shown: object) -> str:
    """The repr of an object, such as <Result 'too-strong': refuted at x = 1>."""
    kind = "Table" if isinstance(shown, Table) else type(shown).__name__
    return printable(f"<{kind}{_subject(shown)}: {summary(shown)}>")


def _subject(shown: object) -> str:
    if isinstance(shown, Certificate):
        return f" of {shown.command[:20]}"
    named = shown.claim if isinstance(shown, Explanation) else shown
    return f" {excerpt(named.id)}" if hasattr(named, "id") else ""


def summary(shown: object) -> str:
    """The outcome of an object in a few words, which is the part of its repr after the colon."""
    match shown:
        case Certificate(command="table" | "sharp", results=(only,)):
            return summary(only)
        case Certificate(results=results):
            wrong = [result.id for result in results if result.verdict in ADVERSE]
            return (tally(results) or "no results") + (f"; see {_some(wrong)}" if wrong else "")
        case Result():
            return summary(shown.table) if shown.table else shown.verdict + _finding(shown)
        case Values() | Printed() | Thresholds():
            return _table(shown)
        case Explanation(claim=claim, proof=proof):
            if claim.cited or not proof:
                return "cited, and taken on trust" if claim.cited else "no proof script"
            return "the proof is incomplete" if proof.failure else "the kernel accepts its proof"
        case Diff():
            return change_counts(shown)
        case Recheck(faults=(_, *_)):
            return f"rejected, with {counted(len(shown.faults), 'fault')}"
        case Recheck(unconfirmed=unconfirmed, notices=notices, coq=coq):
            parts = [f"{counted(len(unconfirmed), 'item')} not checked"] if unconfirmed else []
            parts += [counted(len(notices), "note")] if notices else []
            return "; ".join(["confirmed", *parts, *([f"Coq confirmed {summary(coq)}"] if coq else [])])
        case Export():
            return coq_share(shown)
    raise TypeError(type(shown))


def _finding(result: Result) -> str:
    if result.factor:
        words = f", factor {approximately(result.factor, 12)}"
    elif result.value is not None:
        words = f", value {approximately(result.value, 12)}"
    else:
        point = result.counterexample.point if result.counterexample else result.undefined_at
        words = f" at {point_words(point)}" if point else ""
    return words if len(words) <= WIDTH else ""


def _table(table: Table) -> str:
    lacking = sum(1 for _ in marks(table))
    words = counted(len(table.rows), "row")
    if isinstance(table, Values):
        words += f" of {_some(table.plan.formulas)}, to {counted(table.digits, 'digit')}"
    else:
        words += " of printed numbers" if isinstance(table, Printed) else " of thresholds"
    return words + (f"; {counted(lacking, 'cell')} without digits" if lacking else "")


def _some(words: Sequence[str]) -> str:
    return ", ".join(map(excerpt, words[:ITEMS])) + (f" and {len(words) - ITEMS:,} more" * (len(words) > ITEMS))
