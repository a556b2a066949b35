"""What reports say, their files and their guards."""

import math
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

from phonolearn.fst.errors import InputError, LimitError
from phonolearn.fst.results import ResultTable
from phonolearn.grammars import ot, stress
from phonolearn.learners import learn_stress, learn_sublexicons
from phonolearn.learners.ot import rank, rank_tableaux
from phonolearn.learners.sublexical.examples import example
from phonolearn.scripts.reports import Report, Section, bar_chart, line_chart, report, scatter_plot
from support import ROOT, command, refusal

POINTS = ResultTable(("x", "y"), [(1, 2.0), (2, 1.0), (3, 5.0), (4, "x"), (5, math.nan), (6, None)])


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def parts(page, heading):
    return next(section.parts for section in page.sections if section.heading == heading)


def test_figures_and_tables_become_files(tmp_path):
    chart = scatter_plot(POINTS, "x", "y")
    sections = [Section("../Fit", chart, POINTS, POINTS), Section("ʃ", POINTS), None]
    Report("", sections).export(tmp_path / "new")
    starts = {path.name: path.read_bytes()[:4] for path in (tmp_path / "new").iterdir()}
    tables = {
        f"{name}.{extension}": start
        for name in ("fit", "fit-2", "part")
        for extension, start in (("tsv", b"x\ty\n"), ("tex", b"% Co"))
    }
    assert starts == {"fit.svg": b"<?xm", "fit.pdf": b"%PDF", "fit.png": b"\x89PNG", **tables}
    scatter_plot(POINTS, "x", "y").save(tmp_path / "again.PDF")
    assert (tmp_path / "again.PDF").read_bytes() == (tmp_path / "new" / "fit.pdf").read_bytes()


