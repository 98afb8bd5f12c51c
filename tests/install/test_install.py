"""Installs the build, moves the tree, and uses it with nothing of the checkout."""

import json
import re
import subprocess
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pytest

from tests.manual.pages import follow
from tests.standalone.program import Program
from tests.surface.listing import public_headers


def call(*command: str | Path, cwd: Path | None = None) -> str:
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def prefix(build: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("install")
    home = folder / "moved home"
    home.mkdir()
    call("cmake", "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(home / "bunchtrain")


@pytest.fixture(scope="module")
def example(root: Path, prefix: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("user")
    assert "min_pt: number in GeV" in follow(root / "docs" / "plugins.md", folder, HOME=str(prefix.parent))
    return folder / "my_plugin"


def run(prefix: Path, folder: Path, *arguments: str) -> dict[str, Any]:
    call(prefix / "bin" / "bunchtrain", "run", *arguments, "--set", "digest=true", "--out", "out", cwd=folder)
    summary: dict[str, Any] = json.loads((folder / "out" / "summary.json").read_text())
    return summary


def test_nothing_installed_refers_to_the_checkout(root: Path, build: Path, prefix: Path) -> None:
    assert [file for file in prefix.rglob("*") if file.is_symlink()] == []
    texts = {file: file.read_text() for file in prefix.rglob("*.cmake")}
    for binary in [prefix / "bin" / "bunchtrain", *prefix.rglob("*.so")]:
        texts[binary] = call("objdump", "--private-headers", binary)
    assert [file for file, text in texts.items() if f"{root}/" in text or f"{build}/" in text] == []


def test_the_moved_program_runs_a_shipped_job_from_anywhere(
    build: Path, prefix: Path, tmp_path: Path
) -> None:
    job = ("toy_tracking.json", "--events", "3")
    assert run(prefix, tmp_path, *job)["digest"] == run(build, tmp_path, *job)["digest"]


def test_the_example_plugin_adds_a_module_and_a_standard_function(prefix: Path, example: Path) -> None:
    job = ("job.json", "--plugin", "build/example.so", "--backend", "cpu")
    no_filter = "modules.tracking.iteration.m_post_bkfit_filter_name=null"
    unfiltered = run(prefix, example, *job, "--set", no_filter)["modules"]["charges"]["results"]
    filtered = run(prefix, example, *job)["modules"]["charges"]["results"]
    assert min(unfiltered["positive"], unfiltered["negative"]) > 100
    assert filtered == {"positive": pytest.approx(unfiltered["positive"], rel=0.01), "negative": 0}


def test_a_host_only_function_works_on_a_device_and_is_reported(prefix: Path, example: Path) -> None:
    job = ("job.json", "--plugin", "build/example.so", "--events", "2")
    on_host = run(prefix, example, *job, "--backend", "cpu")
    on_device = run(prefix, example, *job, "--backend", "emulated")
    assert on_device["digest"] == on_host["digest"]
    assert "example:positive" in json.dumps(on_device["modules"]["tracking"])
    assert "example:positive" not in json.dumps(on_host["modules"]["tracking"])


def test_the_installed_headers_are_public_or_marked(root: Path, prefix: Path) -> None:
    folder = prefix / "include" / "bunchtrain"
    texts = {str(file.relative_to(folder)): file.read_text() for file in folder.rglob("*.h")}
    public = {header for header in public_headers(root) if header in texts or "Geant4" not in header}
    assert {header for header, text in texts.items() if not text.startswith("// Internal")} == public
    assert {
        header for text in texts.values() for header in re.findall(r'#include "(.*)"', text)
    } <= texts.keys()
    assert "Core/Tracking/TrackFinder.h" not in texts


def test_a_plugin_brings_a_kernel_for_every_backend(root: Path, prefix: Path, tmp_path: Path) -> None:
    printed = follow(root / "docs" / "writing-a-kernel.md", tmp_path, HOME=str(prefix.parent))
    digests = re.findall(r"^digest (\w+)", printed, re.MULTILINE)
    assert digests == 4 * digests[:1]
    folder = tmp_path / "my_kernel"
    kernels = folder / "build" / "kinematics.kernels"
    shipped = prefix / "lib" / "bunchtrain" / "kernels"
    assert {each.name for each in kernels.iterdir()} == {each.name for each in shipped.iterdir()}

    job = ("job.json", "--plugin", "build/kinematics.so", "--events", "20")
    run(prefix, folder, *job, "--overlay", "hdf5.json")
    with h5py.File(folder / "out" / "events.h5") as file:
        px, py, pz = (file[f"products/decays.particles/{name}"][:] for name in ("px", "py", "pz"))
        pt, eta = (file[f"products/kinematics.kinematics/{name}"][:] for name in ("pt", "eta"))
    assert pt == pytest.approx(np.hypot(px, py))
    assert (pt * np.sinh(eta))[pt > 0] == pytest.approx(pz[pt > 0])

    kernels.rename(folder / "lost")
    complaint = Program(prefix / "bin" / "bunchtrain", folder).refuse("run", *job)
    assert re.search(r"its kernels for \S+ are missing: .*/kinematics\.kernels/", complaint)
