"""Tables: every entry is computed again, and the model behind them is compared with the paper's."""

from collections.abc import Iterator

from verify.certificate.changes import redefinitions
from verify.certificate.model import Certificate, Inputs, Result
from verify.certificate.recheck.provenance import library_for, not_the_papers, same_ids, statement_changes
from verify.certificate.recheck.remarks import FAULT, NOTICE, UNCONFIRMED, Remarks, outcome
from verify.claims.paper import Paper
from verify.claims.setting import Setting
from verify.errors import excerpt
from verify.formula.decimals import rational
from verify.tables.appendix import TableEntry, read_appendix, thresholds_plan, values_plan
from verify.tables.cells import Mark
from verify.tables.check import faults, misread_row, verdict
from verify.tables.constants import constants
from verify.tables.headers import same_name
from verify.tables.model import Printed, Table, Thresholds, Values, marks
from verify.tables.plans import names_used, namesakes, one_line

REQUESTED = "table"  # the id of a table of formulas from the command line
ENTRIES = "every digit and enclosure of a table"


def coverage(certificate: Certificate, paper: Paper) -> Remarks:
    """Remarks on whether the certificate has all the tables that were asked for."""
    if certificate.inputs.files or [result.id for result in certificate.results] == [REQUESTED]:
        yield UNCONFIRMED, "that the formulas and rows are all that were asked for"
    else:
        yield from same_ids(certificate, list(_appendix(paper)[1]))


def confirm_table(result: Result, table: Table, inputs: Inputs, paper: Paper) -> Remarks:
    """Remarks on one table: its entries, its labels, and whether its model and its rows are the paper's."""
    yield from outcome(faults(table, result.verdict), ENTRIES)
    if any(mark is Mark.UNDECIDED for mark, _ in marks(table)):
        yield UNCONFIRMED, "the entries that are marked undecided"
    if getattr(table, "digits", inputs.digits) != inputs.digits:
        yield FAULT, "its digits are not those of the inputs"
    own_appendix = inputs.files and result.id != REQUESTED
    model, entries = (paper.model, {}) if result.id == REQUESTED else _appendix(paper)
    if not inputs.files and result.id in entries:
        for part in _unlike_appendix(table, entries[result.id], model, inputs, paper):
            yield FAULT, f"its {part} are not the appendix's"
    if isinstance(table, Printed):
        yield from _printed(table, paper)
        return
    if isinstance(table, Values):
        yield from _labels(table, inputs)
        if inputs.files or result.id not in entries:  # the rows of the paper's own appendix mean what the paper says
            for column in filter(model.defines, table.plan.inputs):
                yield NOTICE, f"the column {column} replaces the paper's definition of {column}"
    setting, given = (table.plan.setting, table.plan.set) if isinstance(table, Values) else (table.setting, table.set)
    for change in _model_changes(model, setting):
        yield NOTICE if own_appendix else FAULT, f"its model is not the paper's: {change}"
    if result.id == REQUESTED and not given.items() <= inputs.set.items():
        yield FAULT, "it sets something that the inputs do not"
    yield from not_the_papers(redefinitions(model.define, given))


def _labels(table: Values, inputs: Inputs) -> Remarks:
    """A label that bears a name which the formulas use reads as an input, unless the table says that it is none."""
    plan, given = table.plan, [row.given for row in table.rows]
    if len(set(plan.inputs)) < len(plan.inputs):
        yield FAULT, "two of its input columns have the same name"
    found = namesakes(plan, given)
    if not set(plan.namesakes) <= set(found):
        yield FAULT, "namesakes may list only label columns whose names the formulas use"
    used = names_used(plan, given)
    for label in (label for label in plan.labels if label not in found):
        if word := same_name(label, used):
            yield NOTICE, f"the column {excerpt(label)} is only a label, and not the {word} of the formulas"
    for label in found:
        word = one_line(label)
        # Release 0.1.0 has no namesakes. Its rows could hold earlier results, or a d that is not the paper's.
        plausible = word in plan.formulas or (inputs.files and word not in plan.setting.variables)
        if label in plan.namesakes or plausible or not (row := misread_row(table, label)):
            yield NOTICE, f"the column {word} is only a label, and not the {word} of the formulas"
        else:
            yield FAULT, f"row {row}: the label {word} hides an input: the cells are for another {word}"


