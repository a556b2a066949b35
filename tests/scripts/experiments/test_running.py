"""A sweep of over 1,000 cells, run serially, in processes and on a cluster, and interrupted."""

import contextlib
import importlib
import json
import os
import pty
import signal
import socket
import subprocess
import sys
import threading
import time
import types
from pathlib import Path

import pytest

from phonolearn.fst.errors import InputError
from phonolearn.scripts.experiments import fingerprints, run_experiment, running, sweep
from support import command, refusal

distributed = pytest.importorskip("distributed")

CELLS = 1008
SPEC = """
kind = "curve"
patterns = ["amele", "kashmiri", "feet-3", "2R"]
learners = ["fnl", "fbnl"]
sizes = [5, 20, 50]
noise = [0, 0.1]
seeds = 21
"""
COMMAND = [Path(sys.executable).with_name("phonolearn"), "experiment"]


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".jsonl"}


def saved(folder):
    """The key of each whole line of the journal."""
    keys = []
    with contextlib.suppress(FileNotFoundError):
        for line in (folder / "cells.jsonl").read_text().splitlines():
            with contextlib.suppress(ValueError):
                keys.append(json.loads(line)[1])
    return keys


@contextlib.contextmanager
def started(*line, **options):
    """A process in a group of its own, all of which ends with the block."""
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE} | options
    with subprocess.Popen(list(map(str, line)), start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_for_cells(process, folder, count):
    while len(saved(folder)) < count:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.05)


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    path = tmp_path_factory.mktemp("spec") / "spec.toml"
    path.write_text(SPEC)
    return path


@pytest.fixture(scope="module")
def serial(spec):
    results = run_experiment(spec, spec.parent / "serial", jobs=1)
    assert results.counts == {"cells": CELLS, "computed": CELLS, "reused": 0, "failed": 0}
    assert len(set(results.table.column("states"))) > 10
    return files(spec.parent / "serial")


def assert_whole(folder, serial):
    assert len(saved(folder)) == len(set(saved(folder))) == CELLS
    assert files(folder) == serial


def test_two_jobs_stopped_killed_and_resumed_and_losing_a_worker(spec, serial, tmp_path):
    import psutil

    line = [*COMMAND, spec, "--out", tmp_path, "--jobs", 2]
    with started(*line) as process:
        wait_for_cells(process, tmp_path, 100)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(120) == 130
    with started(*line) as process:
        wait_for_cells(process, tmp_path, len(saved(tmp_path)) + 100)
    done = len(saved(tmp_path))
    with started(*line) as process:
        wait_for_cells(process, tmp_path, done + 50)
        children = psutil.Process(process.pid).children()
        next(child for child in children if "LokyProcess" in str(child.cmdline())).kill()
        errors = process.communicate(timeout=300)[1].decode()
    assert f"{CELLS - done} computed, {done} reused, 0 failed" in errors
    assert_whole(tmp_path, serial)


def test_a_cell_that_kills_its_process_fails_alone():
    results = sweep(lambda n: os._exit(1) if n == 2 else n, {"n": range(6)}, jobs=2)
    assert results.table.column("value") == [0, 1, None, 3, 4, 5]
    assert "its process died" in results.failures.column("error")[0]


MINE = """
import functools
FACTOR = 1
@functools.cache
def power(n):
    return n and FACTOR * 2 * power(n - 1) or 1
def hits(n):
    return power(n) and power.cache_info().hits
def late(n):
    import theirs
    return theirs.VALUE
"""


