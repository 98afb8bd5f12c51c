import shutil
from pathlib import Path

import pytest

from tests.standalone.program import Output, Program


@pytest.fixture
def program(build: Path, tmp_path: Path) -> Program:
    return Program(build / "bin" / "bunchtrain", tmp_path)


@pytest.fixture(scope="session")
def plain(build: Path, tmp_path_factory: pytest.TempPathFactory) -> Output:
    """The chain job on one thread, with the default batch size. Only to be read."""
    runner = Program(build / "bin" / "bunchtrain", tmp_path_factory.mktemp("plain"))
    output = runner.run_chain("--threads", 1, "--backend", "cpu")
    assert output.results("tracking")["tracks"] > 700
    return output


@pytest.fixture
def earlier(plain: Output, program: Program) -> Output:
    """A finished job's files in the folder `out`."""
    return Output(shutil.copytree(plain.folder, program.folder / "out"))
