"""`python -m tui` is the same as `qmaze`."""

import sys

from tui.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
