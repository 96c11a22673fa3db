"""The claims of a paper or of claim files, each with a self-contained statement."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache

from msgspec import structs

from verify.claims.ambiguity import UserEntry, refuse_ambiguity
from verify.claims.claim import Claim
from verify.claims.from_entry import (
    claim_of,
    refuse_missing_setting,
    refuse_unseen_in,
    require_well_formed,
    statement_of,
)
from verify.claims.paper import Paper, base_of
from verify.claims.scope import heads_of, signature
from verify.claims.setting import declared, require_parameters
from verify.errors import InputError, excerpt, located, suggestion

Overrides = Mapping[str, str]  # what --set gives: NAME -> FORMULA


@dataclass(frozen=True)
class Library:
    """The claims of a paper by id, as --set makes them."""

    paper: Paper
    claims: dict[str, Claim]
    unstated_in: dict[str, tuple[str, ...]]  # by file, the conventions that its source does not state
    usable: dict[str, Claim]  # by proofs: helpers too, with the definitions of --set but no variable fixed by it
    overrides: dict[str, str]

    @property
    def unstated(self) -> tuple[str, ...]:
        """The conventions that the source relies on without saying so, from all its files."""
        return tuple(line for lines in self.unstated_in.values() for line in lines)

    def claim(self, id: str) -> Claim:
        """The claim with this id. Raises InputError, with a suggestion, if there is none."""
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
    """The ids that --only selects. Unlike `Library.select`, it lets a pattern match nothing."""
    return {id for id in ids if not globs or any(id == glob or fnmatchcase(id, glob) for glob in globs)}


def library_of(paper: Paper, overrides: Overrides | None = None) -> Library:
    """The paper's own claims, without those of its base. There must be at least one."""
    library = claims_in(paper, overrides or {})
    if not library.claims:
        name = paper.files[0][0]
        raise InputError(f"{name}: there is no claim; start one with a line [[claim]], then give its id and show")
    return library


def claims_in(paper: Paper, overrides: Overrides) -> Library:
    """The paper's own claims, of which there may be none."""
    return _library(paper, tuple(overrides.items()))


def require_effect(overrides: Overrides, claims: Collection[Claim]) -> None:
    """Refuse a --set whose name none of the claims knows. A manuscript's were checked as it was read."""
    if any(claim.source for claim in claims):
        return
    names = {key for claim in claims for key in (*claim.statement.variables, *claim.statement.define)}
    require_parameters(overrides, names)
    known = heads_of(names)
    for key in overrides:
        if signature(key)[0] not in known:
            raise InputError(f"--set {key}: no selected claim has this variable or definition.{suggestion(key, known)}")


@lru_cache(maxsize=32)
def _library(paper: Paper, given: tuple[tuple[str, str], ...]) -> Library:
    overrides, settings = dict(given), paper.all_settings
    claims, usable = dict[str, Claim](), dict[str, Claim]()
    user_settings = {
        entry.id: UserEntry(entry, base_of(entry, settings), file.format)
        for _, (file, entries, _) in paper.entries
        for entry in entries
    }
    if overrides:
        require_parameters(overrides, _names_in(paper))
    for source, (file, _, entries) in paper.entries:
        for entry in entries:
            with located(f"{source}: claim {excerpt(entry.id)}"):
                require_well_formed(entry, usable)
                base = base_of(entry, settings)
                usable[entry.id] = claim = claim_of(entry, base, paper, overrides, source, file.section)
                if overrides:
                    fixed = statement_of(entry, base, overrides, paper.outside, fix=True)
                    claim = structs.replace(claim, statement=fixed)
                refuse_unseen_in(claim, paper)
                refuse_missing_setting(usable[entry.id], paper)
                own = None if paper.code else UserEntry(entry, base, file.format)
                refuse_ambiguity(claim.statement, own, user_settings, base, overrides, paper.outside)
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
