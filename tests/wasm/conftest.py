"""These tests need the built package, so only `.ci/run wasm` names their files."""

import pytest

from support import ROOT


@pytest.fixture(scope="session")
def package():
    folder = ROOT / "target" / "wasm"
    assert (folder / "dicecore.wasm").exists(), "run scripts/build-wasm first"
    return folder
