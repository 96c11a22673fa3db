"""Which claims rest on which, laid out like a commit graph: a row for each claim, and a lane for each that is used."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import count

from verify.certificate.model import Certificate
from verify.claims.library import claims_in
from verify.claims.paper import Paper
from verify.kernel.replay import lemmas_used
from verify.prover.prover import PAPER

CITED = "cited: "  # before the id of an outside theorem


@dataclass(frozen=True)
class GraphRow:
    """One claim or outside theorem of the graph, with the lines that are drawn beside it."""

    key: str  # the id of a claim or of an outside theorem
    rests_on: tuple[int, ...]  # the numbers of earlier rows
    reach: int  # the farthest of their lanes
    lane: int | None  # if it is used: its lane, counted from the labels,
    last: int  # and the last row that uses it
    passing: tuple[int, ...]  # the rows whose lanes start, pass or end beside it


def uses(certificate: Certificate, paper: Paper) -> dict[str, list[str]]:
    """For each claim with a complete proof, the outside theorems and the claims that it uses, through any lemmas."""
    proved = {r.id: r.proof.steps + r.proof.side for r in certificate.results if r.proof and not r.proof.failure}
    scripts = {key: lemma.steps for key, lemma in certificate.lemmas.items()} | proved
    claims = {*proved, *claims_in(paper, {}).claims, *(key for key, lemma in certificate.lemmas.items() if lemma.cited)}

    @cache
    def nearest(key: str) -> list[str]:
        found: list[str] = []
        for name in lemmas_used(scripts.get(key, ())):
            found += [name] if name.removeprefix(PAPER) in claims else nearest(name)
        return list(dict.fromkeys(found))

    cited = {r.id: [CITED + id for id in r.rests_on if id not in certificate.lemmas] for r in certificate.results}
    graph: dict[str, list[str]] = {}
    for key in (pending := list(proved)):
        if key not in graph:
            graph[key] = list(dict.fromkeys([*cited.get(key, ()), *nearest(key)]))
            pending += graph[key]
    return graph


def rows(graph: Mapping[str, list[str]], unproved: Iterable[str] = ()) -> list[GraphRow]:
    """The rows of a graph from `uses`, each after all that it rests on.

    A link that a chain of others implies is left out, as is a row with no link. The `unproved` claims come last, unless
    a proof uses them.
    """
    below: dict[str, set[str]] = {}

    def visit(key: str) -> set[str]:
        if key not in below:
            below[key] = set(graph[key]).union(*map(visit, graph[key]))
        return below[key]

    needed = set().union(*map(visit, graph))
    order = {key: number for number, key in enumerate(key for key in below if graph[key] or key in needed)}
    links = [sorted(order[k] for k in graph[key] if not any(k in below[j] for j in graph[key])) for key in order]
    for key in unproved if order else ():
        if key not in order:
            order[key] = len(order)
            links.append([])
    last = {target: number for number, targets in enumerate(links) for target in targets}

    lanes: dict[int, int] = {}
    passing: list[list[int]] = [[] for _ in order]
    for start in sorted(last, key=lambda start: last[start] - start):  # short lanes lie nearest the labels
        beside = passing[start : last[start] + 1]
        taken = {lanes[other] for row in beside for other in row}
        lanes[start] = next(lane for lane in count() if lane not in taken)
        for row in beside:
            row.append(start)
    reach = [max((lanes[target] for target in targets), default=0) for targets in links]
    return [
        GraphRow(key, tuple(links[i]), reach[i], lanes.get(i), last.get(i, i), tuple(sorted(passing[i])))
        for key, i in order.items()
    ]
