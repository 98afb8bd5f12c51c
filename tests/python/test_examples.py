"""The examples run, and so does the code in the README and the manual. The stubs fit the compiled module."""

import inspect
import math
import re
import runpy
from pathlib import Path

import pytest

import _bunchtrain
import bunchtrain
from tests.manual.pages import code_in


def figures_of(script: Path, capsys: pytest.CaptureFixture[str]) -> list[list[float]]:
    """Two lines that start with the same cross section, within their errors."""
    runpy.run_path(str(script))
    lines = [list(map(float, re.findall(r"\d+\.\d+", line))) for line in capsys.readouterr().out.splitlines()]
    one, other = lines
    assert abs(one[0] - other[0]) < 4 * math.hypot(one[1], other[1]) < 0.3 * one[0]
    return lines


def test_the_readmes_example_is_short_and_finds_leps_multiplicity(
    root: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    (code,) = code_in(root / "README.md", "python")
    assert len(code.splitlines()) <= 10
    exec(code, {})
    assert float(capsys.readouterr().out.split()[0]) == pytest.approx(20.8, abs=1)


def test_the_manuals_code_runs(root: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    exec("".join(code_in(root / "docs" / "python.md", "python")), {})
    assert (tmp_path / "z.root").stat().st_size > 0


def test_the_vegas_package_drives_the_integrand(root: Path, capsys: pytest.CaptureFixture[str]) -> None:
    (value, error), _ = figures_of(root / "examples" / "02_vegas" / "integrate.py", capsys)
    assert error < 0.02 * value


def test_the_learnt_sampler_unweights_better_than_flat(
    root: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    flat, learnt = figures_of(root / "examples" / "03_learnt_sampler" / "sample.py", capsys)
    assert learnt[2] > 3 * flat[2]


def test_the_stub_has_the_compiled_modules_names(root: Path) -> None:
    def public(space: object) -> set[str]:
        return {name for name in vars(space) if not name.startswith("_")}

    stub = (root / "python" / "_bunchtrain.pyi").read_text()
    classes = dict(re.findall(r"^class (\w+):\n((?:    .*\n)+)", stub, re.MULTILINE))
    assert {*classes, *re.findall(r"^def (\w+)", stub, re.MULTILINE)} == public(_bunchtrain)
    for name, body in classes.items():
        assert set(re.findall(r"def ([a-z]\w*)", body)) == public(getattr(_bunchtrain, name))


def test_all_that_is_public_has_a_docstring() -> None:
    for name in bunchtrain.__all__:
        item = getattr(bunchtrain, name)
        members = {
            key: member
            for key, member in vars(item).items()
            if not key.startswith("_") and (inspect.isroutine(member) or isinstance(member, property))
        }
        assert [key for key, each in {name: item, **members}.items() if not each.__doc__] == []


def test_the_demos_plot_is_drawn(root: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    bunchtrain.Job("full_chain.json", events=2).run(tmp_path)
    monkeypatch.setattr("sys.argv", ["plot.py", str(tmp_path), str(tmp_path / "demo.png")])
    drawn = runpy.run_path(str(root / "examples" / "05_demo_plot" / "plot.py"))
    assert [len(axes.patches) for axes in drawn["figure"].axes] == [1, 1, 1]
    assert (tmp_path / "demo.png").read_bytes().startswith(b"\x89PNG")
