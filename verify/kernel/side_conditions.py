"""The conditions under which a probabilistic claim may cite its outside theorems.

Such a claim's statement says that the cited inequalities imply the conclusion. They hold together, except with the sum
of their failure probabilities, once `side_conditions` holds. The kernel must prove both statements.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import add

from verify.claims.claim import Statement
from verify.claims.paper import Paper
from verify.claims.probability.citations import Instance, indices
from verify.claims.probability.statement_parts import StatementParts, parts_of
from verify.claims.scope import Scope, replaces_loss, signature
from verify.claims.setting import equations
from verify.errors import InputError, excerpt
from verify.formula.parser import parse
from verify.formula.text import text
from verify.formula.tree import ONE, TWO, ZERO, Node, conjunction, name, node, substitute

OTHER_LOSS = "the cited theorems were applied to the paper's own loss, and not to this one"


def side_conditions(statement: Statement, paper: Paper) -> Statement:
    """The statement that a probabilistic claim's citations are justified.

    It says that the classes have their stated data, the theorems apply, and their failure probabilities add up to no
    more than the claim allows. In it the predictor is any feasible one, and a family's index any integer. So no
    hypothesis on them or on the sample is kept, least of all a cited inequality.

    Raises InputError for a citation that no proof could justify.
    """
    assert statement.chance
    if replaces_loss(statement.define):
        raise InputError(OTHER_LOSS)
    claim = parts_of(statement, paper)
    _require_model(statement, claim, paper.outside.size)
    picks = indices(claim.instances)
    define = {key: body for key, body in {**claim.model.define, **statement.define}.items() if key not in picks}
    scope = Scope.of([*statement.variables, *picks], define)
    varying = {*claim.predictor, *claim.random, *picks}
    _require_fixed(statement, claim, scope, varying)

    fails = [term for one in claim.instances for term in _failures(one)]
    total = node("<=", reduce(add, fails) if fails else ZERO, parse(statement.chance.failure))
    needs = [need for one in claim.instances for need in _needs(one)]
    fixed = [source for source in claim.assume if varying.isdisjoint(scope.uses(parse(source)))]
    return Statement(
        variables=(*(word for word in statement.variables if word not in claim.random), *picks),
        integer=(*statement.integer, *picks),
        define=define,
        ranges=tuple(
            r for r in statement.ranges if r in claim.model.ranges or varying.isdisjoint(scope.uses(parse(r)))
        ),
        assume=tuple(fixed),
        show=text(conjunction(*needs, total)),
    )


def _failures(one: Instance) -> Iterator[Node]:
    """The terms that a citation adds to the union bound, over both sides and over a family."""
    for theorem in one.theorems:
        if theorem.fails:
            fails = TWO * one.filled(theorem.fails) if one.citation.both_sides else one.filled(theorem.fails)
            yield (parse(family.last) + ONE) * fails if (family := one.citation.family) else fails


def _needs(one: Instance) -> Iterator[Node]:
    """The conditions under which a citation's theorems apply, for each member of its family if it has one."""
    needs = [one.filled(requirement) for requirement in one.requirements]
    if family := one.citation.family:

        def in_family(index: Node) -> Node:
            return conjunction(node("<=", ZERO, index), node("<=", index, parse(family.last)))

        yield in_family(node("ceil", parse(family.pick)))
        needs = [node("implies", in_family(name(family.index)), conjunction(*needs))]
    yield from needs


def _require_model(statement: Statement, claim: StatementParts, size: str) -> None:
    """Raise InputError unless each name in the outside theorems means what it does in the paper's model."""
    model, scope = claim.model.scope(), statement.scope()
    templates = [size, *(source for one in claim.instances for source in one.templates)]
    ranges = [r for r in claim.model.ranges if model.uses(parse(r)) & model.variables <= scope.variables]
    for word in sorted(model.uses(*map(parse, [*templates, *ranges])) & model.definitions.keys()):
        if word in scope.variables or scope.definitions.get(word, model.definitions[word]) != model.definitions[word]:
            raise InputError(f"{word} is not the paper's, so the function classes do not have their stated data")
    defined = {signature(key)[0] for key in statement.define}
    integer = model.variables & {*statement.integer} == scope.variables & {*claim.model.integer}
    if not {*ranges} <= {*statement.ranges} or defined & model.variables or not integer or size not in scope.variables:
        raise InputError("the variables and their ranges are not those of the paper's model")
    for one in claim.instances:
        if claim.setting not in one.functions.settings:
            raise InputError(f"the class {one.citation.functions} is not stated for the setting {claim.setting}")


def _require_fixed(statement: Statement, claim: StatementParts, scope: Scope, varying: set[str]) -> None:
    """Raise InputError if a class or a level depends on the sample or the predictor.

    A theorem holds only for those that are chosen before the sample is drawn, and then for all predictors.
    """
    assert statement.chance
    determined = equations(scope, (*statement.ranges, *claim.assume))
    through = Scope.of(scope.variables - determined.keys(), {**claim.model.define, **statement.define, **determined})

    def require(source: str, allowed: str = "") -> None:
        words = scope.uses(parse(source))
        words |= through.uses(*map(name, words & determined.keys()))
        if found := sorted(words & varying - {allowed}):
            raise InputError(f"{excerpt(source)} must be fixed before the sample is drawn, but depends on {found[0]}")

    for source in (statement.chance.failure, *sorted((scope.variables & {*claim.model.variables}) - varying)):
        require(source)
    for one in claim.instances:
        family = one.citation.family
        for key, source in one.citation.given.items():
            require(source, family.index if family and key in one.functions.parameters else "")
        if family:
            require(family.last)
            _require_one_member(statement.scope(), scope, family.index, one.citation.given.values())


def _require_one_member(picked: Scope, opened: Scope, index: str, given: Iterable[str]) -> None:
    """Raise InputError if an `at` reaches into the formula that picks the index, and so leaves the family."""
    for source in given:
        if substitute(opened.quantity(source), {index: picked.quantity(index)}) is not picked.quantity(source):
            raise InputError(f"{excerpt(source)} rebinds a name on which the index {index} depends")
