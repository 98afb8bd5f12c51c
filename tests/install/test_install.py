"""Installs the build, moves the tree, and uses it with nothing of the checkout."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

import pytest


def call(*command: str | Path, cwd: Path | None = None) -> str:
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def prefix(build: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("install")
    call("cmake", "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved tree")


@pytest.fixture(scope="module")
def example(root: Path, prefix: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A copy of the example, built as docs/plugins.md says."""
    folder: Path = shutil.copytree(
        root / "examples" / "01_plugin", tmp_path_factory.mktemp("user") / "plugin"
    )
    call("cmake", "-S", ".", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=folder)
    call("cmake", "--build", "build", cwd=folder)
    return folder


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
