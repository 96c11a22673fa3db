"""What became of an audit's results in Coq."""

from collections.abc import Mapping
from dataclasses import dataclass

from verify.display import Displayed


@dataclass(frozen=True, repr=False)
class Export(Displayed):
    """Which proved and conditional results became theorems in Coq, and why the others did not, by their ids."""

    theorems: Mapping[str, str]  # their names in Coq
    left_out: Mapping[str, str]  # why there is no theorem
    without_point: Mapping[str, str]  # why a theorem has no point at which its hypotheses hold
    conditional: frozenset[str]  # those whose theorems have what they cite as hypotheses
    untried: bool = False  # Coq may refuse some steps, and is not installed here to tell which
