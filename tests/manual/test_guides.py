"""The guides' commands do what their pages say. tests/install follows the two that build plugins."""

import json
import os
import re
from pathlib import Path
from typing import Any

import pytest

from tests.manual.pages import code_in, follow
from tests.standalone.program import Output

# tests/python draws reports, which takes seconds. Here it is enough that the runs are there.
WITHOUT_REPORT = {"bunchtrain report": "report() { ls $1/summary.json $2/summary.json; }; report"}


@pytest.fixture(autouse=True)
def on_the_path(build: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", str(build / "bin"), prepend=os.pathsep)


def test_a_first_job(root: Path, tmp_path: Path) -> None:
    follow(root / "docs" / "first-job.md", tmp_path, WITHOUT_REPORT)
    first, weak = Output(tmp_path / "out" / "k0s"), Output(tmp_path / "out" / "weak")
    modules: dict[str, Any] = first.summary["modules"]
    assert 0 < modules["store"]["events"] == first.results("keep")["passed"] < modules["analysis"]["events"]
    assert weak.results("shower")["emissions"] < first.results("shower")["emissions"]
    assert (weak.folder / "events.hepmc3").stat().st_size > 0


def test_a_validation_run(root: Path, tmp_path: Path) -> None:
    follow(root / "docs" / "validation.md", tmp_path, WITHOUT_REPORT)
    default, greedy = (
        Output(tmp_path / "out" / name).results("validation") for name in ("default", "greedy")
    )
    assert default["efficiency"] > max(0.99, greedy["efficiency"])
    assert "seeded_efficiency" not in default
    assert default["barrel"]["phi"]["pull_core_width"] == pytest.approx(1, abs=0.1)


def test_a_tuning_session(root: Path, tmp_path: Path) -> None:
    smaller = {"--events 2": "--events 1 --set modules.gun.multiplicity=300", "--trials 20": "--trials 2"}
    printed = follow(root / "docs" / "tuning.md", tmp_path, smaller)
    headings = re.findall(r"^point .*", (root / "docs" / "tuning.md").read_text(), re.MULTILINE)
    assert [line.split() for line in re.findall(r"^point .*", printed, re.MULTILINE)] == [
        line.split() for line in headings
    ]
    assert json.loads((tmp_path / "tuned.json").read_text())["m_params"]["scoreWindow"] == 8
    assert "maxCandsPerSeed" in (tmp_path / "best.json").read_text()


@pytest.mark.parametrize(
    ("page", "example"), [("plugins.md", "01_plugin"), ("writing-a-kernel.md", "04_kernel")]
)
def test_the_code_on_a_page_is_its_examples(root: Path, page: str, example: str) -> None:
    source = " ".join(" ".join(file.read_text() for file in (root / "examples" / example).iterdir()).split())
    blocks = code_in(root / "docs" / page, "(?:cpp|cmake)")
    lines = [" ".join(line.split()) for block in blocks for line in block.splitlines()]
    assert lines
    assert [line for line in lines if line not in source and line != "// ..."] == []
