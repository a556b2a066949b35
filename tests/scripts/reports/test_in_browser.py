"""Every command's report, opened in Chromium."""

import base64
import zipfile

import pytest
from browser import chromium

from phonolearn.fst.results import ResultTable
from phonolearn.grammars import ot, stress
from phonolearn.learners.sublexical.examples import example
from phonolearn.scripts.reports import Report, Section, bar_chart, line_chart, report, scatter_plot
from support import command

WORDS = ["<script>alert(1)</script>", "=1+1", '"><img src=x>', "$\\alpha^$", "_&amp;", "ˈwʌɡˌn̩ː"]
LATIN = [f"ta{'ta' * n}{end}" for n in range(4) for end in ("ˈtaːta", "ˈtatata", "ˈtantaː")]
FILES = {
    "latin.txt": "\n".join([*(f"{word}\t20" for word in LATIN), "tatataˈta\t1"]),
    "symbols.txt": "<script> =1+1\n=1+1 =1+1",
    "ratings.tsv": "base\tderivative\thuman\nwʌɡ\twʌɡz\t7\nwʌɡ\twʌɡs\t2\nhiːf\thiːvz\t4\n",
    "verbs.tsv": "\n".join(
        f"{lemma}\t{lemma}{suffix}\t{tags}"
        for lemma in ("walk", "talk", "jump", "kick", "lift", "mend")
        for suffix, tags in (("ed", "V;PST"), ("s", "V;3;SG"))
    ),
    "tableaux.txt": "\t\t\tMax\t*C\nat\ta\t3\t1\t0\n\tat\t1\t0\t1\nak\ta\t2\t1\t0\n\tak\t2\t0\t2",
    "conf.txt": '{"files": {"training": "small.tsv", "testing": "wugs.txt"}}',
    "wugs.txt": "wʌɡ\nblɪk\n",
}
MODEL = ["Sublexicons", "Weights"]
REPORTS = {
    "stress learn latin.txt --weight rhyme": ["Machine", "Exceptions", "Matching languages"],
    "stress learn symbols.txt --symbols --learner fbnl": ["Machine"],
    "stress analyze kwakwala": ["Machine", "Matching languages", "Neighborhoods"],
    "sublex learn small.tsv": [*MODEL, "Tableaux of training words"],
    "sublex show model.json --word blɪk": [*MODEL, "Wug tableaux"],
    "sublex wug model.json wʌɡ hiːf": [*MODEL, "Predictions", "Wug tableaux"],
    "sublex evaluate model.json ratings.tsv": ["Model against speakers", *MODEL],
    "sublex evaluate model.json small.tsv": ["Model against held-out words"],
    "sublex run conf.txt": [*MODEL, "Wug tableaux"],
    "sublex wug verbs.json blick V;PST": ["Cells", "Weights", "Wug tableaux"],
    "sublex evaluate verbs.json verbs.tsv": ["Model against held-out words", "Cells"],
    "ot eval walker LHH --ranking LightR>>PkL": ["Tableaux", "Ranking"],
    "ot eval walker LHH --ranking LightR>>PkL --winners": ["Ranking", "Results"],
    "ot contenders cv CVC VC": ["Tableaux", "Constraints"],
    "ot compile walker --ranking LightR>>PkL -o walker.att": ["Ranking", "Machine"],
    "ot typology cv": ["Languages", "Ranking conditions", "Tableaux"],
    "ot rank walker lhor": ["Ranking", "Ranking arguments", "Constraints"],
    "ot rank tableaux.txt": ["No ranking"],
    "experiment table-2 --jobs 1 --out table-2": ["Summary"],
    "ot fit tableaux.txt": ["Weights", "Model against data"],
}


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("data")
    for name, text in FILES.items():
        (path / name).write_text(text, "utf-8")
    (path / "small.tsv").write_bytes(example("english-regular").read_bytes())
    for data, model in (("small.tsv", "model.json"), ("verbs.tsv", "verbs.json")):
        assert command("sublex", "learn", path / data, "-o", path / model).status == 0
    return path


def opened(browser, page, folder):
    page.save(folder / "page.html")
    assert browser.open(folder / "page.html") == []


def test_the_check_notices_requests_and_errors(browser, tmp_path):
    for content in ('<img src="absent.png">', "<script>throw 1</script>"):
        (tmp_path / "bad.html").write_text(content)
        assert browser.open(tmp_path / "bad.html")


@pytest.mark.parametrize("line", REPORTS)
def test_a_commands_report(line, browser, folder, monkeypatch):
    monkeypatch.chdir(folder)
    (page := folder / "report.html").unlink(missing_ok=True)
    outcome = command(*line.split(), "--report", page)
    assert outcome.status < 2, outcome.err
    assert outcome.out == command(*line.split()).out
    assert browser.open(page) == []
    assert [h for h in browser.each("h2") if h in REPORTS[line]] == REPORTS[line]
    assert browser.value("document.documentElement.scrollWidth <= innerWidth")
    assert all(browser.each("nav a", "!!document.querySelector(e.hash)"))


