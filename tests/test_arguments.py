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


PATH_ARGUMENTS = {
    "files": lambda path, _: verify.audit(path),
    "a list of files": lambda path, _: verify.audit([PurePath(path)]),
    "a manuscript": lambda path, _: verify.update(path + ".tex"),
    "paper": lambda path, _: verify.evaluate("1", paper=path),
    "folder": lambda path, _: verify.new(path),
    "rows": lambda path, _: verify.table("x", rows=path),
    "appendix": lambda path, _: verify.table(appendix=path),
    "certificate": lambda path, _: verify.recheck(path),
    "save": lambda path, certificate: verify.save(certificate, path),
    "out": lambda path, certificate: verify.report(certificate, path),
    "coq": lambda path, certificate: verify.export(certificate, coq=path),
    "trees": lambda path, _: verify.experiments(settings=[0], repetitions=1, trees=path),
}


@pytest.mark.parametrize("call", PATH_ARGUMENTS.values(), ids=PATH_ARGUMENTS)
def test_a_path_that_no_file_can_have_is_refused(call, certificate, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path, cause in (
        ("a\0b", "no file name can have"),
        ("a\ud800", "no file name can have"),
        ("x" * 5000, "too long"),
    ):
        with pytest.raises(verify.InputError, match=cause):
            call(path, certificate)
    assert not [*tmp_path.iterdir()]


def test_a_star_import_gives_the_public_names():
    names = {}
    exec("from verify import *", names)
    assert names.keys() - {"__builtins__"} == set(dir(verify)) >= {"audit", "InputError"}


def test_sharp_does_not_pass_over_a_manuscript():
    with pytest.raises(verify.InputError, match="not a manuscript"):
        verify.sharp("corollary-1", "paper.tex")
