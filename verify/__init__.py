"""rampcert: prove, refute and tabulate the claims of a paper, by default arXiv:2609.23688.

Each public name loads its module on first use, so that importing the package costs little. Each public function is
wrapped here: `arguments.checked` checks its arguments, and `isolation.isolated` shields it from its host's settings.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from verify.functions import supply
from verify.isolation import isolated
from verify.paper.functions.records import RECORDS

if TYPE_CHECKING:
    from verify.certificate.model import Certificate as Certificate
    from verify.certificate.model import Verdict as Verdict
    from verify.certificate.storage import load as load
    from verify.certificate.storage import save as save
    from verify.errors import InputError as InputError
    from verify.errors import RampcertError as RampcertError
    from verify.errors import UndecidedError as UndecidedError
    from verify.jobs.audit import audit as audit
    from verify.jobs.diff import diff as diff
    from verify.jobs.evaluate import evaluate as evaluate
    from verify.jobs.experiments import experiments as experiments
    from verify.jobs.explain import explain as explain
    from verify.jobs.export import export as export
    from verify.jobs.new import new as new
    from verify.jobs.recheck import recheck as recheck
    from verify.jobs.report import report as report
    from verify.jobs.sharp import sharp as sharp
    from verify.jobs.table import format_tables as format_tables
    from verify.jobs.table import plot_table as plot_table
    from verify.jobs.table import table as table
    from verify.jobs.update import update as update

supply(RECORDS)  # here, so that every process has them before the engine loads: a worker and a child too

_JOBS = "audit diff evaluate experiments explain export new recheck report sharp update"
_MODULES = {
    "certificate.model": "Certificate Verdict",
    "certificate.storage": "load save",
    "errors": "InputError RampcertError UndecidedError",
    "jobs.table": "table format_tables plot_table",
    **{f"jobs.{job}": job for job in _JOBS.split()},
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'verify' has no attribute {name!r}")
    with isolated():
        found = getattr(import_module(f"verify.{_HOMES[name]}"), name)
    if not isinstance(found, type):
        from verify.arguments import checked

        found = isolated()(checked(found))
        found.__module__ = __name__  # where pickle finds it
    return globals().setdefault(name, found)


def __dir__() -> list[str]:
    return __all__