def test_the_demo_writes_one(browser, tmp_path):
    assert command("demo", "--out", tmp_path).status == 0
    assert browser.open(tmp_path / "report.html") == []
    assert {"wʌɡz", "komi (lhor, kwakwala)"} <= set(browser.each("td"))


def test_users_text_stays_text(browser, tmp_path):
    table = ResultTable((WORDS[0], "x", WORDS[3]), [(w, n, n**2) for n, w in enumerate(WORDS)])
    name, x, y = table.columns
    rows = [["", "", "", *WORDS], [WORDS[0], WORDS[1], 1, *[0] * 6], ["", WORDS[2], 0, *[1] * 6]]
    tableaux = ot.read_tableaux(rows)
    charts = [line_chart(table, x, y, name), scatter_plot(table, x, y, name, caption=WORDS[0])]
    charts.append(bar_chart(table, name, y))
    own = Section(WORDS[0], *WORDS, dict(zip(WORDS, WORDS, strict=True)), table, *charts)
    ranking = tableaux[0].contenders().rankings[0]
    results = [own, Section("", Section(WORDS[2])), tableaux, ot.typology(tableaux), ranking]
    opened(browser, report(results, title=WORDS[0], subtitle=WORDS[2]), tmp_path)
    assert browser.each("script, img") == []
    assert browser.each("title")[0] == browser.each("h1")[0] == browser.each("h2")[0] == WORDS[0]
    for selector in ("p", "dt", "dd", "td", ".tableau th"):
        assert set(WORDS) <= set(browser.each(selector)), selector
    pictures = browser.each("svg", "[...e.querySelectorAll('text')].map(t => t.textContent)")
    assert [set(WORDS) <= set(texts) for texts in pictures] == [True] * 4


@pytest.mark.parametrize("name", ["typology/hindi-per-kelkar", "typology/piraha"])
def test_a_machine_of_thirty_states_is_legible(name, browser, tmp_path):
    grammar = stress.pattern(name)
    opened(browser, report(grammar), tmp_path)
    first = "#section-1 svg"
    assert len(browser.each(f"{first} .node")) == grammar.states > 30
    pixels = "parseFloat(getComputedStyle(e).fontSize) * e.getScreenCTM().a"
    assert min(browser.each(f"{first} text", pixels)) >= 10
    assert browser.each("#section-1 .picture", "e.scrollWidth <= e.clientWidth") == [True]

    centre = "(e.scrollIntoView({block: 'center'}), e.getBoundingClientRect().toJSON())"
    [box] = browser.each(f'{first} [data-node="4"]', centre)
    point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    browser.call("Input.dispatchMouseEvent", type="mouseMoved", **point)
    arrows = browser.each(f"{first} .edge", "[getComputedStyle(e).opacity, e.dataset.from]")
    targets = {arc.nextstate for arc in grammar.fst.arcs(4)}
    assert [source for opacity, source in arrows if opacity == "1"] == ["4"] * len(targets)
    browser.call("Input.dispatchMouseEvent", type="mouseMoved", x=0, y=0)


def test_a_long_table_fits_a_screen_and_downloads_whole(browser, tmp_path):
    table = ResultTable(("word", "n"), [("wʌɡ", n) for n in range(20_000)])
    opened(browser, Report("Long", [Section("Words", table)]), tmp_path)
    assert browser.value("document.body.offsetHeight") < 900
    assert "The first 500 of 20,000 rows." in browser.each("p")
    [(name, address)] = browser.each(".files a", "[e.download, e.href]")
    assert (name, base64.b64decode(address.split(",")[1]).decode()) == ("words.tsv", table.tsv())


def test_a_report_in_a_notebook_keeps_to_its_frame(browser, tmp_path):
    page = tmp_path / "notebook.html"
    page.write_text("<meta charset=utf-8>" + report(stress.pattern("lhor"))._repr_html_(), "utf-8")
    assert browser.open(page) == []
    assert browser.each("h1, style") == []
    assert browser.each("iframe", "e.contentDocument.title") == ["Stress grammar"]


def test_a_zip_holds_the_page_and_the_files_that_it_offers(browser, tmp_path):
    assert command("stress", "analyze", "lhor", "--report", tmp_path / "all.zip").status == 0
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        archive.extractall(tmp_path)
        assert browser.open(tmp_path / "report.html") == []
        assert archive.namelist() == ["report.html", *browser.each(".files a", "e.download")]


def test_the_handouts_summary_fits_the_page(browser, tmp_path):
    page = tmp_path / "handout.html"
    assert command("experiment", "handout", "--out", tmp_path, "--report", page).status == 0
    browser.open(page)
    assert browser.each("#section-1 .scroll", "e.scrollWidth - e.clientWidth") == [0]
