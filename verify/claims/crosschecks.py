"""What the cross-checks of a claim found, as plain data. None of it is a proof or a refutation."""

from msgspec import Struct

from verify.arithmetic.rounding import Real


class Comparison(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Quadrature against Arb at one point."""

    family: str  # "random", or the kind of hard point
    point: dict[str, str]  # the function's arguments, by the names of its parameters
    quadrature: str
    error: str  # an estimate of the quadrature's relative error
    enclosure: Real  # holds the value of every formula compared
    distance: str  # a bound on |x − quadrature|/max(|x|, |quadrature|), for every x in the enclosure
    disagree: tuple[str, ...] = ()  # the formulas that miss the digits asked for
    unsettled: tuple[str, ...] = ()  # those left out, because Arb could not enclose them closely
    derivative: str = ""  # the variable, if it is of an expectation's derivative


class Quadrature(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The comparisons of one call or expectation with numerical integration."""

    call: str  # what is integrated, as the claim writes it
    formulas: tuple[str, ...]  # what is compared with it
    digits: int
    distance: str  # the largest of the comparisons'
    comparisons: tuple[Comparison, ...]
    of_expectation: bool = False  # of a user's own, and its derivatives
    derived: dict[str, str] = {}  # by SymPy: a function's closed form, or the density's derivative in a variable


class Measurement(Struct, frozen=True, forbid_unknown_fields=True):
    """One formula against real vectors, in floating point."""

    quantity: str
    formula: str
    method: str  # "algebra" or "sampling"
    count: int
    failed: int
    worst: str  # the largest difference, as a share of its allowance
    at: dict[str, str]  # where: the dimensions, and what was measured and expected


class Vectors(Struct, frozen=True, forbid_unknown_fields=True):
    """A claim's scalar formulas against random models and weights that are real vectors, in floating point."""

    models: int
    weights: int
    margins: int  # sampled, in all
    max_r: int
    max_k: int
    false_alarm: str  # the chance, at most, that sampling alone fails a right formula
    measurements: tuple[Measurement, ...]
    ranges: tuple[str, ...]  # those in which the vectors' scalars should lie,
    outside: tuple[str, ...]  # and those in which some did not


class Matrices(Struct, frozen=True, forbid_unknown_fields=True):
    """A search over real covariance matrices, in floating point."""

    models: int
    weights: int
    max_r: int
    failed: bool
    ratio: str  # an estimate of the least ratio of the larger side to the smaller; empty if no weight was admissible
    at: dict[str, str]  # the scalars there


class Limits(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The parts of a claim that have a limit, with SymPy's estimate for each."""

    held: int  # at so many points
    doubt: str = ""  # why they do not bear the claim out,
    at: dict[str, str] = {}  # and where
