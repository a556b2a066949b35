"""A saved cell is reused if nothing that it depends on has changed, and only then."""

import importlib
import os
import subprocess
import sys
import threading

import pytest

from phonolearn.fst.errors import InputError
from phonolearn.scripts.experiments import fingerprints, run_experiment, sweep
from phonolearn.scripts.experiments.fingerprints import Fingerprinter
from support import command, refusal

SPEC = {"kind": "convergence", "patterns": ["1L", "mine.spc"], "learners": {"fnl": {}}}
PROGRAM = """
import dataclasses, enum, functools, math, pathlib, re
import numpy as np
from phonolearn.grammars.stress import pattern

LIMIT, WORDS, ARRAY, VOWEL = 11, {"a", "b", "c12"}, np.array([13.0]), re.compile("a14")
TARGET = pattern("2L")

class Mode(enum.Enum):
    FAST = 15

@dataclasses.dataclass
class Model:
    size: int = 16

    @property
    def double(self):
        return self.size * 17

@functools.cache
def helper(n):
    return n and learner(n - 18)

def outer(k):
    def learner(n, default=19):
        import sibling
        inner = lambda: math.floor(LIMIT) + 20
        return helper(n), inner(), k, WORDS, ARRAY, VOWEL, TARGET, Mode, Model(), sibling.f()
    return learner

learner = outer(21)
"""


def counts(folder, **changes):
    results = run_experiment(SPEC, folder / "out", data=folder, **changes)
    return results.counts["computed"], results.counts["reused"]


def test_only_what_changed_is_computed(tmp_path, monkeypatch):
    (tmp_path / "mine.spc").write_text("2R")
    assert counts(tmp_path) == (2, 0)
    first = (tmp_path / "out/results.tsv").read_bytes()
    assert counts(tmp_path, title="Renamed", max_syllables=10) == (0, 2)
    assert (tmp_path / "out/results.tsv").read_bytes() == first
    assert counts(tmp_path, max_syllables=[10, 3]) == (2, 2)
    assert counts(tmp_path, learners={"fnl": {"neighborhood": "2,2"}}) == (2, 0)
    assert counts(tmp_path, learners={"fnl": "bnl"}) == (2, 0)
    (tmp_path / "mine.spc").write_text("3R")
    assert counts(tmp_path) == (1, 1)
    monkeypatch.setitem(fingerprints.versions(), "numpy", "0")
    assert counts(tmp_path) == (2, 0)


def test_a_changed_file_of_the_same_size_and_date(tmp_path):
    path = tmp_path / "pairs.tsv"
    spec = {"kind": "inflection", "lexicons": {"a": {"pairs": path, "wugs": ["ta"]}}}
    for suffix in "sz":
        path.write_text(f"pa\tpa{suffix}\nta\tta{suffix}\n")
        os.utime(path, (0, 0))
        results = run_experiment(spec, tmp_path / "out", learners="mgl")
        assert results.summary.column("wugs") == [f"ta → ta{suffix}"]
        found = sweep(lambda file: file.read_text()[-2], {"file": path}, tmp_path / "sweep")
        assert found.table.column("value") == [suffix]


def test_a_line_cut_short_is_computed_again(tmp_path):
    (tmp_path / "mine.spc").write_text("2R")
    counts(tmp_path)
    journal = tmp_path / "out/cells.jsonl"
    journal.write_bytes(b"\xff\0\n[1]\n7\n[1, []]\n" + journal.read_bytes()[:-9])
    assert counts(tmp_path) == (1, 1)
    assert counts(tmp_path) == (0, 2)


def test_a_failed_cell_is_reported_and_tried_again(tmp_path):
    def fragile(n):
        return 6 // (n - int(os.environ.get("PHONOLEARN_TEST_POLE", "2")))

    results = sweep(fragile, {"n": [1, 2, 3]}, tmp_path, jobs=1)
    assert results.table.column("value") == [-6, None, 6]
    assert "ZeroDivisionError" in (tmp_path / "failures.tsv").read_text()
    assert "Failed cells" in results.report().html
    assert "1 failed" in repr(results)
    sweep(lambda n: n, {"n": 1}, tmp_path)
    assert not (tmp_path / "failures.tsv").exists()


