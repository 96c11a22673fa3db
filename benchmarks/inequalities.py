"""The published and textbook inequalities, through rampcert's prover, cvc5, z3 and, if it is installed, CoqInterval.

Each tool gets a fresh process and 5 s of processor time for each claim, its children included and its start-up not.
Only rampcert has to show that the formulas are defined. Arguments, if any, are the tools to run.
"""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import permutations
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import median

import cvc5
import psutil
import z3

from verify.arithmetic.binders.pieces import AS_CASES
from verify.claims.claim import Claim, Statement
from verify.claims.library import Library
from verify.formula.constants import folded
from verify.formula.domain import instance, is_whole
from verify.formula.parser import parse
from verify.formula.tree import COMPARISONS, ZERO, Node, conjuncts, fold, name, node, rewrite, substitute, walk
from verify.functions import FUNCTIONS
from verify.jobs.inputs import load
from verify.kernel.solvers import solver
from verify.prover.prover import prove
from verify.prover.standard import standard_claims

SECONDS = 5
FOLDER = Path(__file__).parents[1] / "tests" / "data" / "inequalities"
FILES = ("published.toml", "learning-theory.toml")

Attempt = Callable[[], bool]


class UnsupportedError(Exception):
    """The claim cannot be put to this tool."""


def formulas(statement: Statement, native: set[str]) -> list[Node]:
    """The hypotheses and then the conclusion, with closed forms for the functions that a tool lacks."""

    def plain(part: Node) -> Node:
        if part.op == "where":
            return part.args[0]
        if part.op in FUNCTIONS and part.op not in native and FUNCTIONS[part.op].closed_form:
            return rewrite(instance(FUNCTIONS[part.op].closed_form, part), plain)
        return part.args[0] ** folded(part.args[1]) if part.op == "^" else part

    return [rewrite(statement.scope().condition(source), plain) for source in (*statement.hypotheses, statement.show)]


# SMT solvers. A function that they lack is a new variable f, with what is known of it at the arguments x and y.

SMT = {"neg": "-", "==": "=", "!=": "distinct", "implies": "=>", "iff": "=", "if": "ite"}
SMT |= {op: op for op in ("+", "-", "*", "/", "<", "<=", ">=", ">", "and", "or", "not")}
TRANSCENDENTAL = {"exp": "exp", "sin": "sin", "cos": "cos", "tan": "tan", "atan": "arctan", "pi": "real.pi"}
KNOWN = {
    "sqrt": "implies(x >= 0, f >= 0 and f^2 == x)",
    "log": "implies(x > 0, exp(f) == x)",
    "^": "implies(x > 0, f == exp(y*log(x))) and implies(x == 0 and y > 0, f == 0)",
    "lambertw": "implies(x >= -exp(-1), f >= -1 and f*exp(f) == x)",
    "Phi": "0 < f < 1 and iff(x < 0, f < 1/2) and iff(x > 0, f > 1/2)",
    "Gamma": "implies(x > 0, f > 0)",
}
INCREASING = ("Phi", "log")


def smt(statement: Statement, operators: dict[str, str]) -> str:
    """A problem that has no solution if the claim holds. An integer is taken as a real number."""
    unknowns: dict[Node, Node] = {}
    facts: list[Node] = []

    def stated(template: str, call: Node, f: Node = ZERO) -> Node:
        return rewrite(substitute(parse(template), dict(zip("xy", call.args, strict=False), f=f)), named)

    def named(part: Node) -> Node:
        if part.op in AS_CASES:
            return stated(AS_CASES[part.op], part)
        if part.op not in KNOWN or (part.op == "^" and is_whole(part.args[1])):
            return part
        if part not in unknowns:
            unknowns[part], known = name(f"f.{len(unknowns)}"), KNOWN[part.op]
            if part.op == "^" and part.args[1].op == "number":
                p, q = part.args[1].label.p, part.args[1].label.q
                root = f"f^{q} == x^{p}" if p > 0 else f"f^{q}*x^{-p} == 1"
                domain = "x != 0" if q == 1 else "x >= 0" if p > 0 else "x > 0"
                known = f"implies({domain}, {root})" + " and f >= 0" * (q > 1)
            facts.append(stated(known, part, unknowns[part]))
        return unknowns[part]

    def spelt(part: Node, args: list[str]) -> str:
        match part.op:
            case "name":
                return f"|v.{part.label}|"
            case "number":
                size = f"(/ {abs(part.label.p)}.0 {part.label.q}.0)"
                return f"(- {size})" if part.label < 0 else size
            case "^":
                return f"(* 1.0 1.0 {' '.join([args[0]] * int(part.args[1].label.p))})"
        if part.op not in operators:
            raise UnsupportedError
        return f"({operators[part.op]} {' '.join(args)})" if args else operators[part.op]

    *given, show = (rewrite(formula, named) for formula in formulas(statement, {*operators, *AS_CASES, *KNOWN}))
    for first, second in permutations(unknowns, 2):
        if first.op == second.op and first.op in INCREASING:
            facts.append(
                node("iff", node("<", *first.args, *second.args), node("<", unknowns[first], unknowns[second]))
            )
    if "exp" not in operators and any(call.op in ("Phi", "Gamma") for call in unknowns):
        raise UnsupportedError
    assertions = [*given, *facts, node("not", show)]
    words = sorted(frozenset().union(*(formula.names for formula in assertions)))
    logic = "QF_NRAT" if any(part.op in TRANSCENDENTAL for part in walk(*assertions)) else "QF_NRA"
    declared = "".join(f"(declare-const |v.{word}| Real)" for word in words)
    return f"(set-logic {logic}){declared}" + "".join(f"(assert {fold(formula, spelt)})" for formula in assertions)


