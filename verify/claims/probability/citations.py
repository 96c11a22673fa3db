"""A citation, written out: the inequalities that it gives, and what it needs in return.

The statement of a probabilistic claim has these inequalities as its last hypotheses. So it is an ordinary statement,
true at every point, for the grids and the kernel alike. kernel/cite.py decides whether the claim follows from it.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from verify.claims.files import ClaimEntry, listed
from verify.claims.probability.chance import Citation
from verify.claims.probability.outside import QUANTITIES, FunctionClass, Outside, Theorem
from verify.claims.setting import Setting, declared
from verify.errors import InputError, excerpt, located, suggestion
from verify.formula.parser import is_name, parse
from verify.formula.text import text
from verify.formula.tree import TRUE, ZERO, Node, conjunction, conjuncts, name, node, substitute


@dataclass(frozen=True)
class Instance:
    """The theorems of a citation, at its class."""

    citation: Citation
    functions: FunctionClass
    theorems: tuple[Theorem, ...]
    outside: Outside

    @property
    def _given_names(self) -> set[str]:
        return {word for theorem in self.theorems for word in parse(theorem.gives).names}

    @property
    def quantities(self) -> list[str]:
        """The names of the random quantities that its theorems bound, such as L_deviation."""
        return [f"{self.citation.name}_{word}" for word in QUANTITIES if word in self._given_names]

    @property
    def member(self) -> Node:
        """The condition that the claim's predictor belongs to the class."""
        return conjunction(*map(self.filled, self.functions.member))

    @property
    def requirements(self) -> list[str]:
        """What the class, the data that are used, and the theorems need, before any parameter is filled in."""
        data = [need for datum, need in self.functions.requires.items() if datum in self._given_names]
        return [need for need in (self.functions.needs, *data, *(t.needs for t in self.theorems)) if need]

    @property
    def templates(self) -> list[str]:
        """Every formula of the closed lists that the citation relies on."""
        theorems = [source for theorem in self.theorems for source in (theorem.gives, theorem.fails) if source]
        functions = self.functions
        return [*theorems, *self.requirements, *functions.member, *functions.gaps, *functions.data.values()]

    def filled(self, template: str) -> Node:
        """A formula of the closed lists, with this citation's parameters, data and quantities."""
        formula, functions = parse(template), self.functions
        values = {word: parse(value) for word, value in self.citation.given.items()}
        values |= {word: name(f"{self.citation.name}_{word}") for word in QUANTITIES}
        values |= {word: self.filled(functions.data[word]) for word in formula.names & functions.data.keys()}
        if "member" in formula.names:
            values["member"] = self.member
        if missing := sorted(formula.names & _parameters(functions, self.theorems) - values.keys()):
            raise InputError(f"given: '{missing[0]}' needs a value")
        if lacking := sorted(formula.names & _all_data(self.outside) - values.keys()):
            raise InputError(f"the class {self.citation.functions} states no {lacking[0]}, which a theorem needs")
        return substitute(formula, values)

    def gives(self, assumed: Collection[Node], variables: Collection[str]) -> list[str]:
        """The cited inequalities; then that the supremum bounds the members that the claim can name."""
        # The signs of the parameters come first, so that the inequalities are defined. The side conditions prove them.
        signs = [part for need in self.requirements for part in conjuncts(parse(need)) if ZERO in part.args]
        found = [sign for sign in dict.fromkeys(self.filled(text(part)) for part in signs) if sign.names]
        found += [self.filled(theorem.gives) for theorem in self.theorems]
        deviation = self.filled("deviation")
        guard = conjunction(*(condition for condition in conjuncts(self.member) if condition not in assumed))
        for_w = deviation if guard is TRUE else node("if", guard, deviation, self.filled("width"))
        for gap, bound in zip(map(parse, self.functions.gaps), (for_w, deviation), strict=False):
            if deviation.label in self.quantities and gap.names & self.outside.empirical.keys() <= {*variables}:
                found.append(node("<=", node("abs", gap) if self.citation.both_sides else gap, bound))
        return [text(formula) for formula in found]


