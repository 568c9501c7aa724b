"""`roll` and `audit`."""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from io import BytesIO

import numpy as np
from numpy.typing import NDArray

from ... import _audit
from ..._checks import DICE, FACES, Progress, check_int
from ..._stream import MAX_BULK, ROLLS, DiceStream
from ..._text import counted, plain, table
from ..arguments import Arguments
from ..files import new_file
from ..output import progress, prose, report, seed_note
from ..values import refuse_flags

FAILED = 1
_SLICE = 2**18


def roll(arguments: Arguments) -> None:
    """Prints or saves rolls, a slice at a time, so that memory does not grow with the count."""
    if arguments.rolls is not None:
        refuse_flags(arguments, ["count"], "repeats the number of rolls")
    count = next(n for n in (arguments.rolls, arguments.count, 1) if n is not None)
    count = check_int("the number of rolls", count, 1, MAX_BULK)
    start = check_int("--start", arguments.start, 0, ROLLS - count)
    stream = DiceStream(arguments.seed, arguments.game)
    data = {"seed": hex(stream.seed), "game": stream.game, "start": start, "count": count}

    def slices(draw: Progress | None = None) -> Iterator[NDArray[np.uint8]]:
        for done in range(0, count, _SLICE):
            if draw:
                draw(done / count)
            yield stream.rolls(min(_SLICE, count - done), start + done)

    if arguments.output is not None:
        with new_file(arguments) as file, progress("Rolling") as draw:
            file.writelines(_as_file(arguments.output.lower(), data, count, slices(draw)))
        saved = f"Saved {counted(count, 'roll')} in {plain(arguments.output)}."
        report(
            arguments, data | {"file": arguments.output}, saved, seed_note(arguments, stream.seed)
        )
    else:
        for part in _as_file(".json" if arguments.json else "", data, count, slices()):
            sys.stdout.write(part.decode())


def audit(arguments: Arguments) -> int:
    """Tests a stream, and exits with 1 if it fails."""
    stream = DiceStream(arguments.seed, arguments.game)
    with progress("Rolling") as draw:
        found = _audit.audit(stream, arguments.rolls, progress=draw)
    tests = [test._asdict() | {"passed": test.passed} for test in found.tests]
    shares = [f"{count / sum(found.faces):.3%}" for count in found.faces]
    results = [
        (name, f"{statistic:.1f}", freedom, f"{p_value:.4f}", "ok" if passed else "FAIL")
        for name, statistic, freedom, p_value, passed in map(dict.values, tests)
    ]
    report(
        arguments,
        asdict(found) | {"tests": tests, "passed": found.passed, "seed": hex(stream.seed)},
        f"{found.rolls:,} rolls of five dice.",
        table([("Face", *FACES), ("Share", *shares)]),
        prose(
            f"A die averages {found.odd_mean:.4f} on odd rolls and {found.even_mean:.4f} on even",
            f"ones (fair: 3.5). Five alike came {found.five_alike:,} times",
            f"(expected: {found.five_alike_expected:,.1f}).",
        ),
        table([("Chi-square test", "Statistic", "Freedom", "p", ""), *results]),
        "The dice passed." if found.passed else "The dice FAILED.",
        seed_note(arguments, stream.seed),
    )
    return 0 if found.passed else FAILED


def _as_file(
    name: str, data: dict[str, object], count: int, slices: Iterator[NDArray[np.uint8]]
) -> Iterator[bytes]:
    """The rolls in the format that a file's name asks for."""
    if name.endswith(".npy"):
        header = BytesIO()
        layout = {"descr": "|u1", "fortran_order": False, "shape": (count, DICE)}
        np.lib.format.write_array_header_1_0(header, layout)
        yield header.getvalue()
        yield from (rolls.tobytes() for rolls in slices)
    elif name.endswith(".json"):
        yield f'{json.dumps(data)[:-1]}, "rolls": ['.encode()
        for index, rolls in enumerate(slices):
            yield _as_text(rolls, b",[", b",", b"]")[0 if index else 1 :]
        yield b"]}\n"
    else:
        between = b"," if name.endswith(".csv") else b" "
        yield from (_as_text(rolls, b"", between, b"\n") for rolls in slices)


def _as_text(rolls: NDArray[np.uint8], before: bytes, between: bytes, after: bytes) -> bytes:
    template = np.frombuffer(before + between.join([b"0"] * DICE) + after, np.uint8)
    text = np.tile(template, (len(rolls), 1))
    text[:, template == ord("0")] += rolls
    return text.tobytes()
