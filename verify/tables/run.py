"""Computing a table of formulas, or the tables of an appendix."""

import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike, fspath
from pathlib import Path

from verify.arithmetic.rounding import bits_for
from verify.certificate.model import Certificate, Inputs, Result
from verify.certificate.papers import files_of
from verify.certificate.storage import MAX_BYTES, certify
from verify.claims.files import read_text
from verify.claims.library import Overrides, library_of
from verify.claims.paper import File, Paper
from verify.claims.quantities import compiled_in, needed, refuse_ambiguous_formulas, refuse_unseen
from verify.claims.setting import Setting
from verify.errors import InputError, located
from verify.formula.decimals import rational
from verify.formula.parser import in_ascii
from verify.parallel import Progress, silent, workers
from verify.tables.appendix import TableEntry, parameters, read_appendix, thresholds_plan, values_plan
from verify.tables.cells import Given, Plan, cell, cells
from verify.tables.check import printed_number, verdict
from verify.tables.model import Printed, PrintedNumber, Row, Table, Thresholds, Values
from verify.tables.plans import formulas_in, names_of, one_line
from verify.tables.request import requested_plan, require_known, require_varied
from verify.tables.rows import (
    Vary,
    with_ascii_names,
)
from verify.tables.sweep import sweep_of

TASK_DIGITS = 500_000  # of the cells in one task, which then takes about as long as starting a worker
BRIEF_DIGITS = 500_000  # a table with more, counting at least 50 for a cell, does not spell out its bounds
MAX_N = 10**15  # every reader of JSON keeps such an integer exact


@dataclass(frozen=True)
class _Run:
    paper: Paper
    digits: int
    jobs: int
    progress: Progress


def run_table(
    paper: Paper,
    formulas: Sequence[str],
    *,
    vary: Vary | None,
    rows: object,
    labels: str | Collection[str],
    replace: str | Collection[str],
    appendix: str | PathLike[str] | None,
    digits: int,
    overrides: dict[str, str],
    jobs: int,
    progress: Progress,
    drawn: bool = False,
) -> Certificate:
    """The certificate of `verify.table`. If it is to be `drawn` and cannot be, it is refused before the work."""
    started = time.monotonic()
    run = _Run(paper, digits, jobs, progress)
    labels, replace = ([given] if isinstance(given, str) else list(given) for given in (labels, replace))
    bits_for(digits)
    if formulas and appendix:
        raise InputError("give formulas or --appendix, not both")
    vary = with_ascii_names(vary or {})
    if not formulas and (vary or rows is not None or labels or replace):
        raise InputError('--vary and --rows need a formula, as in: rampcert table "sqrt(x)" --vary x=2,3')
    if drawn and not formulas:
        raise InputError("--plot needs a formula, as in: rampcert table G_n --vary n=128:8192:*4 --plot G_n.pdf")
    if formulas:
        plan, entries = requested_plan(paper, formulas, overrides, rows, vary, labels, replace)
        if drawn:
            sweep_of(plan, entries)
        tables: dict[str, Table] = {"table": _values_table(plan, entries, "", run)}
    else:
        tables = _appendix(_appendix_file(appendix) if appendix else appendix_of(paper), overrides, run)
    files = files_of(paper) + tuple(fspath(path) for path in (rows, appendix) if isinstance(path, str | PathLike))
    results = tuple(_result(id, content) for id, content in tables.items())
    return certify("table", paper, Inputs(files=files, set=overrides, digits=digits), started, results=results)


def appendix_tables(paper: Paper, overrides: Overrides, digits: int) -> list[Table]:
    """The tables of the paper's appendix, without a certificate."""
    return list(_appendix(appendix_of(paper), overrides, _Run(paper, digits, 1, silent)).values())


def appendix_of(paper: Paper) -> File:
    """The name and the text of the paper's appendix. Raises InputError if it has none."""
    if not paper.appendix:
        raise InputError(
            f"{paper.files[0][0]}: the paper has no appendix. Give formulas, or --appendix FILE, "
            "or give --paper a folder that has an appendix.toml"
        )
    return paper.appendix


def _appendix_file(path: str | PathLike[str]) -> File:
    with located(str(path)):
        return str(path), read_text(Path(path))


def _result(id: str, content: Table) -> Result:
    outcome, reason = verdict(content)
    return Result(id=id, verdict=outcome, reason=reason, section="Tables", table=content)


