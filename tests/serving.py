"""`dicecore web` in a process of its own, and a client for it."""

import re
import subprocess
import tempfile
from contextlib import contextmanager

import httpx

from support import PATIENCE, PROGRAM


class Client(httpx.Client):
    def __init__(self, address, process=None):
        super().__init__(base_url=address, timeout=PATIENCE, trust_env=False)
        self.process = process

    def new_game(self, **request):
        return self.post("/api/games", json=request).raise_for_status().json()

    def state(self, game_id):
        return self.get(f"/api/games/{game_id}").raise_for_status().json()

    def attempt(self, state, action, **details):
        body = {"revision": state["revision"], "action": action, **details}
        return self.post(f"/api/games/{state['id']}/actions", json=body)

    def act(self, state, action, **details):
        return self.attempt(state, action, **details).raise_for_status().json()


@contextmanager
def serving(*flags, port=0, program=PROGRAM):
    """Yields a `Client` of a new server, which must print no error."""
    command = [*program, "web", "--no-browser", "--port", str(port), *map(str, flags)]
    with (
        tempfile.TemporaryFile("w+") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())
            with Client(address[0], process) as client:
                yield client
        finally:
            process.kill()
            errors.seek(0)
            printed = errors.read()
            assert not printed, printed
