"""What a recheck has to say."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from verify.certificate.changes import Finding
from verify.certificate.export import Export
from verify.display import Displayed
from verify.enclosures.balls import Undefined, Unsettled
from verify.errors import InputError, UndecidedError


class Kind(Enum):
    FAULT = auto()
    NOTICE = auto()
    UNCONFIRMED = auto()
    CONFIRMED = auto()


FAULT, NOTICE, UNCONFIRMED, CONFIRMED = Kind
Remarks = Iterator[tuple[Kind, str]]
Placed = tuple[Kind, Finding]


@dataclass(frozen=True, repr=False)
class Recheck(Displayed):
    faults: tuple[Finding, ...]  # any one rejects the certificate
    notices: tuple[Finding, ...]  # where it is not about what a reader might suppose, such as the paper's statement
    unconfirmed: tuple[Finding, ...]
    confirmed: tuple[Finding, ...]
    coq: Export | None = None  # if Coq was asked: its theorems are those that Coq has confirmed

    @classmethod
    def of(cls, remarks: Iterable[Placed]) -> "Recheck":
        distinct = dict.fromkeys(remarks)
        faults, notices, unconfirmed, confirmed = (tuple(f for said, f in distinct if said is kind) for kind in Kind)
        return cls(faults, notices, unconfirmed, confirmed)

    @property
    def ok(self) -> bool:
        return not self.faults


def guarded(field: str, remarks: Remarks) -> Remarks:
    """The remarks, ending in a fault if the content of `field` is such that it cannot be checked."""
    try:
        yield from remarks
    except (InputError, UndecidedError, Undefined) as error:
        yield FAULT, f"{field}: {error}"
    except (Unsettled, ArithmeticError, LookupError, ValueError, RecursionError) as error:
        yield FAULT, f"{field}: the content is malformed or out of range ({type(error).__name__})"


def has_fault(remarks: Iterable[tuple[Kind, str]]) -> bool:
    return any(kind is FAULT for kind, _ in remarks)


def placed(place: str, remarks: Remarks) -> list[Placed]:
    return [(kind, Finding(place, message)) for kind, message in remarks]


def outcome(faults: Iterable[str], otherwise: str) -> Remarks:
    """The faults; or, if there is none, that `otherwise` is confirmed."""
    found = [(FAULT, fault) for fault in faults]
    yield from found or [(CONFIRMED, otherwise)]
