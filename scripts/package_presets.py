"""Writes the presets and package.json into the WebAssembly package. scripts/build-wasm runs it."""

import json
import sys
from pathlib import Path

import dicecore
from dicecore import yatzy


def main(package: Path) -> None:
    presets = package / "presets"
    presets.mkdir(exist_ok=True)
    (presets / "index.json").write_text(json.dumps(yatzy.ALL_PRESETS))
    for name in yatzy.ALL_PRESETS:
        exported = json.dumps(yatzy.export_rules(name), separators=(",", ":"))
        (presets / f"{name}.json").write_text(exported)

    manifest = json.loads((Path(__file__).parents[1] / "js" / "package.json").read_text())
    manifest["version"] = dicecore.__version__
    (package / "package.json").write_text(json.dumps(manifest, indent=2))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
