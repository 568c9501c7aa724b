"""The examples in the manual, the docstrings and examples/ run, and say what is true."""

import ast
import doctest
import importlib
import inspect
import pkgutil
import re
import shlex
import shutil
import subprocess
import sys

import pytest

import dicecore
from support import PATIENCE, ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = sorted((ROOT / "examples").glob("*.py"))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pages_with("pycon")
def test_python_sessions(page):
    test = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, "", 0
    )
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    failed, attempted = runner.run(test)
    assert (failed, attempted > 0) == (0, True)


@pages_with("python")
def test_python_programs(page, tmp_path):
    for code in blocks(page, "python"):
        (tmp_path / "program.py").write_text(code)
        assert subprocess.run([sys.executable, "program.py"], timeout=PATIENCE).returncode == 0


@pages_with("console")
def test_commands_print_what_the_manual_shows(page):
    for block in blocks(page, "console"):
        for command, shown in re.findall(r"^\$ dicecore ?(.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            typed = re.findall(r"^.*> ?(.*)$", shown, re.M)
            result = run(*shlex.split(command), lines=typed)
            printed = iter(line.rstrip() for line in result.stdout.splitlines())
            assert result.returncode == 0
            for line in shown.splitlines():
                assert line == "..." or line in printed


def test_docstrings():
    # `doctest.testmod` would skip the public classes, which name another module as their own.
    runner, parser = doctest.DocTestRunner(), doctest.DocTestParser()
    names = [module.name for module in pkgutil.walk_packages(dicecore.__path__, "dicecore.")]
    for module in map(importlib.import_module, ["dicecore", *names]):
        if module.__file__.endswith(".py"):
            for node in ast.walk(ast.parse(inspect.getsource(module))):
                if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                    text = ast.get_docstring(node) or ""
                    runner.run(parser.get_doctest(text, vars(module), module.__name__, "", 0))
    assert runner.failures == 0
    assert runner.tries > 70


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_example_programs(example):
    result = subprocess.run([sys.executable, example], capture_output=True, timeout=PATIENCE)
    assert (result.returncode, result.stderr) == (0, b"")
    assert re.search(rb"\d\d", result.stdout)


def test_the_club_file_in_the_manual_is_the_example():
    assert (ROOT / "examples" / "club.toml").read_text() in blocks(
        ROOT / "docs" / "rules.md", "toml"
    )


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