def by_cvc5(claim: Claim, library: Library) -> Attempt:
    """Prepare the claim for cvc5, with its transcendental functions."""
    problem = smt(claim.statement, SMT | TRANSCENDENTAL)

    def attempt() -> bool:
        engine = cvc5.Solver(cvc5.TermManager())
        engine.setOption("nl-ext-tplanes", "true")
        parser = cvc5.InputParser(engine)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, problem, claim.id)
        while not (command := parser.nextCommand()).isNull():
            command.invoke(engine, parser.getSymbolManager())
        return bool(engine.checkSat().isUnsat())

    return attempt


def by_z3(claim: Claim, library: Library) -> Attempt:
    """Prepare the claim for z3, in nonlinear real arithmetic."""
    problem, engine = smt(claim.statement, SMT), z3.SolverFor("QF_NRA")

    def attempt() -> bool:
        engine.from_string(problem)
        return bool(engine.check() == z3.unsat)

    return attempt


# CoqInterval.

COQ = {"neg": "Ropp", "abs": "Rabs", "log": "ln", "pi": "PI", "+": "Rplus", "-": "Rminus", "*": "Rmult", "/": "Rdiv"}
COQ |= {"<": "Rlt", "<=": "Rle", "^": "Rpower"} | {op: op for op in ("sqrt", "exp", "sin", "cos", "tan", "atan")}
PREAMBLE = "From Coq Require Import Reals.\nFrom Interval Require Import Tactic.\nOpen Scope R_scope.\n"


def in_coq(part: Node, args: list[str]) -> str:
    """One operation in Coq's syntax, from the text of its arguments."""
    match part.op:
        case "name":
            return f"v_{part.label}"
        case "number":
            return f"({part.label})"
        case "^" if is_whole(part.args[1]):
            return f"({args[0]} ^ {part.args[1].label})"
    if part.op not in COQ:
        raise UnsupportedError
    return f"({' '.join([COQ[part.op], *args])})"


def ascending(condition: Node) -> Node:
    """The comparison turned so that its lesser side comes first."""
    return node(condition.op.replace(">", "<"), *reversed(condition.args)) if ">" in condition.op else condition


def coq_hypotheses(given: list[Node]) -> Iterator[str]:
    """The hypotheses that the tactic can use, in Coq's syntax."""
    for part in (ascending(part) for hypothesis in given for part in conjuncts(hypothesis)):
        with suppress(UnsupportedError):
            yield fold(node("<=", *part.args) if part.op == "<" else part, in_coq)


def coq_goal(part: Node) -> str:
    """A comparison in Coq's syntax, with a constant on one side."""
    if part.op not in COMPARISONS:
        raise UnsupportedError
    left, right = (part := ascending(part)).args
    return fold(node(part.op, ZERO, right - left) if left.names and right.names else part, in_coq)


