"""The tree file beside a certificate of the experiments: a zip archive with one packed Trial for each sample."""

import io
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from zipfile import BadZipFile, ZipFile, ZipInfo

from verify.certificate.fits import Case, Experiment
from verify.errors import InputError, located


def beside(certificate: str | Path, ending: str) -> Path:
    """NAME.ending for NAME.json. Any other suffix stays, so that run.1 and run.2 share no file."""
    return Path(f"{str(certificate).removesuffix('.json')}.{ending}")


def trees_beside(certificate: str | Path) -> Path:
    """Where a certificate's tree file belongs."""
    return beside(certificate, "trees.zip")


def record_name(case: Case, repetition: int) -> str:
    """The name of one sample's Trial in the tree file."""
    return f"{'control' if case.control else 'setting'}-{case.setting}/{repetition}"


def tree_file(records: Mapping[str, bytes]) -> bytes:
    """The content of a tree file. The same records give the same bytes: a bare ZipInfo carries no date."""
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, record in records.items():
            archive.writestr(ZipInfo(name), record)
    return content.getvalue()


def records_in(experiment: Experiment, trees: Path) -> Iterator[tuple[Case, int, bytes]]:
    """Each sample's case, repetition and packed Trial. Raises InputError for a damaged file, or another run's."""
    with located(str(trees)):
        try:
            with ZipFile(trees) as archive:
                for case, repetition in product(experiment.cases, range(experiment.repetitions)):
                    yield case, repetition, archive.read(record_name(case, repetition))
        except (BadZipFile, KeyError, OSError) as error:
            raise InputError(f"not this certificate's tree file, or damaged ({error})") from None
