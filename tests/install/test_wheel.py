"""Each way to install the Python package, into a new environment outside the checkout."""

import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.manual.pages import code_in

pytestmark = pytest.mark.wheel

PIP = (sys.executable, "-m", "pip", "--disable-pip-version-check")
# What any Linux has, and any compiled program needs.
RUNTIME = re.compile(r"ld-linux|linux-vdso|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so")
# Their licences are in docs/dependencies.md; none is the GPL.
BUNDLED = {"aec", "boost_program_options", "expat", "sz", "tbb", "z"}
JOBS = {"toy_tracking.json": 1, "lep.json": 100, "pp_partons.json": 10, "calorimeter.json": 1}
DIGESTS = f"""
import bunchtrain
print([bunchtrain.Job(job, events=events, digest=True).run()["digest"] for job, events in {JOBS}.items()])
"""


def call(*command: str | Path, cwd: Path, **variables: str) -> str:
    """With no variable that leads to the build."""
    paths = ("PYTHONPATH", "LD_LIBRARY_PATH", "BUNCHTRAIN_PYTHON")
    environment = {name: value for name, value in os.environ.items() if name not in paths} | variables
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def install(folder: Path, *arguments: str | Path) -> Path:
    """Returns the new environment's folder of programs."""
    programs = folder / "new environment" / "bin"
    call(sys.executable, "-m", "venv", "--without-pip", programs.parent, cwd=folder)
    call(*PIP, "--python", programs / "python", "install", "--no-compile", *arguments, cwd=folder)
    return programs


@pytest.fixture(scope="module")
def digests(build: Path) -> str:
    return call(sys.executable, "-c", DIGESTS, cwd=build, PYTHONPATH=str(build / "python"))


@pytest.fixture(scope="module")
def wheel(root: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("wheel")
    call(*PIP, "wheel", "--no-deps", root, cwd=folder)
    (file,) = folder.glob("*.whl")
    return file


@pytest.fixture(scope="module")
def programs(wheel: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Of an environment with the wheel and its dependencies."""
    return install(tmp_path_factory.mktemp("user"), wheel)


def check_package_and_command(programs: Path, folder: Path, digests: str) -> None:
    assert call(programs / "python", "-c", DIGESTS, cwd=folder) == digests
    options = ("--events", "100", "--set", "digest=true", "--overlay", "hdf5.json", "--out", "out")
    call(programs / "bunchtrain", "run", "lep.json", *options, cwd=folder)
    assert json.loads((folder / "out" / "summary.json").read_text())["digest"] in digests


def test_the_wheel_gives_the_package_and_the_command(
    root: Path, programs: Path, digests: str, tmp_path: Path
) -> None:
    check_package_and_command(programs, tmp_path, digests)
    (example,) = code_in(root / "README.md", "python")
    beside_h5py = (
        "import h5py; h5py.File('out/events.h5'); bt.Job('lep.json', 'hdf5.json').run('again', events=9)"
    )
    call(programs / "python", "-c", example + beside_h5py, cwd=tmp_path)
    call(programs / "bunchtrain", "report", "out", cwd=tmp_path)
    assert (tmp_path / "out" / "report.html").exists()


def test_the_wheel_carries_its_libraries_with_their_licences(wheel: Path, programs: Path) -> None:
    names = zipfile.ZipFile(wheel).namelist()
    assert {"_bunchtrain.pyi", "bunchtrain/py.typed"} <= set(names)
    libraries = [re.fullmatch(r"bunchtrain/_tree/lib/lib(?!bt_)(\w+)\.so.*", name) for name in names]
    assert {"tbb"} <= {library[1] for library in libraries if library} <= BUNDLED
    assert sum("/licences/" in name for name in names) > len(BUNDLED)
    if "BT_LEVELS" not in os.environ.get("CMAKE_ARGS", "") and os.uname().machine == "x86_64":
        assert {"baseline", "x86-64-v3", "x86-64-v4"} <= {Path(name).parent.name for name in names}

    (packages,) = programs.parent.glob("lib/python*/site-packages")
    binaries = [name for name in names if name.endswith((".so", "/bin/bunchtrain"))]
    for line in call("ldd", *binaries, cwd=packages).splitlines():
        if "=>" in line:
            assert RUNTIME.search(line) or f"=> {packages}/" in line, line


def test_a_plugin_builds_against_the_wheel_and_loads(root: Path, programs: Path, tmp_path: Path) -> None:
    python, example = programs / "python", root / "examples" / "01_plugin"
    prefix = call(
        python, "-c", "import bunchtrain; print(bunchtrain.program().parents[1], end='')", cwd=tmp_path
    )
    call("cmake", "-S", example, "-B", ".", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    call("cmake", "--build", ".", cwd=tmp_path)
    script = (
        "import bunchtrain, sys; print(bunchtrain.Job(sys.argv[1], plugins=['example.so']).run()['modules'])"
    )
    assert "'negative': 0" in call(python, "-c", script, example / "job.json", cwd=tmp_path)


@pytest.mark.parametrize("source", ["{}", "git+file://{}"])
def test_pip_installs_from_the_sources(source: str, root: Path, digests: str, tmp_path: Path) -> None:
    """git+file takes what is committed. Of the dependencies, jobs need only NumPy."""
    programs = install(tmp_path, "--no-deps", source.format(root), "numpy")
    check_package_and_command(programs, tmp_path, digests)
