"""A request for advice beside a request that does nothing, over one open connection."""

import json
import os
import re
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

from measuring import seconds

REQUESTS = 200
ADVICE = json.dumps({"position": "standard.ca277Nacaaaaaaa.yziQT"}).encode()


def test_advice(table, tmp_path):
    command = [sys.executable, "-m", "dicecore", "web", "--no-browser", "--port", "0"]
    environment = os.environ | {"DICECORE_HOME": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            address = re.search(r"127\.0\.0\.1:\d+", server.stdout.readline())[0]
            # httpx's own overhead would be on both sides of the ratio, and flatter it.
            with closing(HTTPConnection(address)) as connection:

                def repeat(method, path, body=None):
                    for _ in range(REQUESTS):
                        connection.request(method, path, body, {"Content-Type": "application/json"})
                        reply = connection.getresponse()
                        assert (reply.status, len(reply.read()) > 0) == (200, True)

                _, advice, nothing = table.race(
                    lambda: repeat("POST", "/api/advice", ADVICE),
                    seconds(lambda: repeat("GET", "/api/version")),
                    rounds=15,
                )
        finally:
            server.kill()
    table.add("A warm /api/advice", 1000 * advice / REQUESTS, "ms")
    table.add("A warm /api/advice / an empty request", advice / nothing, "x its time", at_most=2)
