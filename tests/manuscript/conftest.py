from pathlib import Path

import pytest


@pytest.fixture
def tex(tmp_path, monkeypatch):
    """Write a file in a fresh working directory, and return its name."""
    monkeypatch.chdir(tmp_path)

    def write(content, name="paper.tex"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write
