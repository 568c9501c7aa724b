"""`audit`: statistical tests of the dice."""

from ... import DiceStream, audit
from ..._display.layout import table
from ..._text import counted
from ..arguments import Arguments, Parser
from ..flags import declare_seed, seed_note
from ..output import declare_json, prose, report
from ..progress import progress

_TESTS_FAILED = 1


def declare(parser: Parser) -> None:
    parser.number("--rolls", "how many rolls to test", 2_000_000)
    declare_seed(parser)
    parser.number("--game", "which of the seed's games", 0)
    declare_json(parser)


def run(arguments: Arguments) -> int:
    stream = DiceStream(arguments.seed, arguments.game)
    with progress("Rolling") as update:
        found = audit(stream, arguments.rolls, progress=update)
    percentages = [f"{count / sum(found.faces):.3%}" for count in found.faces]
    results = []
    for test in found.tests:
        figures = (f"{test.statistic:.1f}", test.freedom, f"{test.p_value:.4f}")
        results.append((test.name, *figures, "ok" if test.passed else "FAIL"))
    report(
        arguments,
        {**found.to_dict(), "seed": hex(stream.seed)},
        f"{found.rolls:,} rolls of five dice.",
        table([("Face", *range(1, len(percentages) + 1)), ("Share", *percentages)]),
        prose(
            f"A die averages {found.odd_mean:.4f} on odd rolls and {found.even_mean:.4f} on even",
            f"ones (fair: 3.5). Five alike came {counted(found.five_alike, 'time')}",
            f"(expected: {found.five_alike_expected:,.1f}).",
        ),
        table([("Chi-square test", "Statistic", "Freedom", "p", ""), *results]),
        "The dice passed." if found.passed else "The dice FAILED.",
        seed_note(arguments, stream.seed),
    )
    return 0 if found.passed else _TESTS_FAILED
