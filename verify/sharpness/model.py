"""What `sharp` finds about an inequality, as plain data for a certificate."""

from flint import fmpq
from msgspec import Struct

from verify.claims.claim import Statement
from verify.claims.evidence import Sample
from verify.formula.constants import folded
from verify.formula.parser import parse
from verify.kernel.proof import Proof

MAX_DIGITS = 100


class Ceiling(Struct, frozen=True, forbid_unknown_fields=True):
    """At this admissible point, right > 0 and left ≤ at_most·right. So no larger factor holds."""

    at_most: str
    point: dict[str, str]


class ProvedFactor(Struct, frozen=True, forbid_unknown_fields=True):
    """A constant t, with a proof of left ≥ t·right that holds its own lemmas and exact certificates."""

    value: str
    proof: Proof

    @property
    def rational(self) -> fmpq | None:
        """Only this may serve as a known factor: a decimal below t does not, where right < 0."""
        found = folded(parse(self.value))
        return found.label if found.op == "number" else None


class Dropped(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What becomes of a claim without one hypothesis."""

    hypothesis: str
    counterexample: Sample | None = None
    proved: bool = False  # the claim's proof still goes through
    needed_by: str = ""  # otherwise the first step of it that fails


class Survey(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The claim over all parameters."""

    setting: str = ""
    statement: Statement
    compared: Statement  # the same as left >= right, with the sides that the factor compares
    tightest: Ceiling | None = None
    dropped: tuple[Dropped, ...] = ()


class Sharpness(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """What goes with a result's factor. The result's statement is the chosen model, and shows left >= right."""

    digits: int
    reached: bool  # whether the factor's ends are within a relative 10^−digits, and the claim is decided
    budget: int
    boxes: int
    constant: str = ""  # the factor multiplies this constant alone
    ceiling: Ceiling | None = None  # gives the upper end
    hardest: dict[str, str] = {}  # if the digits were not reached, roughly where the search went deepest
    survey: Survey | None = None
    proved: ProvedFactor | None = None  # gives the lower end, where no tree does
    # For the box checker:
    lower_tree: str = ""  # shows left ≥ lower·right; the paper's take 0.1 to 9 kB at 12 digits
    claim_tree: str = ""  # shows the claim itself, given that
