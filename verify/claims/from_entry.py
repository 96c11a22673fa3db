"""One claim, from its [[claim]] table, its setting and --set."""

from collections.abc import Collection, Mapping
from pathlib import Path

from verify.claims.claim import Checks, Claim, Statement
from verify.claims.files import ClaimEntry, listed
from verify.claims.paper import Paper
from verify.claims.printed import printed_digits, rounds_to
from verify.claims.probability.citations import with_sample
from verify.claims.probability.outside import Outside
from verify.claims.scope import replaces_loss, signature
from verify.claims.script import every_step, well_formed
from verify.claims.setting import Setting, declared, equations
from verify.errors import InputError, located
from verify.formula.constants import folded
from verify.formula.parser import parse


def require_well_formed(entry: ClaimEntry, earlier: Collection[str]) -> None:
    """Refuse an id that is unusable or among the `earlier`, and a cited claim that has a proof."""
    if entry.id in earlier:
        raise InputError("the id is used twice; give each claim its own")
    if not entry.id.strip() or not entry.id.isprintable():
        raise InputError("an id must be one line of visible text")
    if entry.id.startswith(("fact.", "paper:")):
        raise InputError("a proof takes such an id for a fixed fact or the paper's; choose another")
    if entry.cited and not entry.cited.strip():
        raise InputError('cited must name a source, as in cited = "Tsybakov (2009), Lemma 2.5"')
    for key in ("proof", "helper", "chance") if entry.cited else ():
        if getattr(entry, key):
            raise InputError(f"a cited claim is taken on trust and tested, so it has no {key}; delete one of the two")


def claim_of(
    entry: ClaimEntry, base: Setting, paper: Paper, overrides: Mapping[str, str], source: str, section: str
) -> Claim:
    """The claim with the definitions of --set, but no variable fixed by it.

    A theorem in which those definitions change anything is no longer the one that was cited.
    """
    statement, cited = statement_of(entry, base, overrides, paper.outside, fix=False), " ".join(entry.cited.split())
    if cited and overrides and not _says_the_same(statement, statement_of(entry, base, {}, paper.outside, fix=False)):
        cited = ""
    return Claim(
        id=entry.id,
        statement=statement,
        title=entry.title,
        section=section or Path(source).name,
        note=" ".join(entry.note.split()),
        setting=entry.setting,
        value=entry.value,
        printed=entry.printed,
        digits=printed_digits(entry.printed, exact=entry.exact) if entry.value else None,
        given=tuple(listed(entry.assume)) if entry.value else (),
        check=Checks() if paper.code and replaces_loss(overrides) else entry.check,  # of the old loss
        proof=well_formed(entry.proof),
        side_proof=well_formed(entry.side_proof),
        background=entry.background,
        cited=cited,
        find_proof=paper.heading.find_proofs,
        file=source,
        of_paper=not paper.base,
    )


def _says_the_same(statement: Statement, original: Statement) -> bool:
    """Whether the two say the same once their definitions are written out, and their rational numbers worked out."""
    if statement.pruned() == original.pruned():
        return True
    try:
        new, old = (
            (each.variables, [folded(each.scope().condition(source)) for source in (*each.hypotheses, each.show)])
            for each in (statement, original)
        )
    except InputError:  # reported if the claim is examined
        return False
    return new == old


def refuse_missing_setting(claim: Claim, paper: Paper) -> None:
    """Refuse a claim without a setting that uses a name which only a setting defines."""
    statement = claim.statement
    used = frozenset[str]().union(*(parse(source).names for source in (statement.show, *statement.assume)))
    for word in () if claim.setting else sorted(used.difference(statement.variables, statement.define)):
        if homes := [id for id, setting in paper.all_settings.items() if word in setting.define]:
            home = paper.root.heading.setting if paper.root.heading.setting in homes else homes[0]
            raise InputError(f"unknown name '{word}'. Declare or define it, or add setting = \"{home}\", which has it.")


def refuse_unseen_in(claim: Claim, paper: Paper) -> None:
    """Refuse what a paper in TOML lacks: another paper's functions, and the checks that are Python."""
    if paper.root.code:
        return
    for key in ("vectors", "ranges", "matrices", "simulation"):
        if getattr(claim.check, key):
            raise InputError(f"check.{key} draws samples from the bundled paper's model, not this paper's; delete it")
    statement, steps = claim.statement, [*every_step(claim.proof)]
    define = statement.define | {key: body for step in steps for key, body in step.let.items()}
    sources = [statement.show, *statement.hypotheses, *filter(None, [claim.check.quadrature])]
    paper.refuse_unseen(sources, statement.define, statement.variables)
    with located("proof"):  # whose steps bring in names of their own, so that only the calls can be judged here
        paper.refuse_unseen((source for step in steps for source in step.formulas), define, paper.unseen)


def statement_of(
    entry: ClaimEntry, base: Setting, overrides: Mapping[str, str], outside: Outside, *, fix: bool
) -> Statement:
    """The entry's statement, which has all that it needs of the setting `base`.

    With `fix`, a variable in `overrides` gets a hypothesis that fixes it. A printed number also gets the defaults.
    """
    entry, base = with_sample(entry, base, outside)
    setting = declared(base, entry).overridden(overrides)
    scope, show, assume = setting.scope(), _conclusion(entry), listed(entry.assume)

    scope.refuse_circles(signature(key)[0] for key in entry.define | entry.replace)

    # A claim that fixes a variable itself keeps its own value.
    own = equations(scope, assume)
    free = set(setting.variables).difference(own) if fix else set()
    fixed = {key: f"{key} == ({body})" for key, body in overrides.items() if key in free}
    used = scope.uses(*map(parse, [show, *assume, *fixed.values(), *(entry.chance.formulas if entry.chance else ())]))
    absent = set(setting.optional) - used
    if entry.value:
        given = absent | own.keys() | fixed.keys()
        fixed |= {key: f"{key} == {body}" for key, body in setting.default.items() if key not in given}
    return Statement(
        variables=tuple(word for word in setting.variables if word not in absent),
        integer=tuple(word for word in setting.integer if word not in absent),
        define=dict(setting.define),
        ranges=tuple(r for r in setting.ranges if absent.isdisjoint(scope.uses(parse(r)))),
        assume=(*fixed.values(), *assume),
        show=show,
        chance=entry.chance,
    )


def _conclusion(entry: ClaimEntry) -> str:
    if not (entry.value or entry.printed or entry.exact) and entry.show:
        return " ".join(entry.show.split())
    if entry.show or not (entry.value and entry.printed):
        raise InputError('give either show = "CONDITION", or value = "FORMULA" together with printed = "DIGITS"')
    return rounds_to(entry.value, entry.printed, exact=entry.exact)
