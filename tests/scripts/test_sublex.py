import json

import pytest

from support import command, data, refusal


def test_the_english_plural_of_the_handout(tmp_path):
    folder, model = data("simulations/english_plural"), tmp_path / "model.json"
    learned = command(
        *("sublex", "learn", folder / "train.txt", "--features", folder / "features.txt"),
        *("--constraints", folder / "constraints.txt", "--min-size", 10, "-o", model),
        *("--fit", "judgements"),
    )
    assert [(row["operation"], row["pairs"]) for row in learned.rows] == [
        ("add [Z] at right edge", "6453"),
        ("add [S] at right edge", "2593"),
        ("add [IH0 Z] at right edge", "760"),
        ("add [Z] at right edge, make final segment [+voice]", "123"),
    ]
    assert "22 of 9,951 pairs" in learned.err
    assert len(command("sublex", "show", model, "--table", "uncovered").rows) == 22
    rows = command("sublex", "wug", model, folder / "test.txt").rows
    assert list(rows[0]) == ["base", "derivative", "probability", "rating", "operation"]
    assert len({row["base"] for row in rows}) == 139
    assert sum(float(row["probability"]) for row in rows) == pytest.approx(139, abs=1e-3)
    scores = command("sublex", "evaluate", model, data("judgements/english_plural.tsv"), "--json")
    assert json.loads(scores.out)["pearson"] > 0.4


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "pairs.tsv": "t a\tt a s\nd a\td a z\n",
        "empty.tsv": "",
        "chart.tsv": "\tsyllabic\nt\t-\nd\t-\ns\t-\na\t+\n",
        "constraints.txt": "*[+voice]#\n[+voise]$\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("learn empty.tsv", "empty.tsv: there are no pairs"),
        ("learn lost.tsv", "lost.tsv: cannot read it"),
        ("learn pairs.tsv --features chart.tsv", "line 2: the feature chart has no segment 'z'"),
        ("learn pairs.tsv --constraints constraints.txt", "line 2: the chart has no feature"),
        ("learn pairs.tsv -o pairs.tsv", "this is also an input"),
        ("learn pairs.tsv --features ipa --spelling", "not both"),
        ("wug pairs.tsv ta", "not a saved sublexical model"),
        ("examples tagalok", "did you mean 'tagalog'"),
    ],
)
def test_bad_input_gets_one_line(folder, arguments, message):
    assert message in refusal("sublex", *arguments.split())


def test_the_demo_runs_both_learners(tmp_path):
    outcome = command("demo", "--out", tmp_path)
    assert "and is the true pattern" in outcome.out
    lines = [line.split() for line in outcome.out.splitlines()]
    glosses = ("wug", "blick", "gutch", "heaf")
    plurals = {cells[2]: float(cells[3]) for cells in lines if cells and cells[0] in glosses}
    assert set(plurals) == {"wʌɡz", "blɪks", "ɡʌtʃɪz", "hiːfs", "hiːvz"}
    assert min(plurals["wʌɡz"], plurals["blɪks"], plurals["ɡʌtʃɪz"]) >= 0.97
    assert command("stress", "compare", tmp_path / "kwakwala.att", "lhor").status == 0
    assert (
        len(
            command(
                "sublex", "evaluate", tmp_path / "plurals.json", tmp_path / "plurals.tsv", "--items"
            ).rows
        )
        >= 2000
    )
