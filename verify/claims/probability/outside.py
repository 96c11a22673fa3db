"""The format of the closed lists of outside theorems and of function classes, at which `chance` may cite them."""

from msgspec import Struct, field

# Of a class of functions f. Each is at least 0.
QUANTITIES = {
    "margin_rademacher": "the Rademacher complexity of the margins",
    "rademacher": "the Rademacher complexity of the class",
    "mean_deviation": "the expectation of the supremum of (P - P_n) f over the class",
    "deviation": "the supremum of (P - P_n) f over the class, or 0 if that is larger",
}


class Theorem(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Where `needs` holds, `gives` holds for any class, except with probability `fails`."""

    title: str
    source: str
    parameters: tuple[str, ...] = ()
    needs: str = ""
    gives: str
    fails: str = ""


class FunctionClass(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A class of functions of the sample, with the data that the theorems use. The paper's list explains each key."""

    title: str
    settings: tuple[str, ...]
    parameters: tuple[str, ...] = ()
    needs: str = ""
    member: tuple[str, ...] = ()
    gaps: tuple[str, ...]
    data: dict[str, str]
    requires: dict[str, str] = {}


class Outside(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The closed lists, and how the paper names its sample. It is empty for a paper that has none."""

    size: str = ""  # the variable that counts the sample
    theorems: dict[str, Theorem] = field(name="theorem", default_factory=dict)
    classes: dict[str, FunctionClass] = field(name="class", default_factory=dict)
    predictor: dict[str, tuple[str, ...]] = {}  # a setting with a sample -> the variables that describe a predictor
    empirical: dict[str, str] = {}  # the empirical risks, which lie in [0, 1], with their meanings
    define: dict[str, str] = {}  # what every probabilistic claim defines from them

    @property
    def no_sample(self) -> str:
        """The message for a claim that is in none of the settings."""
        if self.predictor:
            return f"there is a sample only in the settings {' and '.join(self.predictor)}"
        return 'this paper has no sample; state the outside theorem as a claim with cited = "SOURCE", and use that'
