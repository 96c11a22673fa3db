"""The search for an obligation's exact certificate: which problem, which constraints of it, and which cases."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from flint import fmpq_mpoly, fmpq_mpoly_ctx
from msgspec.structs import replace

from verify.kernel.constraints import Constraint, Either, Relation, System, signed, system
from verify.kernel.exact import proves
from verify.kernel.obligation import Obligation
from verify.kernel.problems import problems
from verify.kernel.refutation import Cases, Exact, Refutation, Sum, Terms, Trichotomy
from verify.prover.analysis.work import OutOfWorkError, Work
from verify.prover.exact.columns import Level
from verify.prover.exact.cores import Cores, Entry, entries
from verify.prover.exact.laurent import variables_of
from verify.prover.exact.sums import find_sum, terms_of

BUDGET = 8_000_000
MAX_SIGN_SPLITS = 4
QUICK = (Level(1, 0, 0), Level(1, 1, 0))
USUAL = (*QUICK, Level(2, 1, 0), Level(1, 2, 0), Level(2, 1, 1), Level(2, 2, 0))
THOROUGH = (Level(3, 1, 0), Level(1, 3, 0), Level(2, 2, 1), Level(2, 1, 2), Level(3, 2, 0), Level(2, 2, 2))


def find_exact(obligation: Obligation, budget: int = BUDGET) -> Exact | None:
    """A certificate that the checker accepts, if so much work finds one. A unit of work is about a microsecond."""
    work = Work(budget)
    with suppress(OutOfWorkError):
        for index, problem in enumerate(problems(obligation)):
            with work.share(0.8):
                if (found := refutation_of(system(problem), work)) and proves(Exact(index, found), obligation):
                    return Exact(index, found)
    return None


def refutation_of(constraints: System, work: Work) -> Refutation | None:
    given = entries(constraints.constraints, 0)
    return _Search(constraints.ring, work, Cores(constraints.ring, work)).refuted(given, len(given))


@dataclass
class _Search:
    ring: fmpq_mpoly_ctx
    work: Work
    cores: Cores

    def refuted(self, given: Sequence[Entry], count: int, splits: int = 0) -> Refutation | None:
        """`given` are some of the `count` constraints in the list, after so many splits on a sign."""
        if found := self._sum(given, QUICK[:1], 0.02):
            return found
        if (core := self.cores.some(given)) is None:
            return None
        if not _first_either(core) and (found := self._sum(core, QUICK[1:], 0.02)):
            return found
        if not _first_either(core) or len(core) == len(given):
            core = self.cores.least(core)
        if entry := _first_either(core):
            assert isinstance(entry.constraint, Either)
            rest = [other for other in core if other is not entry]
            return self._split(entry.position, entry.constraint.cases, rest, count, splits)
        if found := self._sum(core, USUAL, 0.3) or (None if splits else self._sum(core, THOROUGH, 0.3)):
            return found
        if splits < MAX_SIGN_SPLITS and (of := self._undecided(core)) is not None:
            cases = [signed(of, frozenset({sign})) for sign in (-1, 0, 1)]
            if by_cases := self._split(terms_of(of), cases, core, count, splits + 1):
                return by_cases
        return self._sum(given, USUAL[1:], 0.3) if len(core) < len(given) else None

    def _split(
        self, of: int | Terms, cases: Iterable[Sequence[Constraint]], given: Sequence[Entry], count: int, splits: int
    ) -> Refutation | None:
        """A refutation of each case; or that of one alone, if it makes no use of its case."""
        branches = []
        for case in cases:
            if not (branch := self.refuted([*given, *entries(case, count)], count + len(case), splits)):
                return None
            if not any(count <= position < count + len(case) for position in _positions(branch)):
                return _without(branch, count, len(case))
            branches.append(branch)
        return Cases(of, tuple(branches)) if isinstance(of, int) else Trichotomy(of, tuple(branches))

    def _sum(self, given: Sequence[Entry], levels: Iterable[Level], share: float) -> Sum | None:
        relations = {e.position: e.constraint for e in given if isinstance(e.constraint, Relation)}
        with self.work.share(share):
            return find_sum(relations, self.ring, levels, self.work)
        return None

    def _undecided(self, core: Sequence[Entry]) -> fmpq_mpoly | None:
        """The variable that occurs most in products, of those that may be 0 and may not."""
        relations = [e.constraint for e in core if isinstance(e.constraint, Relation)]
        single = [r for r in relations if r.op != ">=" and len(r.polynomial) == r.polynomial.total_degree() == 1]
        decided = {variable for relation in single for variable in variables_of(relation.polynomial)}
        counts = Counter[int]()
        for powers in (powers for r in relations for powers in r.polynomial.monoms() if sum(powers) > 1):
            counts.update({v: int(power) for v, power in enumerate(powers) if power and v not in decided})
        return self.ring.gen(counts.most_common(1)[0][0]) if counts else None


def _first_either(given: Sequence[Entry]) -> Entry | None:
    return next((entry for entry in given if isinstance(entry.constraint, Either)), None)


def _positions(refutation: Refutation) -> Iterator[int]:
    if isinstance(refutation, Sum):
        yield from (*refutation.multiples, *(i for product in refutation.products for i in product.factors))
    else:
        yield from [refutation.of] if isinstance(refutation, Cases) else []
        yield from (position for case in refutation.cases for position in _positions(case))


def _without(refutation: Refutation, start: int, count: int) -> Refutation:
    """The same refutation, once so many constraints that it does not use are taken out of the list."""

    def moved(position: int) -> int:
        return position if position < start else position - count

    if isinstance(refutation, Sum):
        products = tuple(replace(p, factors=tuple(map(moved, p.factors))) for p in refutation.products)
        return Sum(products, {moved(position): terms for position, terms in refutation.multiples.items()})
    cases = tuple(_without(case, start, count) for case in refutation.cases)
    return Cases(moved(refutation.of), cases) if isinstance(refutation, Cases) else Trichotomy(refutation.of, cases)
