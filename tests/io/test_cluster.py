"""A real Dask cluster on loopback."""

import logging
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import many_words

import morfcore
from morfcore import MorfcoreError
from morfcore.io.cluster import map_files

distributed = pytest.importorskip("distributed")

LOCAL = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}


@pytest.fixture(scope="module")
def cluster():
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOCAL) as cluster:
        yield cluster


@pytest.fixture
def files(run):
    for i in range(8):
        Path(f"{i}.txt").write_text(" ".join(many_words(300, seed=i)) + "\n" * (i % 2), "utf-8")
    return [f"{i}.txt" for i in range(8)]


def test_the_output_is_that_of_a_local_run(run, cluster, files):
    Path("more.txt").write_text("4 uusi\n2 talo\n")
    for command in (
        ["count", *files, "words.txt", "--lowercase"],
        ["train", "more.txt", "words.txt", "-o", "-"],
        ["segment", "toy.morf", *files, "--sample", 0.1],
    ):
        assert run(*command, "--scheduler", cluster.scheduler_address) == run(*command)


def test_the_ids_are_those_of_a_local_run(run, cluster, files):
    run("encode", "toy.morf", *files, "-o", "here.npy")
    run("encode", "toy.morf", *files, "-o", "there.npy", "--scheduler", cluster.scheduler_address)
    for suffix in (".npy", ".offsets.npy"):
        assert Path(f"here{suffix}").read_bytes() == Path(f"there{suffix}").read_bytes()


def test_a_bad_file_is_one_line(run, cluster):
    Path("bad.txt").write_bytes(b"talo\n\xff")
    assert "bad.txt:2: " in run(
        "count", "bad.txt", "--scheduler", cluster.scheduler_address, fails=True
    )
    assert "standard input" in run("count", "--scheduler", cluster.scheduler_address, fails=True)


def test_a_worker_may_die(cluster, files):
    marker = os.path.abspath("died")

    class Crash(distributed.WorkerPlugin):
        def transition(self, key, start, finish, **_):
            if finish == "executing" and "call" in str(key) and not os.path.exists(marker):
                Path(marker).touch()
                os._exit(1)

    with distributed.Client(cluster) as client:
        client.register_plugin(Crash(), name="crash")
        assert morfcore.count(files, scheduler=cluster.scheduler_address) == morfcore.count(files)
    assert os.path.exists(marker)


def test_records_and_folders(cluster, files):
    os.mkdir("corpus")
    for name in "ab":
        Path(f"corpus/{name}.jsonl").write_text('{"body": "talo on"}\n{"body": null}\n')
    with pytest.warns(morfcore.MorfcoreWarning, match=r"without a word \(2\)"):
        found = morfcore.count("corpus", column="body", scheduler=cluster.scheduler_address)
    assert found == {"talo": 2, "on": 2}


def test_a_cluster_may_start_without_workers(files):
    level = logging.getLogger("distributed.client").level
    with distributed.LocalCluster(n_workers=0, processes=False, protocol="tcp", **LOCAL) as cluster:
        cluster.adapt(minimum=0, maximum=1, interval="100ms")
        assert morfcore.count(files, scheduler=cluster.scheduler_address) == morfcore.count(files)
    assert logging.getLogger("distributed.client").level == level


def test_the_last_worker_may_leave(files, monkeypatch):
    monkeypatch.setattr("morfcore.io.cluster.PATIENCE", 1)
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **LOCAL) as cluster:
        results = map_files(cluster.scheduler_address, lambda *_: time.sleep(0.2), None, files * 5)
        next(results)
        cluster.scale(0)
        with pytest.raises(MorfcoreError, match="no workers"):
            list(results)


WITHOUT_MORFCORE = "import sys; sys.modules['morfcore'] = None"
SCHEDULER = """
import asyncio, distributed
async def serve():
    async with distributed.Scheduler(host="127.0.0.1", port=0, dashboard_address=None) as scheduler:
        print(scheduler.address, flush=True)
        while not scheduler.tasks:
            await asyncio.sleep(0.05)
        {}
asyncio.run(serve())
"""


@contextmanager
def bare_scheduler(once_it_has_tasks):
    code = WITHOUT_MORFCORE + SCHEDULER.format(once_it_has_tasks)
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as process:
        try:
            yield process.stdout.readline().decode().strip()
        finally:
            process.kill()


@pytest.mark.parametrize("has_morfcore", [True, False])
def test_only_the_workers_need_morfcore(run, files, has_morfcore):
    worker = [sys.executable, "-m", "distributed.cli.dask_worker", "--no-nanny", "--no-dashboard"]
    worker += ["--host", "127.0.0.1", *([] if has_morfcore else ["--preload", WITHOUT_MORFCORE])]
    with (
        bare_scheduler("await scheduler.finished()") as address,
        subprocess.Popen([*worker, address]) as process,
    ):
        try:
            answer = run("count", *files, "--scheduler", address, fails=not has_morfcore)
        finally:
            process.kill()
    assert answer == run("count", *files) if has_morfcore else "workers need" in answer


def test_a_scheduler_that_dies_is_one_line(run, files):
    with bare_scheduler("import os; os._exit(1)") as address:
        message = run("count", *files, "--scheduler", address, fails=True)
    assert message == f"morfcore: {address}: the connection to the scheduler was lost"
