"""The `bunchtrain` command of an installed package, and `python -m bunchtrain`."""

import os
import signal
import sys

from bunchtrain._paths import program


def main() -> None:
    """Becomes the program."""
    os.environ.setdefault("BUNCHTRAIN_PYTHON", sys.executable)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program would inherit that
    os.execv(program(), ["bunchtrain", *sys.argv[1:]])


if __name__ == "__main__":
    main()