@pytest.fixture
def module(tmp_path, monkeypatch):
    """Writes a module of the user's, and imports it afresh."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def written(name, text):
        (tmp_path / f"{name}.py").write_text(text)
        sys.modules.pop(name, None)
        importlib.invalidate_caches()
        return importlib.import_module(name)

    yield written
    for name in "mine", "theirs":
        sys.modules.pop(name, None)


def values(function, **where):
    return sweep(function, {"n": [1, 2, 3]}, **(where or {"jobs": 2})).table.column("value")


def test_workers_run_a_function_as_it_is_now(module):
    assert values(module("mine", MINE).power) == [2, 4, 8]
    mine = module("mine", MINE.replace("2 *", "3 *"))
    assert values(mine.power) == [3, 9, 27]
    mine.FACTOR = 10
    assert values(mine.power) == [30, 900, 27_000]
    assert any(values(mine.hits))
    for value in 1, 2:
        module("theirs", f"VALUE = {value}")
        assert values(mine.late) == [value] * 3


def test_workers_have_the_present_directory(tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        assert values(lambda n: Path.cwd().name) == [name] * 3


def test_a_function_that_cannot_be_pickled(module):
    text = "import threading\nLOCK = threading.Lock()\ndef f(n): return n + LOCK.locked()"
    assert values(module("mine", text).f) == [1, 2, 3]
    lock = threading.Lock()
    with pytest.raises(InputError, match=r"cannot be sent to another process .*lock.* jobs=1"):
        values(lambda n: lock.locked())


def test_a_notebook_gets_a_progress_bar_without_widgets(monkeypatch):
    shown = []

    def display(bundle, **_):
        shown.append(bundle["text/html"])
        return types.SimpleNamespace(update=display)

    shell = types.SimpleNamespace(kernel=None)
    monkeypatch.setitem(sys.modules, "IPython", types.SimpleNamespace(get_ipython=lambda: shell))
    monkeypatch.setitem(sys.modules, "IPython.display", types.SimpleNamespace(display=display))
    sweep(lambda n: 1 / n, {"n": [0, 1]}, jobs=1, title="<b>")
    assert shown[1] == '&lt;b&gt; <progress value="1" max="2"></progress> 1/2 1 failed'
    assert shown[-1] == ""


def test_a_terminal_gets_a_progress_bar(tmp_path):
    screen, terminal = pty.openpty()
    line = [*COMMAND, "table-2", "--out", tmp_path]
    with started(*line, stderr=terminal, env=os.environ | {"TERM": "xterm"}):
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert b"66/66" in shown


@contextlib.contextmanager
def scheduler():
    with distributed.LocalCluster(
        n_workers=0,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"allowed_failures": 1, "dashboard": False},
    ) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Two worker processes, each in an empty folder, which are restarted if they die."""
    with scheduler() as cluster, contextlib.ExitStack() as stack:
        for _ in range(2):
            line = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
            line += ["--host", "127.0.0.1", "--nthreads", 1, "--no-dashboard"]
            line += ["--dashboard-address", "127.0.0.1:0"]
            home = tmp_path_factory.mktemp("worker")
            stack.enter_context(started(*line, cwd=home, stderr=subprocess.DEVNULL))
        with distributed.Client(cluster, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield client


def test_a_cluster_that_loses_a_worker(cluster, spec, serial, tmp_path):
    cluster.wait_for_workers(2, timeout=120)
    workers = list(cluster.run(os.getpid).values())
    line = [*COMMAND, spec, "--out", tmp_path, "--scheduler", cluster.scheduler.address]
    with started(*line) as process:
        wait_for_cells(process, tmp_path, 200)
        os.kill(workers[0], signal.SIGKILL)
        assert len(saved(tmp_path)) < CELLS
        errors = process.communicate(timeout=300)[1].decode()
    assert f"{CELLS:,} computed, 0 reused, 0 failed" in errors
    assert_whole(tmp_path, serial)


def test_stopping_a_run_on_a_cluster_prints_no_traceback(cluster, spec, tmp_path):
    cluster.wait_for_workers(2, timeout=120)
    line = [*COMMAND, spec, "--out", tmp_path, "--scheduler", cluster.scheduler.address]
    for _ in range(3):
        with started(*line) as process:
            wait_for_cells(process, tmp_path, len(saved(tmp_path)) + 50)
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=120)[1].decode()
        assert (process.returncode, errors.strip()) == (130, "")


def test_workers_need_neither_the_files_nor_the_users_module(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("pairs.tsv").write_text("pa\tpas\nta\ttas\nka\tkas\nma\tman\n")
    Path("private.py").write_text("def learn(lexicon):\n    return '{}s'.format\n")
    learners = {"mgl": {}, "mine": __import__("private").learn}
    spec = {"kind": "cross-validation", "lexicons": "pairs.tsv", "folds": 4, "learners": learners}
    results = run_experiment(spec, scheduler=cluster.scheduler.address)
    assert (results.counts["failed"], results.summary.column("accuracy")[1]) == (0, 0.75)
    assert results.table.rows == run_experiment(spec, jobs=1).table.rows


def test_a_cached_function_travels_to_a_cluster(cluster, module):
    assert values(module("mine", MINE).power, scheduler=cluster.scheduler.address) == [2, 4, 8]


def test_a_cell_that_kills_a_clusters_workers_fails_alone(cluster):
    address = cluster.scheduler.address
    results = sweep(lambda n: os._exit(1) if n == 2 else n, {"n": range(4)}, scheduler=address)
    assert results.table.column("value") == [0, 1, None, 3]


def test_a_worker_with_other_versions_computes_nothing(cluster, monkeypatch):
    monkeypatch.setitem(fingerprints.versions(), "numpy", "0.1")
    [row] = sweep(lambda: 1, {}, scheduler=cluster.scheduler.address).failures
    assert "not 0.1; install the same versions" in row["error"]


def test_a_scheduler_that_does_not_answer(tmp_path, monkeypatch):
    monkeypatch.setattr(running, "CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        line = refusal("experiment", "section-4", "--out", tmp_path, "--scheduler", address)
    assert f"cannot reach a scheduler at {address}" in line


def test_a_scheduler_with_no_worker_that_then_stops(monkeypatch):
    monkeypatch.setattr(running, "CONNECT_SECONDS", 5)
    with scheduler() as cluster:
        remarks = []
        monkeypatch.setattr(running, "remark", remarks.append)
        submitted = distributed.as_completed.update

        def then_stop(self, futures):
            submitted(self, futures)
            if futures:
                cluster.close()

        monkeypatch.setattr(distributed.as_completed, "update", then_stop)
        with pytest.raises(InputError, match="lost the scheduler"):
            sweep(lambda: 1, {}, scheduler=cluster.scheduler_address)
    assert "waiting for a worker" in remarks[0]


def test_without_dask(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    outcome = command("experiment", "section-4", "--out", tmp_path, "--scheduler", "")
    assert "phonolearn[cluster]" in outcome.err
