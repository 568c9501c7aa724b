"""A progress bar for slow work."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

# Quicker work shows no bar, and so does not wait for rich to be imported.
_DELAY_SECONDS = 0.3


@contextmanager
def progress(label: str) -> Iterator[Callable[[float], object]]:
    """Shows a bar and the time left on standard error, if that is a terminal, until the block ends.

    Gives a callback for the fraction done. Until it is called, the bar only pulses.
    """
    listeners: list[Callable[[float], object]] = []

    def update(fraction: float) -> None:
        for listener in listeners:
            listener(fraction)

    def show_bar() -> None:
        from rich.console import Console
        from rich.progress import Progress

        console = Console(stderr=True)
        if console.is_interactive:
            bar = Progress(
                console=console, transient=True, redirect_stdout=False, redirect_stderr=False
            )
            task = bar.add_task(label, total=None)
            listeners.append(lambda fraction: bar.update(task, total=1, completed=fraction))
            shown.enter_context(bar)

    if not sys.stderr.isatty():
        yield update
        return
    with ExitStack() as shown:
        timer = threading.Timer(_DELAY_SECONDS, show_bar)
        timer.start()
        try:
            yield update
        finally:
            timer.cancel()
            timer.join()