def test_a_scatter_plot_correlates_the_rows_that_have_numbers():
    r = np.corrcoef([1, 2, 3], [2, 1, 5])[0, 1]
    assert f"r = {r:.2f}" in texts(scatter_plot(POINTS, "x", "y").draw("svg"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", [[], [(0, 1)] * 3])
def test_charts_of_next_to_nothing(rows):
    table = ResultTable(("x", "y"), rows)
    charts = line_chart(table, "x", "y", log_x=True), scatter_plot(table, "x", "y", label="x")
    for chart in (*charts, bar_chart(table, "x", "y")):
        assert "y" in texts(chart.draw("svg"))


@pytest.mark.filterwarnings("error")
def test_characters_that_the_font_lacks_get_one_remark(caplog):
    chart = bar_chart(ResultTable(("word", "n"), [("ʃ犬", 1)]), "word", "n")
    assert "ʃ犬" in Report("", [Section("", chart)]).html
    assert caplog.messages == ["as PDF or PNG, a chart cannot show 犬; use its SVG"]


def test_guards(tmp_path):
    many = ResultTable(("x", "y"), [(n, n) for n in range(201)])
    with pytest.raises(InputError, match="no column 'yy'; did you mean 'y'"):
        line_chart(many, "x", "yy")
    with pytest.raises(LimitError, match="60 panels"):
        scatter_plot(many, "x", "y", panel="x")
    with pytest.raises(LimitError, match="200 bars"):
        bar_chart(many, "x", "y")
    with pytest.raises(InputError, match=r"\.svg, \.pdf or \.png"):
        line_chart(many, "x", "y").save(tmp_path / "chart.jpg")
    with pytest.raises(TypeError, match="not of a str"):
        report("kwakwala")


def test_a_bad_name_is_refused_before_any_work_and_inputs_are_safe(tmp_path):
    assert "in .html" in refusal("stress", "learn", "absent.txt", "--report", tmp_path / "r.pdf")
    (words := tmp_path / "words.html").write_text("L H'\n")
    assert "also an input" in refusal("stress", "learn", words, "--report", words)
    assert "cannot write" in refusal("stress", "analyze", "lhor", "--report", tmp_path / "a/r.html")


def test_a_report_names_its_source_without_the_folder(tmp_path):
    (words := tmp_path / "words.txt").write_text("L H'\nH' L\n")
    command("stress", "learn", words, "--learner", "fbnl", "--report", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "<p>words.txt</p>" in page
    assert tmp_path.name not in page


def test_commands_import_no_report_unless_asked():
    program = (
        "import sys; from phonolearn.scripts.cli import demo, ot, stress, sublex; "
        "from phonolearn.scripts.cli.main import run; run(['stress', 'analyze', 'lhor']); "
        "sys.exit(any(n in sys.modules for n in ('phonolearn.scripts.reports', 'matplotlib')))"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0


def test_a_pattern_outside_the_catalogue_is_shown_its_nearest():
    grammar = stress.pattern("12..89/9L; no # L L H #")
    _, table = parts(report(grammar), "Matching languages")
    name, overlap, difference, _ = table.rows[0]
    assert (name, difference) == ("komi (lhor, kwakwala)", "allows L L H'")
    assert overlap == pytest.approx((6 + 7 / 8) / 7)


def test_a_machine_too_large_to_draw_is_still_reported():
    grammar = learn_stress(["L' " + "L " * 30], learner="fbnl")
    long = stress.StressGrammar(stress.SYLLABLES.attach(grammar.fst.closure(200, 200)))
    assert "too many to draw" in report(long.fst).html
    assert "too large to draw" in long._repr_html_()


def test_wug_tableaux_add_up():
    model = learn_sublexicons(example("english"), min_size=10)
    for word in ("blɪk", "hiːf", "ɡʌtʃ"):
        tableau = model.tableau(word)
        [grid] = tableau.grids
        assert grid.column(f"/{word}/") == tableau.column("derivative")
        assert grid.column("probability") == tableau.column("probability")
        for _, _, _, harmony, *terms in grid.rows:
            assert sum(filter(None, terms)) == pytest.approx(harmony, abs=0.03)
        assert f"/{word}/" in tableau._repr_html_()


def test_ranking_arguments_suffice_for_the_ranking():
    data = [("CV", "CV"), ("CVC", "CV"), ("CVCVC", "CVCV"), ("V", "CV")]
    result = rank("cv", data)
    words = [tableau.input.replace(" ", "") for tableau in result.arguments]
    assert sorted(words) == ["CVC", "V"]
    assert rank("cv", [row for row in data if row[0] in words]).ranking.strata == (
        result.ranking.strata
    )


def test_many_tableaux_are_folded_and_counted():
    rows = [["", "", "", "A", "B"]]
    for n in range(120):
        rows += [[f"a{n}", "x", 1, 0, 1], ["", "y", 0, 1, 0]]
    tableaux = ot.read_tableaux(rows)
    page = report(tableaux, rank_tableaux(tableaux))
    assert page.html.partition("<details>")[0].count('class="tableau ') == 4
    assert "Only the first 100 of 120 are here." in page.html
    assert page.files["all-candidates.tsv"].count(b"\n") == 241


def test_the_readmes_picture_is_the_learned_acceptor(tmp_path):
    """docs/reports.md has the command that draws it again."""
    words = stress.sample(stress.pattern("kwakwala"), max_syllables=4)
    learn_stress(list(map(" ".join, words)), learner="fbnl").save(tmp_path / "new.svg")
    old, new = (p.read_text("utf-8") for p in (ROOT / "docs/kwakwala.svg", tmp_path / "new.svg"))
    content = re.compile(r'<title>.*?</title>|>[^<]+</text>|fill="\w+"')
    assert content.findall(old) == content.findall(new)
    assert content.findall(old)[0] == 'fill="white"'  # Its own background, for dark pages.


def test_a_perfect_fit_has_no_negative_zero(tmp_path):
    (tmp_path / "tableaux.csv").write_text(",,,Max,*Coda\ntat,ta,1,1,\n,tat,0,,1\n")
    command("ot", "fit", tmp_path / "tableaux.csv", "--report", tmp_path / "fit.html")
    assert "log likelihood is 0.00." in (tmp_path / "fit.html").read_text("utf-8")


def test_a_points_name_is_set_off_from_the_points_behind_it():
    table = ResultTable(("x", "y", "name"), [(0, 0, "a"), (1, 9, "b"), (2, 0, "c")])
    svg = scatter_plot(table, "x", "y", label="name").draw("svg").decode()
    assert "fill: #ffffff; opacity: 0.7" in svg


@pytest.mark.parametrize("role", ["by", "panel"])
def test_long_names_keep_the_end_that_tells_them_apart(role):
    name = "Dutch strong and weak verbs: sublexical fit=judgements mutations=segmental " * 2
    table = ResultTable(("x", "y", "name"), [(n, n, f"{name} min_size={n}") for n in (5, 9)])
    svg = scatter_plot(table, "x", "y", **{role: "name"}).draw("svg").decode()
    assert "min_size=5" in svg
    assert "min_size=9" in svg
