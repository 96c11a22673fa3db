"""The remarks of a recheck, of four kinds, and the result that they make up."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from verify.certificate.changes import Finding
from verify.certificate.coq_result import Export
from verify.display import Displayed
from verify.enclosures.balls import Undefined, Unsettled
from verify.errors import InputError, UndecidedError


class Kind(Enum):
    """The list of a `Recheck` that a remark goes to."""

    FAULT = auto()
    NOTICE = auto()
    UNCONFIRMED = auto()
    CONFIRMED = auto()


FAULT, NOTICE, UNCONFIRMED, CONFIRMED = Kind
Remarks = Iterator[tuple[Kind, str]]
Placed = tuple[Kind, Finding]

# What the content of an edited certificate can raise. The first kinds have a message for the reader.
_EXPLAINED = (InputError, UndecidedError, Undefined)
UNCHECKABLE = (*_EXPLAINED, Unsettled, ArithmeticError, LookupError, ValueError, RecursionError)


@dataclass(frozen=True, repr=False)
class Recheck(Displayed):
    """What a recheck found: what it confirmed, what it could not, what a reader should note, and what is wrong."""

    faults: tuple[Finding, ...]  # any one rejects the certificate
    notices: tuple[Finding, ...]  # where it is not about what a reader might suppose, such as the paper's statement
    unconfirmed: tuple[Finding, ...]
    confirmed: tuple[Finding, ...]
    coq: Export | None = None  # if Coq was asked: its theorems are those that Coq has confirmed

    @classmethod
    def of(cls, remarks: Iterable[Placed]) -> "Recheck":
        """The remarks, sorted by kind, without repeats."""
        distinct = dict.fromkeys(remarks)
        faults, notices, unconfirmed, confirmed = (tuple(f for said, f in distinct if said is kind) for kind in Kind)
        return cls(faults, notices, unconfirmed, confirmed)

    @property
    def ok(self) -> bool:
        """Whether the certificate is accepted, which it is if there is no fault."""
        return not self.faults


def guarded(field: str, remarks: Remarks) -> Remarks:
    """The remarks, ending in a fault if the content of `field` is such that it cannot be checked."""
    try:
        yield from remarks
    except _EXPLAINED as error:
        yield FAULT, f"{field}: {error}"
    except UNCHECKABLE as error:
        yield FAULT, f"{field}: the content is malformed or out of range ({type(error).__name__})"


def has_fault(remarks: Iterable[tuple[Kind, str]]) -> bool:
    """Whether one of the remarks is a fault."""
    return any(kind is FAULT for kind, _ in remarks)


def placed(place: str, remarks: Remarks) -> list[Placed]:
    """The remarks, each with the place that it is about, such as a result's id."""
    return [(kind, Finding(place, message)) for kind, message in remarks]


def outcome(faults: Iterable[str], otherwise: str) -> Remarks:
    """The faults; or, if there is none, that `otherwise` is confirmed."""
    found = [(FAULT, fault) for fault in faults]
    yield from found or [(CONFIRMED, otherwise)]
