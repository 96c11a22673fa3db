import inspect
from pathlib import PurePath

import numpy as np
import pytest

import verify

FUNCTIONS = [word for word in dir(verify) if not isinstance(getattr(verify, word), type)]
ARGUMENTS = [(word, key) for word in FUNCTIONS for key in inspect.signature(getattr(verify, word)).parameters]


@pytest.fixture(scope="module")
def certificate():
    return verify.table("1/3")


@pytest.mark.parametrize(("word", "key"), ARGUMENTS)
def test_every_argument_refuses_a_wrong_type(word, key, certificate, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    function = getattr(verify, word)
    right = dict.fromkeys(["certificate", "certificates", "old", "new"], certificate)
    parameters = inspect.signature(function).parameters.values()
    needed = {p.name: right.get(p.name, "kappa") for p in parameters if p.default is p.empty}
    needed |= {"formulas": "kappa"} if word == "table" else {}
    for wrong in object(), 1.5, b"kappa", [object()], np.array(1.5), np.ones((2, 2), complex):
        with pytest.raises(verify.InputError, match=rf"{key}\b.*(pass|give) "):
            function(**needed | {key: wrong})
    assert not [*tmp_path.iterdir()]


def test_the_message_says_what_to_pass():
    with pytest.raises(verify.InputError, match=r"^points: this str is of the wrong type; pass an int or None$"):
        verify.audit(points="10")
    with pytest.raises(verify.InputError, match=r"^files\[1\]: None is of the wrong type; pass text or a path$"):
        verify.audit(iter(["a.toml", None]))
    with pytest.raises(verify.InputError, match=r"^rerun: this str .* pass True or False$"):
        verify.recheck("a.json", rerun="no")


def test_other_libraries_paths_lists_and_flags_pass(certificate, tmp_path):
    saved = verify.save(certificate, PurePath(tmp_path, "c.json"))
    assert verify.recheck(PurePath(saved), rerun=np.False_, jobs=np.int8(1)).ok
    assert [r.id for r in verify.audit(only=np.array(["printed.kappa"])).results] == ["printed.kappa"]
