"""Requests generated from /openapi.json, valid and not, must never crash the server.

pytest collects this file only by name.
"""

import subprocess
import sys

import pytest

from serving import serving

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
    "negative_data_rejection",
]


@pytest.mark.parametrize("kind", ["yatzy", "drop-dead"])
def test_schemathesis_finds_no_fault(kind, tmp_path):
    with serving() as client:
        # Made-up ids would only ever get 404, so every request is about this game.
        state = client.act(client.new_game(kind=kind, players=["Ada"]), "roll")
        settings = f'[parameters]\n"path.id" = "{state["id"]}"\n'
        (tmp_path / "schemathesis.toml").write_text(settings)
        command = [
            *(sys.executable, "-m", "schemathesis.cli"),
            *("run", str(client.base_url.join("/openapi.json"))),
            *("--checks", ",".join(CHECKS), "--phases", "examples,coverage,fuzzing"),
            *("--seed", "1", "--max-examples", "40", "--workers", "1"),
        ]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=1200)
        print(result.stdout, result.stderr)
        assert (result.returncode, "generated" in result.stdout) == (0, True)