def coqc(source: str) -> bool:
    """Whether Coq accepts the source."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "Claim.v")).write_text(PREAMBLE + source, encoding="utf-8")
        run = subprocess.run(["coqc", path.name], cwd=folder, capture_output=True, text=True)
    if run.returncode and "No applicable tactic" not in run.stderr:
        print(f"coqc did not run the tactics to their end on {source}{run.stderr}", file=sys.stderr)
    return not run.returncode


def by_coq(claim: Claim, library: Library) -> Attempt:
    """Prepare the claim for CoqInterval, which tries several settings in turn."""
    *given, show = formulas(claim.statement, {*COQ})
    words = [f"v_{word}" for word in claim.statement.variables]
    cuts = ", ".join(f"i_bisect {word}" for word in words)
    hints = [f"{cuts}, i_autodiff {words[0]}, i_depth 20", f"{cuts}, i_taylor {words[0]}, i_depth 20"]
    hints += [f"{cuts}, i_autodiff {words[0]}, i_depth 80"]
    hints += [f"{cuts}, i_depth 100, i_prec 53", f"{cuts}, i_taylor {words[0]}, i_depth 30, i_prec 80"]
    tactics = " | ".join(["interval", *(f"interval with ({hint})" for hint in hints)])
    goal = " -> ".join([*coq_hypotheses(given), " /\\ ".join(map(coq_goal, conjuncts(show)))])
    proof = f"intros. repeat apply conj. all: first [{tactics}]."
    return partial(coqc, f"Goal forall {' '.join(words)} : R, {goal}.\n{proof} Qed.\n")


def by_rampcert(claim: Claim, library: Library) -> Attempt:
    """Prepare the claim for our prover, with z3 started and the standard inequalities read."""
    standard_claims()
    solver("z3").service.ask("0 1 (assert true)")
    return lambda: prove(claim, library).failure is None


TOOLS = {"rampcert": by_rampcert, "cvc5": by_cvc5, "z3": by_z3, "CoqInterval": by_coq}


def processor_time(process: psutil.Process) -> float:
    """The seconds that a process and all its children have used."""
    total = 0.0
    for member in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(member.cpu_times()[:4])
    return total


def work(prepare: Callable[[], Attempt], pipe: Connection) -> None:
    """Send the processor time at the start, or None if there is nothing to try; and then the outcome."""
    try:
        attempt = prepare()
    except UnsupportedError:
        pipe.send(None)
    else:
        pipe.send(processor_time(psutil.Process()))
        pipe.send(attempt())
    pipe.recv()  # stay, to be measured


def timed(prepare: Callable[[], Attempt], limit: float) -> tuple[bool, float] | None:
    """Whether the attempt succeeds within the limit, and its processor time. None if it is unsupported."""
    context = get_context("fork")
    near, far = context.Pipe()
    (child := context.Process(target=work, args=(prepare, far))).start()
    far.close()
    process = psutil.Process(child.pid)
    try:
        if (start := near.recv()) is None:
            return None
        while not near.poll(0.1) and processor_time(process) - start <= limit:
            pass
        seconds = processor_time(process) - start
        return seconds <= limit and near.poll() and near.recv(), seconds
    finally:
        for member in (*process.children(recursive=True), process):
            with suppress(psutil.NoSuchProcess):
                member.kill()
        child.join()


@cache
def start_up(tool: str) -> float:
    """What Coq takes to load its libraries. The others are loaded before the clock starts."""
    if tool != "CoqInterval":
        return 0
    runs = [timed(lambda: partial(coqc, ""), 60) for _ in range(5)]
    if not all(run and run[0] for run in runs):
        sys.exit("coqc cannot load the Interval library")
    return min(run[1] for run in runs if run)


def main(tools: list[str]) -> None:
    """Print, for each tool, how many claims it can state and how many it proves."""
    libraries = [load([FOLDER / file]) for file in FILES]
    claims = [(claim, library) for library in libraries for claim in library.claims.values()]
    single = {claim.id for claim, _ in claims if len(claim.statement.variables) == 1}
    headings = f"proved of {len(claims)}", f"of {len(single)} in one variable"
    print(f"{'can state':>22}{headings[0]:>15}{headings[1]:>24}  median CPU")
    proved: dict[str, set[str]] = {}
    for tool in tools:
        free = start_up(tool)
        runs = {claim.id: timed(partial(TOOLS[tool], claim, library), SECONDS + free) for claim, library in claims}
        times = {id: max(run[1] - free, 0) for id, run in runs.items() if run and run[0]}
        proved[tool], stated = {*times}, sum(run is not None for run in runs.values())
        typical = median(times.values() or [0])
        print(f"{tool:<12}{stated:>10}{len(times):>15}{len(single & {*times}):>24}{typical:>10.2f} s", flush=True)
    if peers := set[str]().union(*(ids for tool, ids in proved.items() if tool != "rampcert")):
        print(f"{'any peer':<22}{len(peers):>15}{len(single & peers):>24}")
        if "rampcert" in proved:
            print("Proved only by a peer:", ", ".join(sorted(peers - proved["rampcert"])) or "none")


if __name__ == "__main__":
    main(sys.argv[1:] or [tool for tool in TOOLS if tool != "CoqInterval" or shutil.which("coqc")])
