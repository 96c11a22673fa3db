"""The claims of a paper or of claim files, each with a self-contained statement."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path

from msgspec import structs

from verify.claims.claim import Checks, Claim, Statement
from verify.claims.files import ClaimEntry, listed
from verify.claims.paper import Paper, base_of
from verify.claims.printed import printed_digits, rounds_to
from verify.claims.probability.citations import with_sample
from verify.claims.probability.outside import Outside
from verify.claims.scope import replaces_loss, signature
from verify.claims.script import every_step, well_formed
from verify.claims.setting import Setting, declared, equations, require_parameters
from verify.claims.written import UserEntry, refuse_ambiguity
from verify.errors import InputError, located, suggestion
from verify.formula.constants import folded
from verify.formula.parser import excerpt, parse

Overrides = Mapping[str, str]  # what --set gives: NAME -> FORMULA


@dataclass(frozen=True)
class Library:
    paper: Paper
    claims: dict[str, Claim]
    unstated_in: dict[str, tuple[str, ...]]  # by file, the conventions that its source does not state
    usable: dict[str, Claim]  # by proofs: helpers too, with the definitions of --set but no variable fixed by it
    overrides: dict[str, str]

    @property
    def unstated(self) -> tuple[str, ...]:
        return tuple(line for lines in self.unstated_in.values() for line in lines)

    def claim(self, id: str) -> Claim:
        if id not in self.claims:
            raise InputError(
                f"no claim has the id {excerpt(id)}.{suggestion(id, self.claims)} `rampcert explain` lists them."
            )
        return self.claims[id]

    def select(self, globs: Sequence[str]) -> list[Claim]:
        """The claims whose ids match any of the patterns; all of them if there is no pattern."""
        for glob in globs:
            if not selected(self.claims, [glob]):
                hint = suggestion(glob, self.claims)
                raise InputError(f"--only {excerpt(glob)} matches no claim.{hint} `rampcert explain` lists the ids.")
        chosen = selected(self.claims, globs)
        return [claim for id, claim in self.claims.items() if id in chosen]


def selected(ids: Iterable[str], globs: Sequence[str]) -> set[str]:
    """What --only selects, though a pattern may match nothing."""
    return {id for id in ids if not globs or any(id == glob or fnmatchcase(id, glob) for glob in globs)}


def library_of(paper: Paper, overrides: Overrides | None = None) -> Library:
    """The paper's own claims, without those of its base. There must be at least one."""
    library = claims_in(paper, overrides or {})
    if not library.claims:
        name = paper.files[0][0]
        raise InputError(f"{name}: there is no claim; start one with a line [[claim]], then give its id and show")
    return library


def claims_in(paper: Paper, overrides: Overrides) -> Library:
    """`library_of` for a paper that may have only settings."""
    return _library(paper, tuple(overrides.items()))


def require_effect(overrides: Overrides, claims: Collection[Claim]) -> None:
    """Refuse a --set whose name none of the claims knows. A manuscript's were checked as it was read."""
    if any(claim.source for claim in claims):
        return
    names = {key for claim in claims for key in (*claim.statement.variables, *claim.statement.define)}
    require_parameters(overrides, names)
    known = {signature(key)[0] for key in names}
    for key in overrides:
        if signature(key)[0] not in known:
            raise InputError(f"--set {key}: no selected claim has this variable or definition.{suggestion(key, known)}")


@lru_cache(maxsize=32)
def _library(paper: Paper, given: tuple[tuple[str, str], ...]) -> Library:
    overrides, settings = dict(given), paper.all_settings
    claims, usable = dict[str, Claim](), dict[str, Claim]()
    written = {
        entry.id: UserEntry(entry, base_of(entry, settings), file.format)
        for _, (file, entries, _) in paper.entries
        for entry in entries
    }
    if overrides:
        require_parameters(overrides, _names_in(paper))
    for source, (file, _, entries) in paper.entries:
        for entry in entries:
            with located(f"{source}: claim {excerpt(entry.id)}"):
                _require_well_formed(entry, usable)
                base = base_of(entry, settings)
                usable[entry.id] = claim = _claim(entry, base, paper, overrides, source, file.section)
                if overrides:
                    fixed = _statement(entry, base, overrides, paper.outside, fix=True)
                    claim = structs.replace(claim, statement=fixed)
                _refuse_unseen(claim, paper)
                own = None if paper.code else UserEntry(entry, base, file.format)
                refuse_ambiguity(claim.statement, own, written, base, overrides, paper.outside)
                if not entry.helper:
                    claims[entry.id] = claim
    unstated = {name: tuple(" ".join(line.split()) for line in file.unstated) for name, (file, *_) in paper.entries}
    return Library(paper, claims, unstated, usable, overrides)


def _names_in(paper: Paper) -> Iterator[str]:
    """All that --set could replace: variables, and the keys of definitions."""
    yield from paper.replaceable
    for setting in paper.all_settings.values():
        yield from (*setting.variables, *setting.define)
    for _, file in paper.entries:
        for entry in file.claims:
            with suppress(InputError):  # reported with the claim
                own = declared(base_of(entry, paper.all_settings), entry)
                yield from (*own.variables, *own.define)


def _require_well_formed(entry: ClaimEntry, earlier: Collection[str]) -> None:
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


def _claim(entry: ClaimEntry, base: Setting, paper: Paper, overrides: Overrides, source: str, section: str) -> Claim:
    """With the definitions of --set. A theorem in which they change anything is no longer the one that was cited."""
    statement, cited = _statement(entry, base, overrides, paper.outside, fix=False), " ".join(entry.cited.split())
    if cited and overrides and not _is_same(statement, _statement(entry, base, {}, paper.outside, fix=False)):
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


def _is_same(statement: Statement, original: Statement) -> bool:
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


def _refuse_unseen(claim: Claim, paper: Paper) -> None:
    """All that a TOML paper lacks: another paper's functions, and the checks that are Python."""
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


def _statement(entry: ClaimEntry, base: Setting, overrides: Overrides, outside: Outside, *, fix: bool) -> Statement:
    entry, base = with_sample(entry, base, outside)
    setting = declared(base, entry)
    setting = setting.overridden(overrides)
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
