"""LaTeX tables, compiled and read back."""

import shutil
import string
import subprocess
import unicodedata

import pytest

from phonolearn.fst.results import ResultTable
from phonolearn.grammars import ot
from phonolearn.scripts.reports import latex_table

WORDS = [
    "ˈwʌɡˌzɪːʃ",
    "*Coda",
    "[+voice]",
    r"\input{absent}",
    r"\end{document}",
    "^^5cx",
    "=1+1",
    "<script>",
    "L'H`L''``",
    "a---b>>c<<d,,e!`f?`",
    string.punctuation,
]


def printed(source, engine, folder):
    for program in (engine, "pdftotext"):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
    if engine == "lualatex" and subprocess.call(["kpsewhich", "luaotfload.sty"]):
        pytest.skip("LuaLaTeX's font loader is not installed")
    (folder / "table.tex").write_text(source, "utf-8")
    line = [engine, "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", "table.tex"]
    done = subprocess.run(line, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout
    log = (folder / "table.log").read_text("utf-8", "replace")
    assert "Missing character" not in log
    assert "Overfull" not in log
    line = ["pdftotext", "-layout", "table.pdf", "-"]
    return subprocess.check_output(line, cwd=folder, encoding="utf-8")


@pytest.mark.parametrize("engine", ["xelatex", "lualatex"])
def test_every_kind_of_table_compiles_and_text_stays_text(engine, tmp_path):
    short = ResultTable(("[word]", "p_%"), [(word, 0.5) for word in WORDS])
    long = ResultTable(("*n", "note"), [(n, "tʰn̩ kʷã " * (n % 12)) for n in range(90)])
    rows = [["", "", "", "*#", "[B]"], ["a&b", "*a", 1, 0, 1], ["", "[b]", 0, 1, 1]]
    tableau = ot.read_tableaux(rows)[0].ranked(["*#", "[B]"])
    more = [latex_table(long, "Long & wide"), latex_table(long), latex_table(tableau)]
    more.append(latex_table(ResultTable(("empty",), [])))
    top, end, _ = latex_table(short, WORDS[-1], document=True).rpartition(r"\end{document}")
    text = printed("\n\n".join([top, *more, end]), engine, tmp_path)
    lines = [line.split() for line in unicodedata.normalize("NFC", text).splitlines()]
    for word in WORDS:
        assert [word, "0.500"] in lines
    assert ["Table", "1:", WORDS[-1]] in lines
    assert ["[b]", "*!", "*"] in lines
    assert sum(line[:1] == ["89"] for line in lines) == 2


def test_a_wide_table_gets_wide_paper(tmp_path):
    table = ResultTable(tuple(f"/H H H {n}/" for n in range(40)), [["H' H` H` H`"] * 40])
    assert "39/" in printed(latex_table(table, document=True), "xelatex", tmp_path)


def test_a_tableau_is_ruled_and_shaded():
    tableau = ot.system("walker").ranked("LightR >> PkL").evaluate("H H", rivals=["H H'"])
    lines = latex_table(tableau).splitlines()
    assert lines[0] == r"\begin{tabular}{|l||c|c|}"
    assert sum("☞" in line for line in lines) == 1
    assert "".join(lines).count(r"\cellcolor") == sum(map(len, tableau.idle()))
