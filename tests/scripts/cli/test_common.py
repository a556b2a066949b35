"""What every command does about its arguments, its outputs and its streams."""

import os
import signal
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from support import command, refusal

MAIN = [sys.executable, "-c", "from phonolearn.scripts.cli.main import main; main()"]


@pytest.fixture(autouse=True)
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pairs.tsv").write_text("taɡ\ttaɡaː\nmat\tmataː\n", encoding="utf-8")
    assert command("sublex", "learn", "pairs.tsv", "-o", "m.json").status == 0


def derived(*words):
    rows = command("sublex", "wug", "m.json", *words).rows
    return [(row["base"], row["derivative"]) for row in rows]


def test_each_word_comes_back_as_it_was_typed():
    decomposed = unicodedata.normalize("NFD", "pé")
    words = {"gi:": "gi:a:", "ɡi": "ɡiaː", "/pa/": "paaː", decomposed: f"{decomposed}aː"}
    assert derived(*words) == list(words.items())


@pytest.mark.parametrize("words", [["wugs.tvs"], ["wugs.txt"], ["pairs.tsv", "pairs.tsv"]])
def test_a_file_name_is_never_a_word(words):
    assert words[0] in refusal("sublex", "wug", "m.json", *words)


def test_words_that_look_like_something_else():
    assert derived("ki.tab") == [("ki.tab", "kitabaː")]
    assert "Put -- before" in refusal("sublex", "wug", "m.json", "-ka")
    assert "the file is pairs.tsv" in command("sublex", "wug", "m.json", "pairs").err
    Path("ka").write_text("pa\n")
    assert "ka is read as a file" in command("sublex", "wug", "m.json", "ka").err
    assert derived("ka ") == [("ka", "kaaː")]


def test_words_that_the_locale_could_not_decode():
    assert derived("ʃa".encode().decode("ascii", "surrogateescape")) == [("ʃa", "ʃaaː")]
    assert "not UTF-8" in refusal("sublex", "wug", "m.json", "p\udce9")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sublex learn absent.tsv -o no/m.json", "no such folder"),
        ("sublex learn absent.tsv -o m.fst", "end it in .json"),
        ("sublex learn absent.tsv -o -", "in place of -"),
        ("stress learn absent.tsv -o g.txt", "which format"),
        ("stress learn absent.tsv -o g.json --exceptions g.json", "two results"),
        ("stress learn pairs.tsv --exceptions ./pairs.tsv", "also an input"),
    ],
)
def test_outputs_are_checked_before_the_work(line, cause):
    assert cause in refusal(*line.split())


def test_a_closed_pipe_is_not_the_answer_no():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*MAIN, "stress", "check", "lhor", "H' L"], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_ctrl_c_leaves_the_old_file():
    old = Path("m.json").read_bytes()
    os.mkfifo("slow.tsv")
    line = [*MAIN, "sublex", "learn", "slow.tsv", "-o", "m.json"]
    with (
        subprocess.Popen(
            line,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process,
        Path("slow.tsv").open("w"),
    ):
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1].strip(), process.returncode) == (b"", 130)
    assert Path("m.json").read_bytes() == old


@pytest.mark.parametrize("error", [MemoryError(), OSError(28, "No space left on device")])
def test_a_lack_of_memory_or_disk_is_one_line(monkeypatch, error):
    def fail(table):
        raise error

    monkeypatch.setattr("phonolearn.scripts.cli.sublex.print_table", fail)
    assert str(error) in refusal("sublex", "wug", "m.json", "ka")


@pytest.mark.parametrize("option", [["--spelling"], ["--features", "spelling"]])
def test_stress_takes_the_spelling_option_that_messages_name(option):
    Path("words.txt").write_text("лю\u0301ди\nпи\u0301ши\n", encoding="utf-8")
    assert "--spelling" in refusal("stress", "learn", "words.txt")
    assert command("stress", "learn", "words.txt", *option).status == 0
