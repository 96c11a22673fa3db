"""Quick audits, and editing a certificate as a person with a text editor would."""

from contextlib import contextmanager
from unittest.mock import patch

import msgspec

import verify.audits.examine  # noqa: F401 (imported first under a patch below, it would keep the stand-in for good)
from verify import Certificate

GONE = object()


def small_grids():
    """Within this context, an adversarial grid has 20 points."""
    return patch("verify.falsifier.survey.grid_sizes", lambda problem, _: (1, 20 if problem.show.names else 1))


@contextmanager
def grids_alone():
    """`small_grids`, with no falsifier and no irrational points."""
    with (
        small_grids(),
        patch("verify.falsifier.survey.falsify", lambda *_: None),
        patch("verify.audits.irrational.irrational_points", lambda *_: {}),
    ):
        yield


def as_json(certificate):
    return msgspec.json.decode(msgspec.json.encode(certificate))


def edited(certificate, changes):
    """A key of `changes` is a path such as 'results/ID/verdict'. Its value is new content, a function of the old, or
    GONE."""
    data = as_json(certificate)
    for path, new in changes.items():
        *steps, last = path.split("/") if isinstance(path, str) else path
        holder = data
        for step in steps:
            holder = holder[_key(holder, step)]
        key = _key(holder, last)
        if new is GONE:
            del holder[key]
        else:
            holder[key] = new(holder[key]) if callable(new) else new
    return msgspec.convert(data, Certificate, str_keys=True)


def _key(holder, step):
    if not isinstance(holder, list):
        return step
    return int(step) if str(step).isdigit() else [item["id"] for item in holder].index(step)


def paths(data, prefix=()):
    """The path of everything in a JSON value, with what is there."""
    items = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    for key, value in items:
        yield (*prefix, key), value
        yield from paths(value, (*prefix, key))