def _values_table(plan: Plan, given: Sequence[Given], caption: str, run: _Run) -> Values:
    if len(given) * (len(plan.formulas) * (3 * run.digits + 170) + 150) > MAX_BYTES:  # three numbers in each cell
        raise InputError(f"the table's certificate would pass the limit of {MAX_BYTES:,} bytes; split the rows")
    size = max(1, TASK_DIGITS // (len(plan.formulas) * max(run.digits, 50)))
    fill = partial(cells, plan, brief=len(given) * len(plan.formulas) * max(run.digits, 50) > BRIEF_DIGITS)
    tasks = [partial(fill, given[start : start + size], run.digits) for start in range(0, len(given), size)]
    with workers(min(run.jobs, len(tasks))) as pool:
        parts = pool.map(tasks, lambda done, _: run.progress(done, len(tasks), ""))
    filled = (row for part in parts for row in part)
    return Values(caption=caption, digits=run.digits, plan=plan, rows=tuple(map(Row, given, filled)))


def _appendix(appendix: File, overrides: Overrides, run: _Run) -> dict[str, Table]:
    tables, quietly = {}, _Run(run.paper, run.digits, run.jobs, silent)
    _ = run.paper.model  # a fault in the paper is not the appendix's
    with located(appendix[0]):
        model, entries = read_appendix(appendix, run.paper)
        sources = [source for entry in entries for source in (*entry.formulas, *entry.first.values())]
        require_known("--set", overrides, names_of(model) | needed(model, sources, overrides))
        for entry in entries:
            with located(f"table {entry.id!r}"):
                tables[f"appendix.{entry.id}"] = _appendix_table(entry, model, overrides, quietly)
            run.progress(len(tables), len(entries), entry.id)
    return tables


def _appendix_table(entry: TableEntry, model: Setting, overrides: Overrides, run: _Run) -> Table:
    caption = one_line(entry.caption)
    if entry.printed:
        return Printed(
            caption=caption, digits=run.digits, rows=tuple(_printed_numbers(run.paper, entry.printed, run.digits))
        )
    sources = [*entry.formulas, *entry.first.values()]
    inputs = [entry.over] if entry.first else [*map(in_ascii, (*entry.vary, *(entry.rows[0] if entry.rows else ())))]
    fixed = parameters(entry, overrides, inputs)
    refuse_unseen(run.paper, model, sources, fixed, inputs)
    require_known("set", entry.set, names_of(model) | needed(model, sources, fixed))
    if entry.first:
        return _thresholds_table(entry, caption, *thresholds_plan(entry, model, overrides))
    plan, given = values_plan(entry, model, overrides)
    refuse_unseen(run.paper, model, formulas_in(plan, given), fixed, inputs)
    require_varied(map(in_ascii, entry.vary), plan)
    return _values_table(plan, given, caption, run)


def _printed_numbers(paper: Paper, patterns: Sequence[str], digits: int) -> Iterable[PrintedNumber]:
    """At the paper's own parameters."""
    for claim in library_of(paper).select(patterns):
        if claim.value:
            statement = claim.statement.pruned()
            formula, agrees = printed_number(statement, claim.value)
            yield PrintedNumber(
                id=claim.id,
                source=claim.title.removeprefix(f"{claim.printed} (").removesuffix(")"),
                formula=claim.value,
                given=claim.given,
                printed=claim.printed,
                statement=statement,
                agrees=agrees,
                cell=cell(formula, {}, digits),
            )


def _thresholds_table(entry: TableEntry, caption: str, model: Setting, fixed: dict[str, str]) -> Thresholds:
    from verify.tables.thresholds import threshold  # the box search, which other tables need not load

    low, high = rational(entry.n_from), rational(entry.n_to)
    if low.q != 1 or high.q != 1 or not 1 <= low <= high <= MAX_N:
        raise InputError(f"n_from and n_to must be integers with 1 <= n_from <= n_to <= {MAX_N:.0e}")
    start, end = int(low.p), int(high.p)
    conditions = compiled_in(model, list(entry.first.values()), fixed, inputs=[entry.over], conditions=True)
    refuse_ambiguous_formulas(model, list(entry.first.values()), fixed, [entry.over])
    rows = tuple(
        threshold(source, condition, entry.over, start, end, title=one_line(title))
        for (title, source), condition in zip(entry.first.items(), conditions, strict=True)
    )
    return Thresholds(caption=caption, over=entry.over, n_from=start, n_to=end, set=fixed, setting=model, rows=rows)
