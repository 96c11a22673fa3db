"""What a certificate holds. Every real number is a string: exact, or an enclosure rounded outward."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any

from msgspec import Struct

from verify.arithmetic.rounding import Enclosure, Real
from verify.certificate.fits import Experiment, Figure, Fit
from verify.claims.claim import Statement
from verify.claims.crosschecks import Limits, Matrices, Quadrature, Vectors
from verify.claims.evidence import Grid, Sample
from verify.claims.printed import PrintedDigits, Source
from verify.claims.probability.chance import Simulated
from verify.display import Displayed, data_frame
from verify.kernel.proof import Lemma, Proof
from verify.kernel.refutation import Exact
from verify.sharpness.model import Sharpness
from verify.tables.model import Table, Values

FORMAT = 2


class Record(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A part of a certificate. Defaults are left out of its JSON, and an unknown field is refused."""


class Verdict(StrEnum):
    """What is known of a claim."""

    PROVED = "proved"
    CONDITIONAL = "conditional"
    TESTED = "tested"
    REPRODUCED = "reproduced"
    CONSISTENT = "consistent"
    REFUTED = "refuted"
    UNDECIDED = "undecided"
    VACUOUS = "vacuous"
    UNDEFINED = "undefined"


MEANINGS = {
    Verdict.PROVED: "holds for all parameters",
    Verdict.CONDITIONAL: "proved from the outside theorems that it cites",
    Verdict.TESTED: "no counterexample on the stated points; not a proof",
    Verdict.REPRODUCED: "the simulated figure came out as printed",
    Verdict.CONSISTENT: "differs from the printed figure by round-off or sampling error",
    Verdict.REFUTED: "at an exact point the hypotheses hold and the conclusion fails, both certified",
    Verdict.UNDECIDED: "no proof and no counterexample, and something could not be decided",
    Verdict.VACUOUS: "no point, or too few to test, was found that meets the hypotheses",
    Verdict.UNDEFINED: "a formula has no value at an admissible point",
}
OPEN = frozenset({Verdict.UNDECIDED, Verdict.VACUOUS, Verdict.UNDEFINED})
ADVERSE = OPEN | {Verdict.REFUTED}  # the verdicts that fail a run


class Grids(Record, frozen=True, kw_only=True):
    """The counts of the two grids on which a claim was tested."""

    random: Grid
    adversarial: Grid


class Result(Displayed, Record, frozen=True, kw_only=True):
    """The verdict on one claim, table or figure, with its evidence."""

    id: str
    verdict: Verdict
    title: str = ""
    section: str = ""
    setting: str = ""
    note: str = ""  # how the words of the claim became a formula
    cited: str = ""  # its source, if proofs take it on trust
    statement: Statement | None = None
    reason: str = ""  # why the verdict is not a better one
    admissible: dict[str, str] | None = None  # a point that certainly meets the hypotheses
    proof: Proof | None = None  # complete, or with the step that failed; its lemmas are in the certificate's table
    rests_on: dict[str, str] = {}  # the outside theorems and cited claims that its proof trusts, with their sources
    false_citations: dict[str, dict[str, str]] = {}  # of those claims, each that fails or has no value, at which point
    formula: str = ""  # of a printed number,
    printed: PrintedDigits | None = None  # its digits,
    value: Real | None = None  # and its value
    source: Source | None = None  # of a number in a manuscript
    grids: Grids | None = None
    limits: Limits | None = None
    quadrature: Quadrature | None = None
    vectors: Vectors | None = None
    matrices: Matrices | None = None
    simulation: Simulated | None = None
    counterexample: Sample | None = None
    undefined_at: dict[str, str] | None = None
    undecided_at: dict[str, str] | None = None
    factor: Enclosure | None = None  # from `sharp`: the largest t with left ≥ t·right in the statement
    sharpness: Sharpness | None = None
    table: Table | None = None  # from `table`: proved if every entry is settled
    figure: Figure | None = None  # a simulated figure of Section 6
    on_fits: Grid | None = None  # the statement at the fitted predictors of Section 6


class Inputs(Record, frozen=True, kw_only=True):
    """What the results depend on. --jobs is not among them."""

    files: tuple[str, ...] = ()  # apart from the paper's own
    only: tuple[str, ...] = ()
    set: dict[str, str] = {}
    seed: int | None = None
    points: int | None = None
    digits: int | None = None


class Run(Record, frozen=True, kw_only=True):
    """The circumstances, on which no result depends."""

    finished: str
    seconds: str
    versions: dict[str, str]
    migrated_from: int | None = None  # the format in which an earlier release wrote the certificate


class PaperFile(Record, frozen=True, kw_only=True):
    """One of a paper's TOML files, named without its folder."""

    name: str
    text: str


class PaperRecord(Record, frozen=True, kw_only=True):
    """The paper whose names the results use."""

    title: str
    authors: tuple[str, ...] = ()
    url: str = ""
    files: tuple[PaperFile, ...] = ()  # all its TOML, unless it is the bundled paper


class Certificate(Displayed, Record, frozen=True, kw_only=True):
    """The record of one run, with all that `recheck` needs to confirm it."""

    format: int
    command: str
    paper: PaperRecord | None = None  # None in format 1, which knew only the bundled paper
    inputs: Inputs
    run: Run
    results: tuple[Result, ...]
    lemmas: dict[str, Lemma] = {}  # all that the proofs use, directly or not
    exact: dict[str, Exact] = {}  # the exact certificates of the proofs' steps, by `Obligation.key`
    constants: Values | None = None  # from a full audit of the paper: all its constants, at their defaults
    unstated: tuple[str, ...] = ()  # conventions that the paper relies on without saying so
    experiment: Experiment | None = None
    fits: tuple[Fit, ...] = ()

    def to_pandas(self, id: str | None = None) -> Any:
        """A DataFrame with a row for each result; from `table`, the table, which `id` picks if there are several."""
        return data_frame(self, id)


def exit_status(results: Iterable[Result]) -> int:
    """The status of a command with these results: 1 if one is refuted, or else 3 if one is open, or else 0."""
    verdicts = {result.verdict for result in results}
    return 1 if Verdict.REFUTED in verdicts else 3 if verdicts & OPEN else 0