def instance(citation: Citation, known: Outside) -> Instance:
    """The citation with its class and theorems looked up. Raises InputError for a name that is not in the lists."""
    if not is_name(citation.name):
        raise InputError('the name must be a plain one, as in name = "losses"')
    _require("function class", [citation.functions], known.classes)
    _require("outside theorem", citation.theorems, known.theorems)
    theorems = tuple(known.theorems[id] for id in citation.theorems)
    found = Instance(citation, known.classes[citation.functions], theorems, known)
    _require("parameter here", citation.given, _parameters(found.functions, found.theorems))
    for template in (*found.requirements, *found.functions.member, *(theorem.gives for theorem in found.theorems)):
        found.filled(template)
    return found


def random_variables(instances: Iterable[Instance], outside: Outside, used: Collection[str]) -> list[str]:
    """The quantities of the cited classes, and then those of the empirical risks that are among the `used` names."""
    quantities = [word for one in instances for word in one.quantities]
    return [*quantities, *(word for word in outside.empirical if word in used)]


def premises(
    instances: Sequence[Instance], own: Iterable[str], variables: Collection[str], outside: Outside
) -> list[str]:
    """The hypotheses that follow the claim's own. Each but the cited ones holds for every sample."""
    assumed = {parse(source) for source in own}
    signs = [f"{word} >= 0" for one in instances for word in one.quantities]
    risks = [f"0 <= {word} <= 1" for word in outside.empirical if word in variables]
    return [*signs, *risks, *(source for one in instances for source in one.gives(assumed, variables))]


def indices(instances: Iterable[Instance]) -> dict[str, str]:
    """The definition of the member of each family that the claim uses."""
    families = [one.citation.family for one in instances if one.citation.family]
    found = {family.index: f"ceil({text(parse(family.pick))})" for family in families}
    if len(found) < len(families) or not all(map(is_name, found)):
        raise InputError('each family needs an index of its own, as in index = "j"')
    return found


def with_sample(entry: ClaimEntry, base: Setting, outside: Outside) -> tuple[ClaimEntry, Setting]:
    """A probabilistic claim with its random quantities as variables, and its premises as hypotheses."""
    if entry.chance is None:
        return entry, base
    with located("chance"):
        if not any({*words, outside.size} <= {*base.variables} for words in outside.predictor.values()):
            raise InputError(outside.no_sample)
        instances = []
        for citation in entry.chance.cite:
            with located(f"cite {excerpt(citation.name)}"):
                instances.append(instance(citation, outside))
        added, own = {**outside.define, **indices(instances)}, declared(base, entry).scope().definitions
        for word, body in added.items():
            if word in own and own[word].body is not parse(body):
                raise InputError(f"'{word}' stands for {body} here; give your own {word} a new name, or delete it")
        define = {**entry.define, **added}
        assume = listed(entry.assume)
        scope = declared(base, structs.replace(entry, define=define)).scope()
        used = scope.uses(*map(parse, [entry.show or entry.value, *assume]))
        random = random_variables(instances, outside, used)
        with located("failure"):
            scope.opened([*random, *outside.empirical]).quantity(entry.chance.failure)
        assume = [*assume, *premises(instances, assume, random, outside)]
    # With the sample's size after the model's variables, the grids can choose it to meet a hypothesis.
    reordered = replace(base, variables=tuple(sorted(base.variables, key=lambda word: word == outside.size)))
    return structs.replace(entry, real=[*listed(entry.real), *random], define=define, assume=assume), reordered


def _parameters(functions: FunctionClass, theorems: Iterable[Theorem]) -> set[str]:
    return {*functions.parameters, *(word for theorem in theorems for word in theorem.parameters)}


def _all_data(outside: Outside) -> set[str]:
    return {datum for functions in outside.classes.values() for datum in functions.data}


def _require(kind: str, words: Iterable[str], known: Collection[str]) -> None:
    for word in words:
        if word not in known:
            hint = suggestion(word, known) or f" There are: {', '.join(sorted(known)) or 'none'}."
            raise InputError(f"{excerpt(word)} is no {kind}.{hint}")
