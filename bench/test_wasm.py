"""The WebAssembly package in Node, beside the native engine. Run scripts/build-wasm first."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

import dicecore

PACKAGE = Path(__file__).parents[1] / "target" / "wasm"
pytestmark = pytest.mark.skipif(not PACKAGE.exists(), reason="needs scripts/build-wasm")

# Each prints the seconds for the first solve of a process, and the mean.
IN_NODE = """
const start = performance.now();
const {{ solve }} = await import({module});
const solver = await solve("{rules}");
console.log((performance.now() - start) / 1000, solver.expected());
"""
NATIVELY = """
import time
from dicecore.yatzy import solve
start = time.perf_counter()
solver = solve("{rules}", threads=1, exact=False)
print(time.perf_counter() - start, solver.expected())
"""


@pytest.mark.skipif("sse4.2" not in dicecore.instruction_sets(), reason="compares with SSE4.2")
@pytest.mark.parametrize(("rules", "rounds"), [("standard", 9), ("maxi", 3), ("maxi-saved", 2)])
def test_the_first_solve(table, monkeypatch, rules, rounds):
    monkeypatch.setenv("DICECORE_ISA", "sse4.2")
    module = json.dumps((PACKAGE / "dicecore.js").as_uri())
    commands = [
        ["node", "--input-type=module", "--eval", IN_NODE.format(module=module, rules=rules)],
        [sys.executable, "-c", NATIVELY.format(rules=rules)],
    ]
    runs = [
        [float(word) for word in subprocess.check_output(command).split()]
        for _ in range(rounds)
        for command in commands
    ]
    seconds, means = zip(*runs, strict=True)
    assert len(set(means)) == 1
    in_node, natively = min(seconds[0::2]), min(seconds[1::2])
    table.add(f"WebAssembly: first solve of {rules}", in_node, "s")
    work = f"WebAssembly: first solve of {rules} / natively on one thread"
    table.add(work, in_node / natively, "x its time", at_most=2)


def test_the_size(table):
    size = len(gzip.compress((PACKAGE / "dicecore.wasm").read_bytes()))
    table.add("WebAssembly: the module, gzipped", size / 1000, "KB", at_most=200)
