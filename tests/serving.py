"""The web example, started with its one command."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager

from support import PATIENCE, ROOT

SERVER = ROOT / "examples" / "web" / "server.py"


@contextmanager
def serving(folder):
    """Gives the address of a server whose database and log are in `folder`."""
    log = folder / "log.txt"
    with log.open("w") as file:
        command = [sys.executable, SERVER, "--port", "0"]
        server = subprocess.Popen(command, cwd=folder, stdout=file, stderr=file)
    try:
        deadline = time.monotonic() + PATIENCE
        while not (address := re.search(r"running on (http://\S+) ", log.read_text())):
            assert server.poll() is None, log.read_text()
            assert time.monotonic() < deadline
            time.sleep(0.05)
        yield address[1]
    finally:
        server.terminate()
        server.wait(PATIENCE)
    assert "Traceback" not in log.read_text()
