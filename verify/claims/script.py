"""A proof script, as a claim file writes it. It only lists steps, so a wrong script can fail but cannot mislead."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from verify.errors import InputError, located
from verify.formula.parser import parse

_COMMON = ("id", "why", "by", "opaque", "defines")
# The other keys that go with each rule.
_KEYS = {
    "let": (),
    "lemmas": (),
    "use": ("at", "have"),
    "suppose": ("steps", "have"),
    "induction": ("start", "steps", "have"),
    "identity": (),
    "mean_value": ("point", "between", "steps"),
    "tends": ("point", "to", "within", "start", "at_most", "steps"),
    "boxes": ("over", "tree"),
    "have": (),
}


class Step(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """One step of a script. Its keys say which of the kernel's rules it applies, and to what."""

    id: str = ""  # by which later steps name this one
    let: dict[str, str] = {}  # abbreviations
    lemmas: tuple[str, ...] = ()  # proved claims, each of which meets any later need that is its very conclusion
    use: str = ""  # a proved claim or a fixed fact,
    at: dict[str, str] = {}  # at these values; a variable that is left out keeps its name
    suppose: str = ""  # a condition,
    steps: tuple["Step", ...] = ()  # and the steps that reach `have` under it
    induction: str = ""  # an integer variable; `steps` reach `have` at its successor
    start: str = ""  # its first value
    identity: str = ""  # an equation for the normal form
    mean_value: str = ""  # a formula in the new name
    point: str = ""  # that stands for the intermediate point from then on
    between: tuple[str, ...] = ()
    tends: str = ""  # a formula in `point`, which grows from `start` on
    to: str = ""  # its limit
    within: str = ""  # `steps` reach this bound on its distance from the limit,
    at_most: str = ""  # and this bound on the formula, which then holds for the limit
    boxes: str = ""  # a condition for the box checker,
    over: dict[str, tuple[str, str]] = {}  # the ends of each of its variables,
    tree: str = ""  # and how that box is cut
    have: str = ""  # what the step shows
    by: str | tuple[str, ...] | None = None  # the earlier steps that it needs; by default, the one before it
    opaque: tuple[str, ...] = ()  # formulas that the solver should treat as plain variables
    defines: str = ""  # a hypothesis, if the step is taken before it, to show that it has a value
    why: str = ""  # for the reader

    @property
    def rule(self) -> str:
        """The name of its rule. Raises InputError unless the keys make up exactly one."""
        rule = next((key for key in _KEYS if getattr(self, key)), None)
        if rule is None:
            raise InputError(f"a step needs one of the keys {', '.join(_KEYS)}")
        for key in self.__struct_fields__:
            if getattr(self, key) and key not in (rule, *_KEYS[rule], *_COMMON):
                raise InputError(f"'{key}' does not go with '{rule}'; write two steps")
        if rule == "mean_value" and not (self.point and len(self.between) == 2):
            raise InputError('mean_value needs point = "NAME" and between = ["FROM", "TO"]')
        if rule == "induction" and not self.start:
            raise InputError('induction needs the first value of its variable, as in start = "1"')
        if rule == "tends" and not (self.point and self.to and self.within and self.start):
            raise InputError('tends needs point = "NAME", to = "LIMIT", within = "C/NAME" and start = "FROM"')
        return rule

    @property
    def formulas(self) -> list[str]:
        """Its own formulas, without those of the steps inside it."""
        own = [self.suppose, self.start, self.identity, self.mean_value, self.have, *self.between, *self.opaque]
        own += [self.tends, self.to, self.within, self.at_most, self.boxes]
        return [source for source in (*own, *self.let.values(), *self.at.values()) if source]


Script = tuple[Step, ...]


def every_step(steps: Iterable[Step]) -> Iterator[Step]:
    """The steps in reading order, those inside another included."""
    for step in steps:
        yield step
        yield from every_step(step.steps)


def numbered(steps: Script, prefix: str = "") -> Iterator[tuple[str, Step]]:
    """Each step with its number. An abbreviation, or a list of lemmas, shares that of the step after it."""
    count = 1
    for step in steps:
        yield f"{prefix}{count}", step
        count += not (step.let or step.lemmas)


def well_formed(steps: Script, prefix: str = "") -> Script:
    """The steps. Raises InputError if one has the wrong keys, or a formula that cannot be read."""
    for number, step in numbered(steps, prefix):
        with located(f"step {number} of the proof"):
            _ = step.rule, [parse(source) for source in step.formulas]
        well_formed(step.steps, f"{number}.")
    return steps
