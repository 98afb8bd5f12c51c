"""The Python package's reader of YODA, under libFuzzer by way of Atheris."""

import os
import signal
import sys
import warnings
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import ModuleType

PACKAGE = Path(__file__).resolve().parents[3] / "python" / "bunchtrain"
CPU_SECONDS_FOR_AN_INPUT = 20


def is_refused(read: Callable[[Path], object], file: Path) -> bool:
    """Any other exception is a fault, and so is a refusal that does not name the file."""
    try:
        read(file)
    except ValueError as error:
        if not str(error).startswith(str(file)):
            raise
        return True
    return False


def main() -> None:
    import atheris

    # The reader needs none of the package's compiled part, which its __init__.py would load.
    sys.modules["bunchtrain"] = ModuleType("bunchtrain")
    sys.modules["bunchtrain"].__path__ = [str(PACKAGE)]
    import_module("hist")  # not ours, so not instrumented
    with atheris.instrument_imports():
        reader = import_module("bunchtrain.yoda")
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGPROF, lambda *_: os.abort())
    signal.signal(signal.SIGXCPU, lambda *_: signal.raise_signal(signal.SIGUSR1))  # libFuzzer then finishes
    file = Path("input.yoda")

    def try_input(content: bytes) -> None:
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_FOR_AN_INPUT)
        file.write_bytes(content)
        is_refused(reader.read, file)

    atheris.Setup(sys.argv, try_input)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
