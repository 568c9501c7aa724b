"""`python -m dicecore`."""

import sys

from ._console.main import main

if __name__ == "__main__":
    sys.exit(main())
