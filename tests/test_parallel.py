import multiprocessing
import os
import subprocess
import sys
from functools import partial

import pytest
from distributed import Client

import verify
from verify.errors import InternalError
from verify.parallel import workers


def test_a_dead_worker_is_an_error_and_leaves_no_process():
    before = set(multiprocessing.active_children())
    with pytest.raises(InternalError, match="worker process died"), workers(2) as pool:
        list(pool.run([partial(abs, -1), partial(os._exit, 1)]))
    assert set(multiprocessing.active_children()) <= before


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_local_results(tmp_path):
    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json"]
        return subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL)

    processes = [
        start("scheduler", "--port", "0"),
        *(start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)),
    ]
    options = {"only": ["lemma-1.dv-sign", "proposition-1"], "points": 1_500_000}
    try:
        with Client(scheduler_file=str(tmp_path / "scheduler.json"), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        remote = verify.audit(**options, scheduler=address, progress=lambda done, *_: done == 5 and processes[1].kill())
        assert processes[1].wait(10) != 0
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert remote.results == verify.audit(**options).results
