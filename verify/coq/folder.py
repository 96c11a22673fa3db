"""Writing a project into a user's folder, where only an earlier export is replaced."""

import re
from pathlib import Path

from verify.certificate.writing import FileKind, require_writable, write
from verify.coq.project import MARK, Project
from verify.errors import InputError

EXPORTED = FileKind("Coq file", lambda file: MARK.encode() in file.readline(200))


def require_free(folder: Path) -> None:
    """Raise InputError unless the folder is new, empty, or an earlier export."""
    require_writable(folder / "Makefile", EXPORTED)
    if not (folder / "Makefile").exists() and any(folder.glob("[!.]*")):
        raise InputError(f"{folder} is not empty, and is not an earlier export; name a new folder")


def write_project(project: Project, folder: Path) -> None:
    """Write the project, and remove an earlier export's other proofs and all that Coq compiled of it.

    If any file that rampcert did not write is in the way, this raises InputError and writes nothing.
    """
    for name in project.files:
        require_writable(folder / name, EXPORTED)
    earlier = [path for path in folder.glob("*.v") if path.is_file() and _is_ours(path)]
    for name, text in sorted(project.files.items(), key=lambda file: file[0] != "Makefile"):
        write(folder / name, EXPORTED, text.encode(errors="replace"))
    for path in earlier:
        path.with_suffix(".vo").unlink(missing_ok=True)
        if path.name not in project.files and re.fullmatch(r"Proofs\d+", path.stem):
            path.unlink()


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return EXPORTED.recognises(file)
