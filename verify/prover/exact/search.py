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
from verify.prover.analysis.work import OutOfWorkError, Work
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
                if (found := refutation_of(system(problem), work)) and proves(Exact(index, found), obligation):
                    return Exact(index, found)
    return None


def refutation_of(constraints: System, work: Work) -> Refutation | None:
    given = entries(constraints.constraints, 0)
    return _Search(constraints.ring, work, Cores(constraints.ring, work)).refuted(_Node(given, len(given)))


@dataclass(frozen=True)
class _Node:
    """A place in the tree of cases."""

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

    def refuted(self, node: _Node) -> Refutation | None:
        """The cheap things come first."""
        if found := self._sum(node, [LINEAR], 0.02):
            return found
        if (needed := self.cores.some(node.given)) is None:
            return None
        core = replace(node, given=needed)
        if not core.eithers and (found := self._sum(core, USUAL[:1], 0.02)):
            return found
        # Making a core least is costly. Before a split it pays only if z3 has spared nothing.
        if len(needed) == len(node.given) > FEW if core.eithers else sum(not e.is_sign for e in needed) > FEW:
            core = replace(node, given=self.cores.least(needed))
        for position, either in core.eithers.items():
            rest = replace(core, given=[entry for entry in core.given if entry.position != position])
            return self._split(rest, position, either.cases)
        return self._of_relations(core) or (self._sum(node, USUAL, 0.3) if len(core.given) < len(node.given) else None)

    def _of_relations(self, node: _Node) -> Refutation | None:
        if found := self._sum(node, [LINEAR, *USUAL], 0.15):
            return found
        factor = next((f for f in open_factors(node.relations, self.ring) if f not in node.factors), None)
        if factor is not None:
            with self.work.share(0.7):
                if by_factor := self._by_sign(replace(node, factors=(*node.factors, factor)), factor):
                    return by_factor
        if not node.variables and (found := self._hard_sum(node)):
            return found
        variable = next(open_variables(node.relations, self.ring), None)
        if variable is None or node.variables == MAX_VARIABLE_SPLITS:
            return None
        return self._by_sign(replace(node, variables=node.variables + 1), variable)

    def _hard_sum(self, node: _Node) -> Sum | None:
        has_equation = any(relation.op == "==" for relation in node.relations.values())
        return (
            self._sum(node, USUAL if has_equation else (), 0.1, find_sum_by_substitution)
            or self._sum(node, [ANY_SQUARES], 0.3, find_sum_by_substitution)
            or self._sum(node, THOROUGH, 0.3)
        )

    def _by_sign(self, node: _Node, of: fmpq_mpoly) -> Refutation | None:
        return self._split(node, terms_of(of), [signed(of, frozenset({sign})) for sign in (-1, 0, 1)])

    def _split(self, node: _Node, of: int | Terms, cases: Iterable[Sequence[Constraint]]) -> Refutation | None:
        """A refutation of each case; or that of one alone, if it makes no use of its case."""
        if node.splits == MAX_SPLITS:
            return None
        node, branches = replace(node, splits=node.splits + 1), []
        for case in cases:
            inside = replace(node, given=[*node.given, *entries(case, node.count)], count=node.count + len(case))
            if not (branch := self.refuted(inside)):
                return None
            if not any(node.count <= position < inside.count for position in positions(branch)):
                return without(branch, node.count, len(case))
            branches.append(branch)
        return Cases(of, tuple(branches)) if isinstance(of, int) else Trichotomy(of, tuple(branches))

    def _sum(
        self, node: _Node, levels: Iterable[Level], share: float, find: Callable[..., Sum | None] = find_sum
    ) -> Sum | None:
        own = Work(int(share * self.work.left))  # work that is too much for it is not begun, and so not counted
        try:
            return find(node.relations, self.ring, levels, own)
        except OutOfWorkError:
            return None
        finally:
            self.work.spend(min(own.spent, own.limit))
