"""The files of a Coq project: the library, the statements, the proofs, and a Makefile that checks them all."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from verify.claims.paper import Paper
from verify.coq.contents import Contents, Theorem
from verify.coq.items import Item, small_name
from verify.coq.statements.modules import UNPROVED
from verify.coq.syntax import comment
from verify.coq.terms import SmallLemma

FOLDER = Path(__file__).parent
MARK = "Written by rampcert."  # in the first line of each file
_STAMP = f"{MARK} Another export replaces this file."
FILE_SIZE = 400_000  # characters. Each file costs a second to start, and two files can be checked at once
DEFINITIONS = "definitions.v"  # among a paper's Coq files, that which opens the statements
_HOW_TO_READ = """\
(* The statements for Theorems.v. They use only Coq's real numbers and the few definitions in Functions.v.
   A module's `point` gives each of its variables a value, and its definitions are read at the point `here`.
   Where a formula is taken at other values, a `let` sets them and repeats the definitions that depend on them. *)"""
_REQUIRE = re.compile(r"^From Rampcert Require (?:Import |Export )?(.*)\.$", re.MULTILINE)


@dataclass(frozen=True)
class Project:
    """The text of each file, by its name."""

    files: Mapping[str, str]
    places: Mapping[str, Sequence[tuple[int, str]]]  # in each file of proofs, the first line of each item


def project(contents: Contents, paper: Paper, theorems: Sequence[Theorem], left_out: Mapping[str, str]) -> Project:
    """The project that proves these theorems. It warns a reader of the results in `left_out`."""
    definitions, own = _paper_files(contents, paper)
    subject = f"{', '.join(contents.additions)}, on top of: " if contents.additions else ""
    title = f"{comment(subject + paper.heading.title)}\n{_HOW_TO_READ}"
    lost = {name for id in left_out for name in contents.entries.get(id, ())}
    claims, citations = contents.claims.marking(lost), contents.citations.marking(lost)
    files = {
        **_texts(FOLDER / "library"),
        **own,
        "Statements.v": "\n\n".join(
            filter(None, [f"{title}\n{_require('Import', 'Functions')}", definitions.strip(), claims])
        ),
        "Points.v": _stating(
            "That the hypotheses of a claim can hold together. Those proved are the examples in Theorems.v.",
            contents.claims.points,
        ),
        "Citations.v": _stating("What each conditional claim must show for the outside theorems to apply.", citations),
    }
    places, homes = {}, dict[str, str]()
    library = ["Library", *(name.removesuffix(".v") for name in own), "Statements"]
    for number, items in _packed(contents.items, {theorem.item for theorem in theorems}):
        home = f"Proofs{number}"
        imports = [*library, *sorted({homes[need] for item in items for need in item.needs if need in homes})]
        files[f"{home}.v"], places[f"{home}.v"] = _proofs(items, imports)
        homes |= dict.fromkeys((item.name for item in items), home)
    files["Theorems.v"] = _theorems(theorems, sorted({homes[theorem.item] for theorem in theorems}), left_out)
    everything = ", ".join(["I", *(f"Theorems.{theorem.name}" for theorem in theorems)])
    files["Assumptions.v"] = f"{_require('', 'Theorems')}\nDefinition all := ({everything}).\nPrint Assumptions all.\n"
    files = {name: f"(* {_STAMP} *)\n{text}" for name, text in files.items()}
    files["Makefile"] = f"# {_STAMP}\n" + (FOLDER / "Makefile.in").read_text(encoding="utf-8") + _dependencies(files)
    files["_CoqProject"] = f"# {_STAMP}\n-Q . Rampcert\n"
    return Project(files, places)


def _paper_files(contents: Contents, paper: Paper) -> tuple[str, dict[str, str]]:
    """The definitions of the paper's own functions, and the files of their lemmas; nothing if none is used."""
    files = _texts(paper.root.code.coq) if paper.root.code else {}
    definitions = files.pop(DEFINITIONS, "")
    return (definitions, files) if _mentions(contents, re.findall(r"Definition (\w+)", definitions)) else ("", {})


