"""The Python functions in a host with odd settings give the same results, and leave those settings as they were."""

import json
import os
import pickle
import subprocess
import sys

import pytest

import verify

SCRIPT = """
import decimal, gc, hashlib, json, os, random, signal, sys, warnings
import matplotlib, mpmath, msgspec, numpy, scipy.special

if sys.argv[1] == "odd":
    numpy.seterr(all="raise")
    numpy.set_printoptions(precision=1, legacy="1.13")
    scipy.special.seterr(all="raise")
    mpmath.mp.dps = 3
    for context in (decimal.getcontext(), decimal.DefaultContext):
        context.prec, context.rounding, context.Emin = 1, decimal.ROUND_UP, -2
        context.traps[decimal.Inexact] = context.traps[decimal.FloatOperation] = True
    sys.set_int_max_str_digits(640)
    matplotlib.rcParams.update({"text.usetex": True, "lines.linewidth": 9, "svg.fonttype": "none", "backend": "pdf"})
    warnings.simplefilter("error")
    gc.set_threshold(5000)

def state():
    return {
        "numpy": repr((numpy.geterr(), numpy.get_printoptions(), scipy.special.geterr())),
        "random": hash((random.getstate(), numpy.random.get_state()[1].tobytes(), numpy.random.get_state()[2])),
        "numbers": repr((mpmath.mp.prec, decimal.getcontext(), sys.get_int_max_str_digits())),
        "matplotlib": repr(sorted(dict.items(matplotlib.rcParams))),
        "warnings": repr(warnings.filters),
        "process": repr((gc.isenabled(), gc.get_threshold(), sys.getrecursionlimit(), os.getcwd())),
        "signals": repr([signal.getsignal(number) for number in signal.valid_signals()]),
        **os.environ,
    }

before = state()
import verify

runs = [
    verify.audit(only=["eq-4*", "eq-18", "printed.kappa"], points=50, digits=20),
    verify.table(["A_n", "7" * 700], vary={"n": [512]}),
    verify.sharp("eq-16", digits=3, factor_only=True),
    verify.experiments(settings=[5], repetitions=1, set={"n": 20}),
]
runs = [msgspec.structs.replace(run, run=msgspec.structs.replace(run.run, finished="", seconds="0")) for run in runs]
outputs = [*map(msgspec.json.encode, runs), verify.report(runs).encode(), verify.evaluate("7" * 700).encode()]
after = state()
changed = [key for key in before | after if before.get(key) != after.get(key)]
print(json.dumps([changed, [hashlib.sha256(output).hexdigest() for output in outputs]]))
"""


@pytest.mark.slow
def test_the_host_and_rampcert_do_not_affect_each_other():
    environment = {key: value for key, value in os.environ.items() if not key.startswith("KMP_")}
    commands = ([sys.executable, "-c", SCRIPT, host] for host in ("plain", "odd"))
    plain, odd = (json.loads(subprocess.check_output(command, env=environment)) for command in commands)
    assert (plain[0], odd[0]) == ([], [])
    assert plain[1] == odd[1]


def test_a_public_function_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(verify.evaluate)) is verify.evaluate
