"""What a certificate holds about a paper's experiments."""

from typing import Literal

from msgspec import Struct

from verify.arithmetic.recorded_numbers import ends, read
from verify.arithmetic.rounding import Real
from verify.formula.decimals import rational

CLOSED = "1e-8"  # A gap this small counts as closed.


Method = Literal["robust-ramp", "oracle", "ordinary-ramp", "robust-logistic", "signed-mean"]


class Case(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One setting, or the control that repeats it, with the exact value of each parameter."""

    setting: int
    sweep: str
    parameters: dict[str, str]
    control: bool = False

    def __getitem__(self, parameter: str) -> float:
        return float(rational(self.parameters[parameter]))


class Better(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A predictor whose training risk is certainly below that of the paper's optimiser."""

    miss: str  # by at least this much
    train_risk: Real
    excess: Real
    tail: Real
    weights: tuple[str, ...]  # its direction, as doubles


class Fit(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """One method's predictor on one sample, on the sphere."""

    setting: int
    repetition: int
    method: Method
    train_risk: Real  # R_n, the ramp risk under the setting's training attack
    excess: Real
    tail: Real  # ‖b‖²

    # Bounds, for the robust ramp only.
    robust_error: Real | None = None
    gap: Real | None = None  # g_S of eq. 23
    rho: str | None = None  # at least train_risk − min R_n (eq. 11)
    better: Better | None = None

    # Estimates, as the optimiser reported them.
    succeeded: bool = False
    normalisation_rise: str = "0"  # in the method's own objective
    quadrature_error: str = "0"  # of the risk, before or after normalising
    objective_range: str = "0"  # This and the rest concern the robust ramp's 12 starts.
    first_start_at_one: bool = False
    random_starts_at_one: int = 0

    @property
    def closed(self) -> bool:
        """Whether its gap to the least training risk is certainly at most CLOSED."""
        return self.rho is not None and bool(rational(self.rho) <= rational(CLOSED))


class Figure(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A figure of the paper beside our estimates. There are several if it speaks of several settings."""

    printed: str
    ours: tuple[str, ...]
    standard_error: tuple[str, ...] = ()


class Experiment(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The design of a run of the experiments, and what it found beside its fits."""

    repetitions: int
    cases: tuple[Case, ...]
    control: tuple[Fit, ...] = ()  # the fits of the zero-tail control, which are not among `fits`
    uncompared: dict[str, Figure] = {}  # by id: figures that this run cannot compare with the paper's


def middle(real: Real) -> float:
    """An estimate of an enclosed number."""
    lower, upper = map(read, ends(real))
    return float((lower + upper) / 2)
