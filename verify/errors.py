"""The errors that rampcert raises on purpose, and the helpers that word them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class RampcertError(Exception):
    """Base class. The command line prints the message and exits with `status`."""

    status = 2


class InputError(RampcertError):
    """Bad input. The message names the place and the fix."""


class UndecidedError(RampcertError):
    """A value or a digit could not be settled within the precision cap."""

    status = 3


class InternalError(RampcertError):
    """The run cannot be trusted: a worker died, or two rigorous methods disagree."""

    status = 4


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` in front of the message of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def suggestion(word: str, known: Iterable[str]) -> str:
    """' Did you mean ...?' for the known word nearest to `word`, or nothing."""
    by_lower = {name.lower(): name for name in sorted(known)}
    close = get_close_matches(
        word.lower(), [name for name in by_lower if name[:1] == word[:1].lower()], n=1, cutoff=0.75
    )
    return f" Did you mean '{by_lower[close[0]]}'?" if close else ""


def excerpt(text: str) -> str:
    """Users' text, quoted and short enough for a message."""
    return repr(text if len(text) <= 80 else text[:77] + "...")
