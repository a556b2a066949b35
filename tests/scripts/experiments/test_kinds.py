"""Each kind of experiment, against the papers and against the library calls that it repeats."""

import csv
import hashlib
import json
import shutil
from importlib.metadata import version

import pytest
from scipy import stats

from phonolearn.fst.errors import remark
from phonolearn.grammars import ot, stress
from phonolearn.learners import learn_mgl, learn_stress, learn_sublexicons
from phonolearn.learners.stress.convergence import converge
from phonolearn.learners.sublexical.evaluation import cross_validate, evaluate
from phonolearn.learners.sublexical.examples import EXAMPLES, example
from phonolearn.learners.sublexical.lexicon import read_lexicon
from phonolearn.learners.sublexical.simulation import run_simulation
from phonolearn.scripts.experiments import built_in, run_experiment, sweep
from phonolearn.scripts.experiments.spec import plan_spec
from support import DATA, command, data

LEARNERS = ("fnl", "bnl", "fbnl")
JUDGED = [
    ("base", "derivative", "human", "class"),
    ("wʌɡ", "wʌɡz", 7, "regular"),
    ("wʌɡ", "wʌɡs", 3, "odd"),
    ("blɪk", "blɪks", 6.5, "regular"),
    ("blɪk", "blɪkz", 2, "odd"),
    ("ɡʌtʃ", "ɡʌtʃɪz", 6, "regular"),
]


def run(**spec):
    return run_experiment(spec, jobs=1)


