"""The engine knows the paper's functions only by their records."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import verify
from verify.functions import PRIVATE

ROOT = Path(verify.__file__).parent
ENGINE = [path for path in ROOT.rglob("*.py") if path.relative_to(ROOT).parts[0] not in ("paper", "jobs", "cli")]
# As a whole text, a name of Python's or a call in a formula. A lone p is also a probability, so only its call counts.
SPELLING = re.compile(rf"^({'|'.join(PRIVATE - {'p'})})$|(?<![\w.\\])({'|'.join(PRIVATE)})\(")


def words(path):
    for part in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        yield from (word for _, word in ast.iter_fields(part) if isinstance(word, str))


def test_no_engine_file_spells_a_function_of_the_paper():
    assert {"ramp", "F", "p"} <= PRIVATE
    spelling = {path.relative_to(ROOT).as_posix() for path in ENGINE if any(map(SPELLING.search, words(path)))}
    assert not spelling


def test_the_records_are_supplied_before_the_engine_derives_its_tables():
    script = "import sys, verify; assert 'F' in verify.functions.FUNCTIONS and 'verify.formula' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)
