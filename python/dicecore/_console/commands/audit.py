"""`audit`: statistical tests of the dice."""

from ... import ChiSquare, DiceStream, audit
from ..arguments import Arguments, Parser
from ..flags import declare_seed, seed_note
from ..output import declare_json, progress, prose, report
from ..text import counted, table

FAILED = 1


def declare(parser: Parser) -> None:
    """Adds the flags."""
    parser.number("--rolls", "how many rolls to test", 2_000_000)
    declare_seed(parser)
    parser.number("--game", "which of the seed's games", 0)
    declare_json(parser)


def run(arguments: Arguments) -> int:
    """Tests a stream, and exits with 1 if it fails."""
    stream = DiceStream(arguments.seed, arguments.game)
    with progress("Rolling") as draw:
        found = audit(stream, arguments.rolls, progress=draw)
    shares = [f"{count / sum(found.faces):.3%}" for count in found.faces]
    results = [
        (test.name, f"{test.statistic:.1f}", test.freedom, f"{test.p_value:.4f}", _verdict(test))
        for test in found.tests
    ]
    report(
        arguments,
        {**found.to_dict(), "seed": hex(stream.seed)},
        f"{found.rolls:,} rolls of five dice.",
        table([("Face", *range(1, len(shares) + 1)), ("Share", *shares)]),
        prose(
            f"A die averages {found.odd_mean:.4f} on odd rolls and {found.even_mean:.4f} on even",
            f"ones (fair: 3.5). Five alike came {counted(found.five_alike, 'time')}",
            f"(expected: {found.five_alike_expected:,.1f}).",
        ),
        table([("Chi-square test", "Statistic", "Freedom", "p", ""), *results]),
        "The dice passed." if found.passed else "The dice FAILED.",
        seed_note(arguments, stream.seed),
    )
    return 0 if found.passed else FAILED


def _verdict(test: ChiSquare) -> str:
    return "ok" if test.passed else "FAIL"