def read(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@pytest.mark.parametrize(
    ("spec", "table", "prefix"),
    [("table-2", "unbounded-22", ""), ("typology", "typology", "typology/")],
)
def test_the_published_tables(spec, table, prefix):
    published = read(data(f"stress/{table}.tsv"))
    summary = run_experiment(spec).summary
    assert [[row["data"], *(str(row[name]) for name in LEARNERS)] for row in summary] == [
        [prefix + row["pattern"], *(row[name] for name in LEARNERS)] for row in published
    ]


def test_the_command_writes_table_2(tmp_path):
    outcome = command("experiment", "table-2", "--out", tmp_path)
    assert (outcome.status, len(outcome.rows)) == (0, 22)
    assert outcome.rows == read(tmp_path / "summary.tsv")
    assert "66 computed, 0 reused, 0 failed" in outcome.err
    assert [row["learned"] for row in read(tmp_path / "totals.tsv")] == ["17", "21", "22"]
    assert "kashmiri & 12..78/12..78/1L & 9 & x & 6 & 6" in (tmp_path / "summary.tex").read_text()
    record = json.loads((tmp_path / "experiment.json").read_text())
    assert record["versions"]["pynini"] == version("pynini")
    assert record["learners"][0]["settings"] == {"neighborhood": "1,1"}
    again = json.loads(command("experiment", "table-2", "--out", tmp_path, "--json").out)
    assert (again["computed"], again["reused"], len(again["summary"])) == (0, 66, 22)


def test_section_4():
    unlearned = [row["data"] for row in run_experiment("section-4").summary if row["fbnl"] == "x"]
    assert unlearned == [
        *("seneca-without-secondary", "klamath-without-secondary", "feet-4", "feet-5")
    ]


def test_the_handouts_languages():
    assert {point.factors["data"] for point in plan_spec("handout").points} == set(EXAMPLES)
    results = run_experiment("handout", jobs=1, lexicons=["english-regular", "tagalog"])
    assert results.summary.column("wugs")[0] == "wʌɡ → wʌɡz, blɪk → blɪks, ɡʌtʃ → ɡʌtʃɪz"
    assert "add [i n] before first nucleus" in results.tables["sublexicons"].column("operation")


def test_plot_35_has_the_model_of_the_original_folder():
    config = data("simulations/english_plural/_conf2featural.txt")
    expected = evaluate(run_simulation(config).model, data("judgements/english_plural.tsv"))
    point = plan_spec("wugs-35", DATA).points[0]
    assert point.task.run().details["items"][1:] == list(map(list, expected.items.rows))


def test_plot_68_scores_choices_by_probability():
    folder = data("simulations/spanish")
    model = learn_mgl(folder / "spanish_train.txt", features=folder / "spanish_features.txt")
    expected = evaluate(model, data("judgements/spanish.tsv"))["pearson_probability"]
    [point] = [p for p in plan_spec("wugs-68", DATA).points if p.factors["learner"] == "mgl"]
    assert point.task.run().figures["pearson"] == pytest.approx(expected)


def test_every_built_in_spec_is_in_the_help_and_can_be_shown():
    text = "".join(command("experiment", "--help").out.split())
    for name, path in built_in().items():
        assert name in text
        assert command("experiment", name, "--show").out == path.read_text("utf-8")
    assert len(plan_spec("noisy-samples").points) == 2180
    assert len(plan_spec("gordon", changes={"systems": "walker"}).points) == 13 * 3


def test_settings_that_vary_name_the_columns():
    learners = {"fbnl": {"neighborhood": ["1,1", "2,2"]}, "auto": {}}
    [row] = run(kind="convergence", patterns="feet-4", learners=learners, max_syllables=12).summary
    assert row["fbnl neighborhood=1,1"] == "x"
    assert row["fbnl neighborhood=2,2"] == converge("feet-4", 12, (2, 2)).fbnl
    assert "auto" in row


def test_a_curve_repeats_sample_and_learn():
    results = run(kind="curve", patterns=["amele", "2R"], sizes=[10, 300], noise=[0, 0.2], seeds=2)
    assert len(results.table) == 32
    for row in results.table:
        target = stress.pattern(row["data"])
        words = stress.sample(target, 9, row["size"], row["noise"], row["seed"])
        if row["learner"] == "fbnl" or row["seed"]:
            learned = learn_stress(list(map(" ".join, words)), row["learner"])
            assert (row["identified"], row["states"]) == (learned == target, learned.states)
    assert set(results.table.column("identified")) == {0, 1}
    pairs = zip(*[iter(results.table.column("states"))] * 2, strict=True)
    assert results.summary.column("states") == [sum(pair) / 2 for pair in pairs]
    assert b"fbnl noise=0.2" in results.figures["figure"].draw("svg")


def test_cross_validation_has_the_librarys_folds():
    results = run(kind="cross-validation", lexicons="tagalog", learners="mgl", folds=3, seeds=[7])
    folds = cross_validate(read_lexicon(example("tagalog")), learn_mgl, 3, 7)
    assert results.table.column("probability") == [fold["probability"] for fold in folds]
    accuracies = [fold["accuracy"] for fold in folds]
    [row] = results.summary
    assert (row["accuracy"], row["accuracy_sd"]) == pytest.approx(
        (sum(accuracies) / 3, stats.tstd(accuracies))
    )


def test_a_spec_has_the_librarys_default_threshold():
    ratings = [("base", "derivative", "human"), ("mæn", "mɛn", 1), ("wʌɡ", "wʌɡz", 7)]
    ratings.append(("hiːf", "hiːvz", 5))
    lexicon = {"pairs": str(example("english")), "judgements": ratings}
    results = run(kind="wug-test", lexicons={"english": lexicon}, learners="sublexical")
    expected = evaluate(learn_sublexicons(example("english")), ratings)
    assert results.table.column("pearson") == pytest.approx([expected["pearson"]], abs=1e-9)


def test_no_word_of_a_list_is_both_learned_and_tested():
    words = [f"{a}aˈ{b}a{c}i" for a in "ptk" for b in "mns" for c in "lr"]
    seen = []

    def spy(counts):
        seen.append(counts)
        return learn_stress(counts, "fbnl")

    listed = {"toy": {"words": words * 2}}
    results = run(kind="cross-validation", wordlists=listed, learners={"spy": spy}, folds=3)
    assert results.table.column("accuracy") == [1, 1, 1]
    assert results.table.column("tested") == [6, 6, 6]
    assert sorted(word for known in seen for word in set(words) - set(known)) == sorted(words)
    assert {count for known in seen for count in known.values()} == {2}

    seen.clear()
    results = run(kind="curve", wordlists=listed, learners={"spy": spy, "auto": {}}, sizes=[3, 9])
    assert (len(seen[0]), len(seen[1]), set(seen[0]) < set(seen[1])) == (3, 9, True)
    assert (results.table.column("tested"), results.counts["failed"]) == ([4] * 4, 0)


def test_a_wug_test_with_a_function_of_ones_own(tmp_path):
    def suffixing(lexicon, suffix):
        return lambda base: {base + suffix: 0.9, base: 0.1}

    spec = {
        "kind": "wug-test",
        "lexicons": {"<b>": {"pairs": "english-regular", "judgements": JUDGED}},
        "learners": {"sublexical": {}, "=1+1": {"learner": suffixing, "suffix": "z"}},
    }
    results = run_experiment(spec, tmp_path, jobs=1)
    expected = evaluate(learn_sublexicons(example("english-regular")), JUDGED)["pearson"]
    plain = stats.pearsonr([row[2] for row in JUDGED[1:]], [0.9, 0, 0, 0.9, 0]).statistic
    assert results.summary.column("pearson") == pytest.approx([expected, plain])
    assert len(read(tmp_path / "items.tsv")) == 10
    assert read(tmp_path / "summary.tsv")[1]["learner"] == " =1+1"
    assert (tmp_path / "comparison.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
    for page in results.report().html, results._repr_html_():
        assert "&lt;b&gt;" in page
        assert "<b>" not in page


def test_inflection_by_a_function_of_ones_own():
    results = run(kind="inflection", lexicons="ulwa", learners={"ka": lambda _: "{}ka".format})
    assert results.summary.column("wugs") == ["taamu → taamuka, nul → nulka"]


@pytest.mark.parametrize(
    ("choice", "given", "induced"),
    [("given", True, False), ("induced", False, True), ("both", True, True)],
)
def test_which_constraints_are_used(choice, given, induced):
    listed = ["*[+strident]#"]
    lexicons = {"toy": {"pairs": "english-regular", "constraints": listed}}
    results = run(
        kind="inflection", lexicons=lexicons, learners={"sublexical": {"constraints": choice}}
    )
    model = learn_sublexicons(
        example("english-regular"), constraints=listed if given else None, induce=induced
    )
    expected = model.wug(EXAMPLES["english-regular"].wugs).column("probability")
    assert results.tables["derivatives"].column("probability") == expected


def test_the_learnability_of_a_typology():
    results = run(kind="ot-typology", systems="walker")
    system = ot.system("walker")
    assert len(results.summary) == len(system.typology())
    for row in results.summary:
        expected = converge(system.ranked(row["ranking"]).stress())
        assert [row[name] for name in LEARNERS] == [n or "x" for n in expected]
    assert any("komi" in names.split() for names in results.summary.column("attested"))


def test_a_typology_of_segments_and_one_that_cannot_be_compiled():
    results = run(kind="ot-typology", systems={"cv": {"system": "cv", "max_length": 3}})
    assert not results.failures
    assert all(isinstance(length, int) for length in results.summary.column("fbnl"))
    failures = run(kind="ot-typology", systems="majority", learners="fbnl").failures
    assert failures
    assert all(row["data"].startswith("majority/") for row in failures)


def test_files_are_found_beside_the_spec_and_recorded_by_hash(tmp_path):
    shutil.copy(example("ulwa"), tmp_path / "pairs.tsv")
    (tmp_path / "spec.toml").write_bytes(
        '\ufeffkind = "inflection"\r\n[lexicons.mine]\r\npairs = "pairs.tsv"\r\n'
        'wugs = ["nuɡ"]\r\n'.encode()
    )
    out, page = tmp_path / "out", tmp_path / "report.html"
    outcome = command("experiment", tmp_path / "spec.toml", "--out", out, "--report", page)
    assert outcome.rows[0]["wugs"] == "nuɡ → nuɡka"
    assert "nuɡka" in page.read_text("utf-8")
    [row] = read(out / "inputs.tsv")
    assert row["sha256"] == hashlib.sha256(example("ulwa").read_bytes()).hexdigest()
    assert row["input"] == read(out / "results.tsv")[0]["input"]


def test_a_sweep_averages_over_seeds_and_keeps_remarks(caplog):
    def noisy(scale, seed):
        remark(f"seed {seed}")
        return {"y": scale(seed), "odd": bool(seed % 2)}

    results = sweep(noisy, {"scale": [lambda n: n, lambda n: 2 * n], "seed": range(3)}, jobs=1)
    assert [(row["scale"], row["y"], row["y_sd"]) for row in results.summary] == [
        ("<lambda> #1", 1, 1),
        ("<lambda> #2", 2, 2),
    ]
    assert results.summary.column("odd") == [1 / 3] * 2
    assert results.tables["remarks"].column("remark")[:2] == ["seed 0", "seed 1"]
    assert not caplog.text


def test_a_function_stands_for_a_name_in_a_list():
    def mine(words):
        return learn_stress(words, "fbnl")

    [row] = run_experiment("table-2", patterns="komi", learners=["fbnl", mine], jobs=1).summary
    assert row["fbnl"] == row["mine"] == 4


def test_means_of_infinite_figures():
    def score(n, seed):
        return [[1.0, -float("inf")], [float("inf"), -float("inf")]][n][seed]

    results = sweep(score, {"n": [0, 1], "seed": [0, 1]}, jobs=1)
    assert results.summary.column("value") == [-float("inf"), None]
    assert "-inf" in results.report().html


def test_a_learner_labelled_like_a_column_of_the_totals():
    spec = {"kind": "curve", "patterns": ["1L", "1R"], "sizes": 99, "learners": {"size": "fnl"}}
    assert run_experiment(spec).tables["totals"].rows[0] == (99, 1)


def test_a_report_can_go_in_a_new_folder_of_results_and_names_no_folder(tmp_path):
    (tmp_path / "mine.spc").write_text("2R")
    (tmp_path / "spec.toml").write_text('kind = "convergence"\npatterns = "mine.spc"')
    page = tmp_path / "out/report.html"
    outcome = command("experiment", tmp_path / "spec.toml", "--out", page.parent, "--report", page)
    assert outcome.status == 0
    assert tmp_path.name in (page.parent / "inputs.tsv").read_text()
    assert tmp_path.name not in page.read_text("utf-8")
