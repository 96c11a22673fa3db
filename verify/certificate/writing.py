"""Every file that rampcert writes goes through here. It replaces only a file of the same kind, judged by content."""

import os
import re
import secrets
import shutil
import stat
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile

import msgspec

from verify.errors import InputError

HEAD = 4096  # bytes
_DESCRIPTORS = {Path("/dev/stdout"): 1, Path("/dev/stderr"): 2}


@dataclass(frozen=True)
class FileKind:
    """A kind of file that rampcert writes: its name in messages, and how to tell one by its content."""

    name: str
    recognises: Callable[[BinaryIO], bool]  # it may raise one of `_MALFORMED`


class _Run(msgspec.Struct):
    versions: dict[str, str]


class _Stamp(msgspec.Struct):
    """What a certificate of any format has."""

    format: int
    run: _Run


def _is_certificate(file: BinaryIO) -> bool:
    head = file.read(HEAD).removeprefix(b"\xef\xbb\xbf").lstrip()
    return head.startswith(b"{") and "rampcert" in msgspec.json.decode(head + file.read(), type=_Stamp).run.versions


def _is_report(file: BinaryIO) -> bool:
    opening = rb'\s*<!DOCTYPE html>.*<link rel="icon" href="data:,">\s*<title>rampcert report: '
    return bool(re.match(opening, file.read(HEAD), re.DOTALL))


def _is_trees(file: BinaryIO) -> bool:
    names = ZipFile(file).namelist()
    return bool(names) and all(re.fullmatch(r"(setting|control)-\d+/\d+", name) for name in names)


def _is_figure(file: BinaryIO) -> bool:
    """A PDF, an SVG or a PNG with the mark of `render.figures.saved`."""
    pdf, png = rb"%PDF-.*/Creator\s\(rampcert\)", rb"\x89PNG.{,200}tEXtSoftware\0rampcert"
    return bool(re.match(rb"|".join([pdf, png, rb"<\?xml.{,500}<title>rampcert figure</title>"]), file.read(), re.S))


def _is_fit(file: BinaryIO) -> bool:
    """By its name, which is a digest of ours, and not by its content: a damaged one is there to be done again."""
    return bool(re.fullmatch(r"[0-9a-f]{32}", Path(file.name).name))


_MALFORMED = (msgspec.DecodeError, BadZipFile, ValueError, RecursionError, NotImplementedError)

CERTIFICATE = FileKind("certificate", _is_certificate)
REPORT = FileKind("report", _is_report)
TREES = FileKind("tree file", _is_trees)
FIGURE = FileKind("figure", _is_figure)
FIT = FileKind("unfinished fit", _is_fit)


def require_writable(path: Path, kind: FileKind) -> None:
    """Raise the InputError that `write` would, and change nothing. Call it before a long run."""
    with _explained(path, kind):
        if not is_stream(path):
            folder = next(parent for parent in _replaceable(path, kind).parents if parent.exists())
            TemporaryFile(dir=folder).close()


def write(path: Path, kind: FileKind, content: bytes) -> None:
    """Write the file, so that afterwards it is complete or as it was before.

    Raises InputError if a file of another kind is in the way. A link is followed, and its target is what is judged.
    """
    with _explained(path, kind):
        if is_stream(path):
            with open(_DESCRIPTORS.get(path, path), "wb", closefd=path not in _DESCRIPTORS) as stream:
                stream.write(content)
            return
        with drafted(path, kind, content) as put_in_place:
            put_in_place()


@contextmanager
def drafted(path: Path, kind: FileKind, content: bytes) -> Iterator[Callable[[], object]]:
    """Write the content beside the file, and give the function that replaces the file with it. It may raise OSError."""
    target = _replaceable(path, kind)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".rampcert-{secrets.token_hex(8)}.part")
    try:
        draft.write_bytes(content)
        if target.exists():
            shutil.copymode(target, draft)
        yield lambda: draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def create_all(files: Mapping[Path, bytes]) -> None:
    """Write all of these new files, or none. Nothing is replaced, and no link is followed."""
    with ExitStack() as undo:
        for path, content in files.items():
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("xb") as file:
                    undo.callback(path.unlink)
                    file.write(content)
            except OSError as error:
                raise InputError(f"cannot write {path}: {error.strerror}; choose another place") from None
        undo.pop_all()


def is_stream(path: Path) -> bool:
    """Whether writing there replaces nothing: a pipe, a terminal, /dev/null, or standard output that is in use."""
    with suppress(OSError):
        status = path.stat()
        if path in _DESCRIPTORS:  # in `--certificate /dev/stdout > new.json`, it only names a new file
            return not (stat.S_ISREG(status.st_mode) and status.st_nlink and not status.st_size)
        return stat.S_ISCHR(status.st_mode) or stat.S_ISFIFO(status.st_mode)
    return False


def _replaceable(path: Path, kind: FileKind) -> Path:
    """The file behind any links, if it is absent, empty or of this kind."""
    target = Path(os.path.realpath(path))
    try:
        status = target.stat()
    except FileNotFoundError:
        return target
    if not stat.S_ISREG(status.st_mode) or (status.st_size and not _holds(target, kind)):
        subject = f"{path} is a link to {target}, which" if path.is_symlink() else path
        raise InputError(f"{subject} is not a rampcert {kind.name}, so it is not replaced; move it, or name a new file")
    if not os.access(target, os.W_OK):
        raise InputError(f"{path} is read-only, so it is not replaced; name a new file")
    return target


def _holds(path: Path, kind: FileKind) -> bool:
    with path.open("rb") as file, suppress(*_MALFORMED):
        return kind.recognises(file)
    return False


@contextmanager
def _explained(path: Path, kind: FileKind) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write the {kind.name} {path}: {error.strerror}; choose another place") from None