def test_the_command_exits_with_1_if_a_cell_fails(tmp_path):
    spec = tmp_path / "spec.toml"
    spec.write_text('kind = "curve"\npatterns = ["1L; no # σ #"]\nsizes = 5\nlearners = "fnl"\n')
    spec.write_text(spec.read_text() + "max_syllables = [1, 3]")
    for reused in 0, 1:
        outcome = command("experiment", spec, "--out", tmp_path / "out")
        assert outcome.status == 1
        assert "max_syllables=1 seed=0: the pattern has no word" in outcome.err
        assert f"{reused} reused, 1 failed" in outcome.err


@pytest.mark.parametrize("name", ["results.tsv", "figure.pdf", "cells.jsonl", "experiment.json"])
def test_a_file_that_no_experiment_wrote_is_kept(name, tmp_path):
    (tmp_path / name).write_text("mine")
    assert "give another folder" in refusal("experiment", "section-4", "--out", tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


def test_a_result_that_has_become_an_input_is_kept(tmp_path):
    sweep(lambda base: {"derivative": base + "s"}, {"base": ["pa", "ta"]}, tmp_path, jobs=1)
    spec = {"kind": "inflection", "lexicons": {"a": {"pairs": "ulwa", "wugs": "results.tsv"}}}
    with pytest.raises(InputError, match="this is an input"):
        run_experiment(spec, tmp_path, data=tmp_path)


def test_a_journal_that_cannot_be_written(tmp_path):
    sweep(lambda: 1, {}, tmp_path)
    (tmp_path / "cells.jsonl").unlink()
    (tmp_path / "cells.jsonl").symlink_to(tmp_path / "no" / "folder")
    with pytest.raises(InputError, match="cannot write it"):
        sweep(lambda: 2, {}, tmp_path)


@pytest.fixture
def fingerprint(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def of(program, sibling="def f(): return 1"):
        for name, text in (("program", program), ("sibling", sibling)):
            (tmp_path / f"{name}.py").write_text(text)
            sys.modules.pop(name, None)
        importlib.invalidate_caches()
        module, hasher = importlib.import_module("program"), Fingerprinter()
        return hasher(module.learner), hasher(module.helper)

    yield of
    del sys.modules["program"], sys.modules["sibling"]


def test_a_function_counts_by_all_that_it_refers_to(fingerprint):
    first = fingerprint(PROGRAM)
    assert fingerprint(f"# A comment.\n{PROGRAM}\nunused = 1") == first
    changed = [fingerprint(PROGRAM.replace(str(n), "99")) for n in range(11, 22)]
    changed += [fingerprint(PROGRAM.replace(*edit)) for edit in [("2L", "2R"), ("floor", "ceil")]]
    changed.append(fingerprint(PROGRAM, "def f(): return 2"))
    for hashes in zip(first, *changed, strict=True):
        assert len(set(hashes)) == len(hashes)


@pytest.mark.parametrize("statement", ["from mine import part", "from . import part"])
def test_a_submodule_imported_in_a_functions_body_counts(statement, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/__init__.py").write_text(f"def f():\n {statement}\n return part.VALUE")
    for value, reused in (1, 0), (2, 0), (2, 1):
        (tmp_path / "mine/part.py").write_text(f"VALUE = {value}")
        importlib.invalidate_caches()
        results = sweep(importlib.import_module("mine").f, {}, tmp_path / "out")
        del sys.modules["mine"]
        sys.modules.pop("mine.part", None)
        assert (results.table.column("value"), results.counts["reused"]) == ([value], reused)


def test_a_function_has_one_fingerprint_in_every_process(fingerprint, tmp_path):
    line = (
        f"import program, {fingerprints.__name__} as f; print(f.Fingerprinter()(program.learner))"
    )
    expected = fingerprint(PROGRAM)[0]
    other = subprocess.run([sys.executable, "-c", line], cwd=tmp_path, capture_output=True)
    assert other.stdout.decode().strip() == expected


def test_what_cannot_be_looked_into_is_never_reused(tmp_path, caplog):
    lock = threading.Lock()
    for _ in range(2):
        assert sweep(lambda: lock.locked(), {}, tmp_path).counts["computed"] == 1
    assert "cannot tell whether a lock has changed" in caplog.text