def _mentions(contents: Contents, functions: Collection[str]) -> bool:
    """Whether a statement uses one of the functions, or only a proof. There a variable has a prime."""
    texts = (text for item in contents.items.values() for text in (item.text, *(one.statement for one in item.lemmas)))
    words = (word for text in texts for word in re.findall(r"[\w.']+", text))
    return not {*functions}.isdisjoint(chain(contents.claims.functions, contents.citations.functions, words))


def _texts(folder: Path) -> dict[str, str]:
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.v"))}


def _require(how: str, *names: str) -> str:
    return " ".join(filter(None, ["From Rampcert Require", how, *names])) + "."


def _stating(title: str, text: str) -> str:
    return f"{comment(title)}\n{_require('Import', 'Functions', 'Statements')}\n\n{text}"


def _packed(items: Mapping[str, Item], wanted: Collection[str]) -> Iterator[tuple[int, list[Item]]]:
    """The wanted items and all that they need, in numbered files, each after those that it needs.

    Items that load Interval or may be refused share files of their own. A file is the same whichever items of other
    files are wanted, so that leaving one out makes Coq check little again.
    """
    reached = set(wanted)
    for item in reversed([*items.values()]):
        reached.update(item.needs if item.name in reached else ())
    files: list[list[Item]] = []
    homes, sizes, latest = dict[str, int](), list[int](), dict[bool, int]()
    doubtful: set[str] = set()  # the items that Coq may refuse
    for item in items.values():
        if any(lemma.may_fail for lemma in item.lemmas) or doubtful.intersection(item.needs):
            doubtful.add(item.name)
        is_slow = item.name in doubtful or any(lemma.uses_interval for lemma in item.lemmas)
        home = max([latest.get(is_slow, len(files)), *(homes[need] for need in item.needs)])
        if home == len(files) or sizes[home] > FILE_SIZE:
            home = latest[is_slow] = len(files)
            files.append([])
            sizes.append(0)
        homes[item.name] = home
        files[home].append(item)
        sizes[home] += len(item.text) + sum(_weight(lemma) for lemma in item.lemmas)
    for number, file in enumerate(files, 1):
        if kept := [item for item in file if item.name in reached]:
            yield number, kept


def _weight(lemma: SmallLemma) -> int:
    """As many characters of a term as take Coq about as long."""
    return FILE_SIZE // 4 if lemma.may_fail else FILE_SIZE // 50 if lemma.uses_interval else len(lemma.statement)


def _proofs(items: Sequence[Item], imports: Sequence[str]) -> tuple[str, list[tuple[int, str]]]:
    """A file of proofs, and the first line of each of its items."""
    uses_interval = any(lemma.uses_interval for item in items for lemma in item.lemmas)
    lines = ["(* Proofs, which nobody need read: Coq checks them against the statements. *)"]
    lines += [_require("", "Points", "Citations"), _require("Import", *["Enclosures"] * uses_interval, *imports)]
    places, written = [], set()
    for item in items:
        places.append((len(lines) + 2, item.name))  # counting from 1, after the mark
        for lemma in item.lemmas:
            if lemma not in written:
                written.add(lemma)
                lines += f"Lemma {small_name(lemma)} {lemma.statement}.\nProof. {lemma.tactic}. Qed.".split("\n")
        lines += item.text.split("\n")
    return "\n".join(lines), places


def _theorems(theorems: Sequence[Theorem], files: Sequence[str], left_out: Mapping[str, str]) -> str:
    lines = ["(* One theorem for each result. An example shows that its hypotheses can hold. *)"]
    lines += [comment(f"{UNPROVED} {id}: {reason}") for id, reason in left_out.items()]
    lines += [_require("", "Statements", "Points", "Citations"), *[_require("Import", *files)] * bool(files), ""]
    for theorem in theorems:
        kind = "Example" if theorem.is_point else "Theorem"
        lines.append(f"{kind} {theorem.name} : {theorem.path}. Proof. exact {theorem.item}. Qed.")
    return "\n".join(lines) + "\n"


def _dependencies(files: Mapping[str, str]) -> str:
    """The Makefile's rules for which files each needs."""
    needs = {name: " ".join(_REQUIRE.findall(text)).split() for name, text in files.items()}
    return "".join(f"{name}o: {' '.join(f'{word}.vo' for word in words)}\n" for name, words in needs.items() if words)
