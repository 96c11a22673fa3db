"""The search for an obligation's exact certificate: which problem, which constraints of it, and which cases."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from verify.kernel.constraints import Constraint, Either, Relation, System, signed, system
from verify.kernel.exact import proves
from verify.kernel.obligation import Obligation
from verify.kernel.problems import problems
from verify.kernel.refutation import Cases, Exact, Refutation, Sum, Terms, Trichotomy
from verify.prover.budget import OutOfWorkError, Work
from verify.prover.exact.columns import Level
from verify.prover.exact.cores import Cores, Entry, entries
from verify.prover.exact.splits import open_factors, open_variables, positions, without
from verify.prover.exact.sums import ANY_SQUARES, find_sum, find_sum_by_substitution, terms_of

BUDGET = 8_000_000
MAX_SPLITS, MAX_VARIABLE_SPLITS = 100, 4  # one inside another
FEW = 5  # constraints, which are not worth making fewer
LINEAR = Level(1, 0, 0)
USUAL = (Level(1, 1, 0), Level(2, 1, 0), Level(1, 2, 0), Level(2, 1, 1), Level(2, 2, 0))
THOROUGH = (Level(3, 1, 0), Level(1, 3, 0), Level(2, 2, 1), Level(2, 1, 2), Level(3, 2, 0), Level(2, 2, 2))


def find_exact(obligation: Obligation, budget: int = BUDGET) -> Exact | None:
    """A certificate that the checker accepts, if so much work finds one. A unit of work is about a microsecond."""
    work = Work(budget)
    with suppress(OutOfWorkError):
        for index, problem in enumerate(problems(obligation)):
            with work.share(0.8):
                if (found := _refutation(system(problem), work)) and proves(Exact(index, found), obligation):
                    return Exact(index, found)
    return None


def _refutation(constraints: System, work: Work) -> Refutation | None:
    given = entries(constraints.constraints, 0)
    return _Search(constraints.ring, work, Cores(constraints.ring, work)).refuted(_Case(given, len(given)))


@dataclass(frozen=True)
class _Case:
    """A case in the tree of splits, with the constraints that hold in it."""

    given: Sequence[Entry]  # those constraints that may matter
    count: int  # of all in the list
    splits: int = 0
    factors: tuple[fmpq_mpoly, ...] = ()  # on whose signs it was split
    variables: int = 0  # the number of splits on a variable's sign

    @property
    def relations(self) -> dict[int, Relation]:
        return {entry.position: entry.constraint for entry in self.given if isinstance(entry.constraint, Relation)}

    @property
    def eithers(self) -> dict[int, Either]:
        return {entry.position: entry.constraint for entry in self.given if isinstance(entry.constraint, Either)}


@dataclass(frozen=True)
class _Search:
    ring: fmpq_mpoly_ctx
    work: Work
    cores: Cores

    def refuted(self, case: _Case) -> Refutation | None:
        """A refutation of the case, or None. The cheap attempts come first: a linear sum, then a core, then splits."""
        if found := self._sum(case, [LINEAR], 0.02):
            return found
        if (needed := self.cores.some(case.given)) is None:
            return None
        core = replace(case, given=needed)
        if not core.eithers and (found := self._sum(core, USUAL[:1], 0.02)):
            return found
        # Making a core least is costly. Before a split it pays only if z3 has spared nothing.
        if len(needed) == len(case.given) > FEW if core.eithers else sum(not e.is_sign for e in needed) > FEW:
            core = replace(case, given=self.cores.least(needed))
        if core.eithers:
            position, either = next(iter(core.eithers.items()))
            rest = replace(core, given=[entry for entry in core.given if entry.position != position])
            return self._split(rest, position, either.cases)
        return self._of_relations(core) or (self._sum(case, USUAL, 0.3) if len(core.given) < len(case.given) else None)

    def _of_relations(self, case: _Case) -> Refutation | None:
        """A refutation of a case with no choice left: a sum, or a split on the sign of a factor or of a variable."""
        if found := self._sum(case, [LINEAR, *USUAL], 0.15):
            return found
        factor = next((f for f in open_factors(case.relations, self.ring) if f not in case.factors), None)
        if factor is not None:
            with self.work.share(0.7):
                if by_factor := self._by_sign(replace(case, factors=(*case.factors, factor)), factor):
                    return by_factor
        if not case.variables and (found := self._hard_sum(case)):
            return found
        variable = next(open_variables(case.relations, self.ring), None)
        if variable is None or case.variables == MAX_VARIABLE_SPLITS:
            return None
        return self._by_sign(replace(case, variables=case.variables + 1), variable)

    def _hard_sum(self, case: _Case) -> Sum | None:
        has_equation = any(relation.op == "==" for relation in case.relations.values())
        return (
            self._sum(case, USUAL if has_equation else (), 0.1, find_sum_by_substitution)
            or self._sum(case, [ANY_SQUARES], 0.3, find_sum_by_substitution)
            or self._sum(case, THOROUGH, 0.3)
        )

    def _by_sign(self, case: _Case, of: fmpq_mpoly) -> Refutation | None:
        return self._split(case, terms_of(of), [signed(of, frozenset({sign})) for sign in (-1, 0, 1)])

    def _split(self, case: _Case, of: int | Terms, cases: Iterable[Sequence[Constraint]]) -> Refutation | None:
        """A refutation of each case; or that of one alone, if it makes no use of its case."""
        if case.splits == MAX_SPLITS:
            return None
        case, branches = replace(case, splits=case.splits + 1), []
        for added in cases:
            inside = replace(case, given=[*case.given, *entries(added, case.count)], count=case.count + len(added))
            if not (branch := self.refuted(inside)):
                return None
            if not any(case.count <= position < inside.count for position in positions(branch)):
                return without(branch, case.count, len(added))
            branches.append(branch)
        return Cases(of, tuple(branches)) if isinstance(of, int) else Trichotomy(of, tuple(branches))

    def _sum(
        self, case: _Case, levels: Iterable[Level], share: float, find: Callable[..., Sum | None] = find_sum
    ) -> Sum | None:
        """A sum that refutes the case's relations, if this share of the work that is left finds one."""
        own = Work(int(share * self.work.left))  # work that is too much for it is not begun, and so not counted
        try:
            return find(case.relations, self.ring, levels, own)
        except OutOfWorkError:
            return None
        finally:
            self.work.spend(min(own.spent, own.limit))
