"""What a claim about a random sample adds to an ordinary one, as plain data."""

from typing import Literal

from msgspec import Struct


class _Data(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Family(_Data, frozen=True, kw_only=True):
    """One class for each `index` = 0, ..., `last`. For a given predictor the claim uses number ceil(`pick`)."""

    index: str
    last: str
    pick: str


class Citation(_Data, frozen=True, kw_only=True):
    """Outside theorems, applied to one function class. Its quantities are called NAME_deviation and so on."""

    name: str
    functions: str
    theorems: tuple[str, ...]
    given: dict[str, str] = {}  # the parameters of the class and of the theorems
    both_sides: bool = False  # to the negated class as well; each quantity is then the larger of two
    family: Family | None = None


class Chance(_Data, frozen=True, kw_only=True):
    """The probability that a claim may fail, and what it cites.

    Fix all but the predictor and the sample. With probability at least 1 − `failure`, the claim holds for every
    predictor at once.
    """

    failure: str
    cite: tuple[Citation, ...] = ()

    @property
    def formulas(self) -> list[str]:
        """The failure probability, the parameters of the citations, and the index and size of each family."""
        families = [one.family for one in self.cite if one.family]
        given = [value for one in self.cite for value in one.given.values()]
        return [self.failure, *given, *(source for family in families for source in (family.index, family.last))]


class Simulation(_Data, frozen=True, kw_only=True):
    """What to observe in each sample. `choose` gives values to variables, and may use a random `uniform` in (0, 1)."""

    observe: Literal["event", "rademacher", "second-moment"]
    choose: dict[str, str] = {}
    ratio: str = ""  # of an event's deviation to its bound; by default, of the two sides of the first comparison


class Simulated(_Data, frozen=True, kw_only=True):
    """Seeded simulations, in floating point. They have little power: no failure is weak evidence."""

    observe: str
    scenarios: int  # random and adversarial parameters
    samples: int
    predictors: int  # that were found to meet the hypotheses
    failures: int  # samples in which some predictor broke the bound
    allowed: str  # the mean failure probability that the claim allows
    rate_bound: str  # the exact binomial (Clopper–Pearson) upper bound on that mean, at 95% confidence
    p_value: str  # of so many failures, if the claim is true
    ratio: str | None = None  # an estimate of the largest observed deviation over the claimed bound,
    at: dict[str, str] = {}  # and its parameters
    significant: bool = False
