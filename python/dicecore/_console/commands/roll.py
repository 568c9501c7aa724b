"""`roll`: rolls in bulk."""

import json
import sys
from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ... import DiceStream
from ..._checks import check_int
from ..._files import replacing
from ..._text import counted, plain
from ..arguments import Arguments, Parser, whole_number
from ..flags import check_output, declare_output, declare_seed, seed_note
from ..output import declare_json, report
from ..progress import progress

_MOST_ROLLS = 10**9
# docs/dice.md fixes the length of a stream, and the dice in each roll.
_STREAM_ROLLS, _DICE = 2**60, 5
_ROLLS_PER_SLICE = 2**18


def declare(parser: Parser) -> None:
    parser.add_argument("rolls", nargs="?", type=whole_number, help="how many rolls (default: 1)")
    parser.number("--count", "the same, as a flag")
    declare_seed(parser)
    parser.number("--game", "which of the seed's games", 0)
    parser.number("--start", "the first roll's number", 0)
    declare_output(parser, "--output", "save them as .npy, .csv or .json, or else as text")
    declare_json(parser)


def run(arguments: Arguments) -> None:
    if arguments.rolls is not None:
        arguments.reject(["count"], "repeats the number of rolls")
    count = next(n for n in (arguments.rolls, arguments.count, 1) if n is not None)
    count = check_int("the number of rolls", count, 1, _MOST_ROLLS)
    start = check_int("--start", arguments.start, 0, _STREAM_ROLLS - count)
    stream = DiceStream(arguments.seed, arguments.game)
    data = {"seed": hex(stream.seed), "game": stream.game, "start": start, "count": count}

    # Rolls are made a slice at a time, so that memory does not grow with the count.
    def slices(update: Callable[[float], object] | None = None) -> Iterator[NDArray[np.uint8]]:
        for done in range(0, count, _ROLLS_PER_SLICE):
            if update:
                update(done / count)
            yield stream.rolls(min(_ROLLS_PER_SLICE, count - done), start + done)

    if arguments.output is not None:
        path = check_output(Path(arguments.output), arguments)
        with replacing(path) as file, progress("Rolling") as update:
            file.writelines(_as_file(arguments.output.lower(), data, count, slices(update)))
        saved = f"Saved {counted(count, 'roll')} in {plain(arguments.output)}."
        report(
            arguments, data | {"file": arguments.output}, saved, seed_note(arguments, stream.seed)
        )
    else:
        for part in _as_file(".json" if arguments.json else "", data, count, slices()):
            sys.stdout.write(part.decode())


def _as_file(
    name: str, data: dict[str, object], count: int, slices: Iterator[NDArray[np.uint8]]
) -> Iterator[bytes]:
    """The rolls in the format that a file's name asks for."""
    if name.endswith(".npy"):
        header = BytesIO()
        layout = {"descr": "|u1", "fortran_order": False, "shape": (count, _DICE)}
        np.lib.format.write_array_header_1_0(header, layout)
        yield header.getvalue()
        yield from (rolls.tobytes() for rolls in slices)
    elif name.endswith(".json"):
        # The object is left open for the rolls, and each roll but the first follows a comma.
        yield f'{json.dumps(data)[:-1]}, "rolls": ['.encode()
        for index, rolls in enumerate(slices):
            yield _as_text(rolls, b",[", b",", b"]")[0 if index else 1 :]
        yield b"]}\n"
    else:
        between = b"," if name.endswith(".csv") else b" "
        yield from (_as_text(rolls, b"", between, b"\n") for rolls in slices)


def _as_text(rolls: NDArray[np.uint8], before: bytes, between: bytes, after: bytes) -> bytes:
    """Formats all the rolls at once, by adding their faces to the digits of `0 0 0 0 0`."""
    template = np.frombuffer(before + between.join([b"0"] * _DICE) + after, np.uint8)
    text = np.tile(template, (len(rolls), 1))
    text[:, template == ord("0")] += rolls
    return text.tobytes()