def confirm_constants(certificate: Certificate, paper: Paper) -> Remarks:
    """Remarks on the table of the paper's constants that a full audit keeps."""
    inputs, stated = certificate.inputs, certificate.constants
    expected = None if inputs.files or inputs.only else constants(paper, inputs.set, inputs.digits or 0)
    if expected is None:
        if stated:
            yield FAULT, "there should be none, as the run's inputs give no constants"
    elif stated is None:
        yield FAULT, "they are missing from a full audit"
    elif unlike := next(_model_changes(expected.plan.setting, stated.plan.setting), ""):
        yield FAULT, f"their model is not the paper's: {unlike}"
    elif _request(stated) != _request(expected):
        yield FAULT, "their formulas, parameters or digits are not those that the inputs ask for"
    elif [*marks(stated)] != [*marks(expected)]:
        yield FAULT, "other constants lack a value"
    else:
        yield from outcome(faults(stated, verdict(stated)[0]), ENTRIES)


def _request(table: Values) -> tuple[object, ...]:
    return table.plan.formulas, table.plan.columns, table.plan.set, table.digits, len(table.rows)


def _appendix(paper: Paper) -> tuple[Setting, dict[str, TableEntry]]:
    model, entries = read_appendix(paper.appendix, paper) if paper.appendix else (paper.model, [])
    return model, {f"appendix.{entry.id}": entry for entry in entries}


def _model_changes(model: Setting, setting: Setting) -> Iterator[str]:
    """A table keeps only the definitions that it uses."""
    yield from redefinitions(model.define, setting.define)
    yield from (f"it defines {key}" for key in setting.define if key not in model.define)
    required = {head: condition for head, condition in model.requires.items() if head in setting.define}
    if setting.requires != required:
        yield "its constants require other hypotheses"
    fields = ("variables", "integer", "optional", "ranges", "default")
    yield from (f"it differs in {field}" for field in fields if getattr(model, field) != getattr(setting, field))


def _unlike_appendix(table: Table, entry: TableEntry, model: Setting, inputs: Inputs, paper: Paper) -> Iterator[str]:
    """The parts of a table that are not what the paper's appendix asks for."""
    same, given, expected = False, dict[str, str](), dict[str, str]()
    if isinstance(table, Values) and entry.formulas:
        (plan, rows), stated = values_plan(entry, model, inputs.set), table.plan
        same = (stated.formulas, stated.columns, stated.labels) == (plan.formulas, plan.columns, plan.labels)
        same, given, expected = same and [row.given for row in table.rows] == list(rows), stated.set, plan.set
    elif isinstance(table, Thresholds) and entry.first:
        same = [(row.title, row.condition) for row in table.rows] == [(one_line(t), c) for t, c in entry.first.items()]
        span = entry.over, rational(entry.n_from), rational(entry.n_to)
        same, given = same and (table.over, table.n_from, table.n_to) == span, table.set
        expected = thresholds_plan(entry, model, inputs.set)[1]
    elif isinstance(table, Printed) and entry.printed:
        claims = library_for(paper, Inputs()).select(entry.printed)
        same = [row.id for row in table.rows] == [claim.id for claim in claims if claim.value]
    if not same:
        yield "formulas or rows"
    if given != expected:
        yield "parameters"


def _printed(table: Printed, paper: Paper) -> Remarks:
    for row in table.rows:
        claim = library_for(paper, Inputs()).claim(row.id)
        if (row.formula, row.printed, row.given) != (claim.value, claim.printed, claim.given):
            yield FAULT, f"{row.id}: the paper prints {claim.printed} for {claim.value}, at the baseline or as it says"
        for kind, message in statement_changes(row.statement, claim.statement, claim.statement):
            if kind is FAULT:
                yield kind, f"{row.id}: {message}"
