"""The project as a whole: its layers, its docstring examples, and how it installs."""

import ast
import doctest
import importlib
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from support import ROOT

LAYERS = ["fst", "grammars", "learners", "scripts"]
SHIPPED = [
    path.relative_to(ROOT)
    for layer in LAYERS
    for path in sorted((ROOT / layer).rglob("*"))
    if path.is_file()
    and "__pycache__" not in path.parts
    and path.relative_to(ROOT).parts[:2] not in {("scripts", n) for n in ("dev", "run", "test")}
]
MODULES = [path for path in SHIPPED if path.suffix == ".py"]


def test_imports_go_one_way():
    for path in MODULES:
        for node in ast.walk(ast.parse((ROOT / path).read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                for alias in node.names:
                    name = [
                        *filter(None, getattr(node, "module", "").split(".")),
                        *alias.name.split("."),
                    ]
                    if name[0] == "phonolearn":
                        assert LAYERS.index(name[1]) <= LAYERS.index(path.parts[0]), (path, name)


@pytest.mark.parametrize(
    "path", [path for path in MODULES if ">>>" in (ROOT / path).read_text("utf-8")], ids=str
)
def test_docstring_examples(path):
    name = ".".join(["phonolearn", *path.with_suffix("").parts]).removesuffix(".__init__")
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.testmod(importlib.import_module(name), optionflags=flags).failed == 0


def run(*line, **options):
    done = subprocess.run(list(map(str, line)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    """A copy of the checkout, so that building leaves nothing in the real one."""
    for name in LAYERS:
        shutil.copytree(ROOT / name, tmp_path / "source" / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, tmp_path / "source")
    return tmp_path / "source"


def wheel(source):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
    [path] = source.glob("dist/*.whl")
    packed = {name for name in zipfile.ZipFile(path).namelist() if name.startswith("phonolearn/")}
    assert packed == {f"phonolearn/{name.as_posix()}" for name in SHIPPED}
    return path


def git_url(source):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
        run(*git, *arguments, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("route", [wheel, git_url])
def test_the_installed_demo_runs_beside_a_users_own_fst_and_grammars(route, source, tmp_path):
    site, home = tmp_path / "site", tmp_path / "home"
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation"]
    run(*pip, "--no-index", "--no-compile", "--target", site, route(source))
    (home / "grammars").mkdir(parents=True)
    for name in ("fst.py", "grammars/__init__.py"):
        (home / name).write_text("raise SystemExit('the user\\'s own module was imported')")
    program = (
        "import sys; from phonolearn.scripts.cli.main import run; status = run(['demo']); "
        "files = [m.__file__ for n, m in sys.modules.items() if n.startswith('phonolearn.')]; "
        f"assert all(file.startswith({str(site)!r}) for file in files); sys.exit(status)"
    )
    environment = os.environ | {"PYTHONPATH": str(site), "PYTHONIOENCODING": "utf-8"}
    assert "wʌɡz" in run(sys.executable, "-c", program, cwd=home, env=environment, encoding="utf-8")
    assert (site / "bin" / "phonolearn").exists()
