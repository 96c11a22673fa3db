"""A verdict on every claim, with the work spread over the workers."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from verify.arithmetic.rounding import bits_for
from verify.audits.cited import unexamined, with_false_citations
from verify.audits.examine import Options, block, blocks, examine
from verify.certificate.model import Certificate, Inputs, Result
from verify.certificate.papers import files_of
from verify.certificate.storage import certify
from verify.claims.claim import Claim
from verify.claims.library import Library, require_effect
from verify.errors import InputError, located
from verify.falsifier.survey import BLOCK
from verify.falsifier.tally import Tally
from verify.parallel import Progress, Workers, silent, workers
from verify.tables.constants import constants

MAX_POINTS = 10**11


def run_audit(
    library: Library,
    *,
    globs: tuple[str, ...],
    points: int | None,
    seed: int,
    digits: int,
    jobs: int,
    scheduler: str | None,
    progress: Progress,
) -> Certificate:
    """The certificate of `verify.audit`."""
    started = time.monotonic()
    bits_for(digits)
    if points is not None and not 1 <= points <= MAX_POINTS:
        raise InputError(f"--points must be between 1 and {MAX_POINTS:,}")
    paper, overrides = library.paper, library.overrides
    claims = library.select(globs)
    require_effect(overrides, claims)
    options = Options(seed, points, digits, exact=True)
    results = examine_all(claims, library, options, jobs=jobs, scheduler=scheduler, progress=progress)
    inputs = Inputs(files=files_of(paper), only=globs, set=overrides, seed=seed, points=points, digits=digits)
    kept = None if paper.base or globs else constants(paper, overrides, digits)
    return certify("audit", paper.root, inputs, started, results=results, constants=kept, unstated=library.unstated)


def examine_all(
    claims: Sequence[Claim],
    library: Library,
    options: Options,
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> tuple[Result, ...]:
    """The results of the claims. Every cited claim on which one rests is attacked too, even if it is not among them."""
    results = _examined(claims, library, options, jobs, scheduler, progress)
    others = unexamined(results)
    extra = _examined(others, library, options, jobs, scheduler, silent) if others else ()
    by_id = {result.id: result for result in (*results, *extra)}
    return tuple(with_false_citations(result, by_id) for result in results)


def _examined(
    claims: Sequence[Claim], library: Library, options: Options, jobs: int, scheduler: str | None, progress: Progress
) -> tuple[Result, ...]:
    """Bad input in any claim is reported before work starts on the first."""
    later = []
    for claim in claims:
        # A paper that ships with rampcert holds no bad input, and compiling it here would keep the workers waiting.
        needed = not library.paper.code or library.overrides or (options.points or 0) > BLOCK
        with located(claim.place):  # a manuscript's number was checked as it was read, and has no grid
            later.append(blocks(claim, options)[1:] if needed and not claim.source else range(0))
    total = len(claims) + sum(map(len, later))
    done = iter(range(1, total + 1))

    def advance(label: str) -> None:
        progress(next(done), total, label)

    if all(claim.source for claim in claims) and sum(claim.statement.has_integral for claim in claims) <= 200:
        jobs = min(jobs, 1)  # a worker takes longer to start than hundreds of such numbers take to check
    with workers(min(jobs, total), scheduler) as pool:
        tallies = _grids(pool, claims, options, later, advance)
        # The longest statements go first, so that no worker is left alone with one at the end.
        order = sorted(range(len(claims)), key=lambda i: (bool(claims[i].value), -len(claims[i].statement.variables)))
        tasks = [partial(examine, claims[i], library, options, tallies[i]) for i in order]
        results = dict(zip(order, pool.map(tasks, lambda _, at: advance(claims[order[at]].id)), strict=True))
    return tuple(results[index] for index in range(len(claims)))


def _grids(
    pool: Workers, claims: Sequence[Claim], options: Options, later: Sequence[range], advance: Callable[[str], None]
) -> list[Tally]:
    """Each claim's later blocks, added up in their order, whatever the order in which they finish."""
    totals, finished, owners = [Tally() for _ in claims], dict[int, Tally](), deque[int]()

    def tasks() -> Iterator[Callable[[], Tally]]:
        for index, starts in enumerate(later):
            for start in starts:
                if totals[index].stopped:
                    break
                owners.append(index)
                yield partial(block, claims[index], options, start)

    absorbed = 0
    for position, tally in pool.run(tasks()):
        finished[position] = tally
        while absorbed in finished:
            index, tally = owners.popleft(), finished.pop(absorbed)
            if not totals[index].stopped:
                totals[index].absorb(tally)
            advance(claims[index].id)
            absorbed += 1
    return totals
