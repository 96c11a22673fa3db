"""The proofs of a certificate as pieces of Coq text: one item for each script, whichever results rest on it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256

import msgspec

from verify.certificate.model import Certificate
from verify.claims.claim import Statement
from verify.claims.script import Script
from verify.coq import theorems
from verify.coq.proofs import Sources
from verify.coq.statements.dependencies import ranges
from verify.coq.syntax import NotExportedError, distinct, identifier
from verify.coq.terms import Hypothesis, SmallLemma, apply
from verify.errors import InputError, excerpt
from verify.formula.parser import is_name
from verify.kernel.algebra.ring import TooLargeError
from verify.kernel.cite import cited_in
from verify.kernel.replay import MAX_DEPTH, lemmas_used
from verify.kernel.rules import begin, run_script


@dataclass(frozen=True)
class Item:
    """Some Coq text that defines `name`."""

    name: str
    text: str
    lemmas: tuple[SmallLemma, ...]
    needs: tuple[str, ...] = ()  # the names of earlier items


def small_name(lemma: SmallLemma) -> str:
    """The name of a small lemma, which depends only on its text."""
    return "step_" + sha256(f"{lemma.statement}{lemma.tactic}".encode()).hexdigest()[:12]


def require_well_formed(statement: Statement) -> None:
    """Raise InputError unless a statement's variables are names and its conditions can be read.

    A certificate is anyone's text. Its names go into Coq as they are, and one bad statement would stop them all.
    """
    scope = statement.scope()
    for word in statement.variables:
        if not is_name(word) or statement.variables.count(word) > 1 or word in scope.definitions:
            raise InputError(f"{excerpt(word)} is not the name of a variable, or is given twice")
    for source in (*ranges(statement), *statement.assume, statement.show):
        scope.condition(source)


@contextmanager
def noting_failure(reasons: dict[str, str], id: str) -> Iterator[None]:
    """If the block cannot export something, note the reason under this id and carry on."""
    try:
        yield
    except (NotExportedError, InputError) as error:
        reasons[id] = str(error)
    except (TooLargeError, RecursionError):
        reasons[id] = "it is too large"


@dataclass
class ItemWriter:
    """Collects the items for one certificate, each after those that it needs. A script is exported only once."""

    certificate: Certificate
    items: dict[str, Item] = field(default_factory=dict)
    _by_script: dict[bytes, str] = field(default_factory=dict)
    _failures: dict[str, str] = field(default_factory=dict)
    _names: set[str] = field(default_factory=set)

    def add(self, name: str, write: Callable[[theorems.NameOf], str], needs: tuple[str, ...] = ()) -> None:
        """Add the item whose text `write` returns, with the small lemmas whose names it asks for."""
        lemmas: dict[SmallLemma, str] = {}
        text = write(lambda lemma: lemmas.get(lemma) or lemmas.setdefault(lemma, small_name(lemma)))
        self.items[name] = Item(name, text, tuple(lemmas), needs)

    def cited(self, steps: Script | None) -> dict[str, Hypothesis]:
        """By id, a hypothesis for each cited claim on which a script rests."""
        table = self.certificate.lemmas
        return {key: theorems.cited_hypothesis(table[key].statement) for key in cited_in(steps or (), table)}

    def lemma(self, id: str, statement: Statement, steps: Script | None, depth: int = 0) -> str:
        """Export a script, and return the name of its item. A statement about fixed numbers has no script."""
        key = msgspec.json.encode((statement.pruned(), steps))
        if key not in self._by_script:
            name = self._by_script[key] = distinct(f"{identifier(id)}'lemma", self._names)
            self._failures[name] = "its lemmas use each other in a circle, or too deeply"
            if depth <= MAX_DEPTH:
                with noting_failure(self._failures, name):
                    self._add_lemma(name, statement, steps, depth)
        if (name := self._by_script[key]) not in self.items:
            raise NotExportedError(self._failures[name])
        return name

    def _add_lemma(self, name: str, statement: Statement, steps: Script | None, depth: int) -> None:
        require_well_formed(statement.pruned())
        table, cited = self.certificate.lemmas, self.cited(steps)
        direct = {key: table[key] for key in lemmas_used(steps or ()) if key in table}
        names = {
            key: self.lemma(key, one.statement, one.steps, depth + 1) for key, one in direct.items() if not one.cited
        }
        terms = {
            key: apply(word, *(cited[k] for k in cited_in(direct[key].steps, table))) for key, word in names.items()
        }
        sources = Sources(self.certificate.exact, terms | cited, frozenset(cited))
        known = {key: one.statement for key, one in direct.items()}
        record = (begin(statement, {}) if steps is None else run_script(statement, steps, known)).record
        write = partial(theorems.lemma, name, statement, record, [*cited.values()], sources, numeric=steps is None)
        self.add(name, write, tuple(names.values()))
