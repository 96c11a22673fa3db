import os
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

import verify
from verify.cli.main import rampcert
from verify.manuscript import rewrite

STALE = r"\rampcert{kappa}{0.0999}"


def test_each_change_is_shown_and_check_writes_nothing(tex):
    tex(f"\n{STALE}")
    for options, status, digits in (["--check"], 1, "0.0999"), ([], 0, "0.0863"):
        done = CliRunner().invoke(rampcert, ["update", "paper.tex", *options])
        assert (done.exit_code, done.stdout.splitlines()[0]) == (status, "paper.tex:2: kappa: 0.0999 -> 0.0863")
        assert digits in Path("paper.tex").read_text()
    inode = Path("paper.tex").stat().st_ino
    assert verify.update("paper.tex") == ()
    assert Path("paper.tex").stat().st_ino == inode


def test_every_other_byte_the_mode_and_a_link_are_kept(tex):
    content = b"\xef\xbb\xbfcaf\xe9 \xc3\xa9\r\n%% %s\r\\rampcert{kappa}{ %s %%\r\n}\t\\rampcert{-m}{%s}\n\xff"
    real = Path(tex(content % (STALE.encode(), b"0.0999", "−1".encode()), "store/real.tex"))
    real.chmod(0o640)
    Path("link.tex").symlink_to(real)
    changes = verify.update(tex(r"\input{link} \input{store/real}"))
    assert [(change.file, change.line, change.new) for change in changes] == [
        ("link.tex", 3, "0.0863"),
        ("link.tex", 4, "−2"),
    ]
    assert real.read_bytes() == content % (STALE.encode(), b"0.0863", "−2".encode())
    assert Path("link.tex").is_symlink() and real.stat().st_mode & 0o777 == 0o640
    assert [*Path("store").iterdir()] == [real]


@pytest.mark.parametrize(
    ("mark", "error", "message"),
    [
        ("{kappa}{0,5}", verify.InputError, "decimal comma"),
        ("{kappa}{1\udcd710^2}", verify.InputError, "not UTF-8"),
        ("{log(-m)}{1}", verify.UndecidedError, "is undefined"),
        ("[m=0]{kappa}{1}", verify.UndecidedError, "is vacuous"),
        ("{kappa}{1/2}", verify.UndecidedError, "type a decimal"),
        ("{exp(1000)}{1.0}", verify.UndecidedError, "more digits"),
    ],
)
def test_nothing_is_written_if_any_number_is_not_settled(tex, mark, error, message):
    tex(rf"\rampcert{mark}".encode(errors="surrogateescape"), "other.tex")
    tex(text := STALE + r"\input{other}")
    with pytest.raises(error, match=f"other.tex:1: .*{message}"):
        verify.update("paper.tex")
    assert Path("paper.tex").read_text() == text
    if error is verify.UndecidedError:
        assert [change.new for change in verify.update("paper.tex", only="kappa")] == ["0.0863"]


def test_a_file_that_is_edited_meanwhile_stops_every_write(tex, monkeypatch):
    tex(STALE, "other.tex")
    tex(text := STALE + r"\input{other}")
    monkeypatch.setattr(rewrite, "right_number", lambda _: tex("edited", "other.tex") and "0.0863")
    with pytest.raises(verify.InputError, match=r"other\.tex: nothing was written: the file changed"):
        verify.update("paper.tex")
    assert (Path("paper.tex").read_text(), Path("other.tex").read_text()) == (text, "edited")


@pytest.mark.parametrize(
    ("step", "state", "updated"), [("write_bytes", "nothing was written", 0), ("replace", "so far: paper.tex", 1)]
)
def test_a_disk_that_fails_at_the_second_file(tex, monkeypatch, step, state, updated):
    tex(STALE, "other.tex")
    tex(rf"\input{{other}} {STALE}")
    working = iter([getattr(Path, step)])

    def failing(*arguments):
        if once := next(working, None):
            return once(*arguments)
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, step, failing)
    with pytest.raises(verify.InputError, match=f"other.tex: No space left on device; .*{state}"):
        verify.update("paper.tex")
    assert sorted(os.listdir()) == ["other.tex", "paper.tex"]  # noqa: PTH208
    assert (Path("other.tex").read_text(), Path("paper.tex").read_text().count("0.0863")) == (STALE, updated)


def test_a_read_only_file_is_refused(tex, monkeypatch):
    Path(tex(STALE)).chmod(0o444)
    monkeypatch.setattr(os, "access", lambda path, mode: bool(Path(path).stat().st_mode & mode << 6))  # even as root
    with pytest.raises(verify.InputError, match="read-only"):
        verify.update("paper.tex")


@pytest.mark.parametrize(
    ("mark", "new"),
    [
        ("[round=up]{sqrt(2)^2/4}{0.7}", "0.5"),
        ("[round=down]{sqrt(2)^2/4}{0.7}", "0.5"),
        ("{sqrt(2)^2/8}{0.7}", "0.2"),
        ("{sqrt(2)^2 - 2}{0.7}", "0.0"),
        ("{sqrt(2)^2/3}{1/2}", "2/3"),
        ("[round=up]{1/2 + exp(-200)}{0.7}", "0.6"),
        ("{1/3 + exp(-300)}{0." + "1" * 80 + "}", "0." + "3" * 80),
    ],
)
def test_values_at_and_beside_a_change_of_digits(tex, mark, new):
    assert [change.new for change in verify.update(tex(rf"\rampcert{mark}"))] == [new]


def test_after_an_update_the_audit_passes(tex):
    rng = Random(14)
    styles = ["0.000", "1{,}760", r"1.08\times10^{-2}", r"\num{9.9e1}", r"4.0\%", "−.5", "10^{3}", "12.5e-3", "7"]
    formulas = ["kappa", "-c_b", "A_n", "-1/c_b^2", "0.9995", "-9.95", "n/8", "exp(-n/50)"]
    marks = (
        rf"\rampcert[n={rng.randrange(2, 999)}, round={rng.choice(['nearest', 'up', 'down'])}]{{{formula}}}{{{typed}}}"
        for formula in formulas
        for typed in styles
    )
    assert len(verify.update(tex(" ".join(marks)))) > 65
    assert {result.verdict for result in verify.audit("paper.tex").results} == {"proved"}
    assert verify.update("paper.tex") == ()
