"""Imports point one way. pyproject.toml lists the layers."""

import pytest

from support import ROOT, run_python


def test_no_module_imports_from_a_layer_above_it_or_in_a_cycle():
    pytest.importorskip("importlinter", reason="it comes with the `test` extra")
    code = "from importlinter.cli import lint_imports; exit(lint_imports(no_cache=True))"
    result = run_python(code, cwd=ROOT, encoding="utf-8")
    assert result.returncode == 0, result.stdout
