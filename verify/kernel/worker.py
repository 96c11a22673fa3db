"""A solver in a process of its own. It reads lines 'METHOD EFFORT PROBLEM', and answers `sat`, `unsat` or `unknown`.

Effort is counted in the solver's own steps, so an answer does not depend on the machine's load. A solver can ignore its
limit; child.py then ends the process.
"""

import os
import signal
import sys
from collections.abc import Callable

STEPS = 10_000  # for each unit of effort
Z3_METHODS = ("smt", "qfnra-nlsat")
CVC5_METHODS = ({"nl-ext-tplanes": "true", "nl-cov": "false"}, {"nl-cov": "true", "nl-ext": "light"})


def ask_z3(problem: str, method: int, effort: int) -> str:
    """z3's answer to an SMT-LIB problem, by one of Z3_METHODS. The next number asks for `z3_core`."""
    import z3

    if method == len(Z3_METHODS):
        return z3_core(problem, effort)
    solver = z3.Tactic(Z3_METHODS[method], z3.Context()).solver()
    solver.set(rlimit=effort * STEPS, ctrl_c=False)
    solver.from_string(problem)
    return str(solver.check())


def z3_core(problem: str, effort: int) -> str:
    """The answer, and after `unsat` the positions of some assertions that suffice. Only the search asks for this."""
    import z3

    context = z3.Context()
    assertions = z3.parse_smt2_string(problem, ctx=context)
    marks = [z3.Bool(str(position), context) for position in range(len(assertions))]
    solver = z3.SimpleSolver(context)
    solver.set("arith.nl.nra", False, rlimit=effort * STEPS, ctrl_c=False)
    for assertion, mark in zip(assertions, marks, strict=True):
        solver.assert_and_track(assertion, mark)
    if (answer := str(solver.check())) == "unsat":
        return " ".join([answer, *(mark.decl().name() for mark in solver.unsat_core())])
    answer = ask_z3(problem, 1, effort) if answer == "unknown" else answer
    return " ".join([answer, *map(str, range(len(marks)))]) if answer == "unsat" else answer


def ask_cvc5(problem: str, method: int, effort: int) -> str:
    """cvc5's answer to an SMT-LIB problem, by one of CVC5_METHODS."""
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    for option, value in {"rlimit-per": str(effort * STEPS), **CVC5_METHODS[method]}.items():
        solver.setOption(option, value)
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic QF_NRA){problem}", "problem")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    answer = solver.checkSat()
    return "unsat" if answer.isUnsat() else "sat" if answer.isSat() else "unknown"


def serve(answer: Callable[[str], str]) -> None:
    """Answer each line of the input, as child.py expects."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    print(os.getpid(), flush=True)
    for line in sys.stdin:
        print("=", answer(line), flush=True)


def solve(solver: str) -> None:
    """Serve the answers of "z3" or "cvc5" until the input ends."""
    ask = {"z3": ask_z3, "cvc5": ask_cvc5}[solver]

    def answer(line: str) -> str:
        method, effort, problem = line.split(" ", 2)
        return ask(problem, int(method), int(effort))

    ask("", 0, 1)  # a solver that is not installed fails here
    serve(answer)


def guard(pid: str) -> None:
    """End the solver when the parent ends, however that happens: only then is this input closed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdin.read()
    os.kill(int(pid), signal.SIGTERM)


if __name__ == "__main__":
    if sys.argv[1] == "guard":
        guard(sys.argv[2])
    else:
        solve(sys.argv[1])
