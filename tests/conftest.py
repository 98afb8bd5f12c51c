import os
import signal
import sys
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.standalone.program")

ROOT = Path(__file__).resolve().parent.parent


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--build", type=Path, default=ROOT / "build", help="the build folder under test")
    parser.addoption("--other-build", type=Path, help="one of another compiler, to compare results with")


def pytest_configure(config: pytest.Config) -> None:
    """Lets the tests, and the interpreters that they start, import the build's `bunchtrain`."""
    package = str(Path(config.getoption("--build")).resolve() / "python")
    sys.path.insert(0, package)
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [package, os.environ.get("PYTHONPATH")]))
    # A shell's background job ignores Ctrl-C, and so would the programs that the tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:  # nohup; a handler is not inherited
        signal.signal(signal.SIGHUP, lambda *_: None)


@pytest.fixture(scope="session")
def root() -> Path:
    return ROOT


@pytest.fixture(scope="session")
def build(request: pytest.FixtureRequest) -> Path:
    folder = Path(request.config.getoption("--build")).resolve()
    if not (folder / "bin" / "bunchtrain").exists():
        pytest.fail(f"{folder} holds no program; run `make test`", pytrace=False)
    return folder


@pytest.fixture(scope="session")
def reference() -> Path:
    """mkFit's event files and their scorer, which are not part of the repository."""
    folder = (
        Path(os.environ.get("BT_SHARED_DIR") or ROOT.parent / "shared").resolve() / "reference" / "tracking"
    )
    if not folder.is_dir():
        pytest.skip(f"no reference files in {folder}; set BT_SHARED_DIR")
    return folder
