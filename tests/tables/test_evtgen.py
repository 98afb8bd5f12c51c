"""The converter of EvtGen decay files, run as a user runs it."""

import json
import subprocess
import sys
import warnings
from pathlib import Path
from typing import Any

import pytest
from decaylanguage import DecFileParser

from external.tables.evtgen.decay_file import DecayFileError, read_decay_file
from external.tables.evtgen.partons import in_colour_order

EXAMPLE = Path(__file__).with_name("example.dec")


def convert(root: Path, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "external.tables.evtgen", *map(str, arguments)]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=120, check=False)


@pytest.fixture(scope="module")
def converted(root: Path, tmp_path_factory: pytest.TempPathFactory) -> tuple[dict[str, Any], str]:
    """The overlay's entries, and the warnings."""
    out = tmp_path_factory.mktemp("evtgen") / "overlay.json"
    result = convert(root, EXAMPLE, "--out", out)
    assert result.returncode == 0, result.stderr
    return json.loads(out.read_text())["particles"], result.stderr


def test_modes_are_renamed_ordered_and_scaled(converted: tuple[dict[str, Any], str]) -> None:
    entries, _ = converted
    assert {products: share for share, products in entries["B0"]["modes"]} == {
        "D- pi+": 0.4,
        "u dbar cbar d": 0.2,
        "e+ nu_e cbar d": 0.1,
        "gamma sbar d": 0.1,
        "Dbar0 rho(1450)0": 0.2,
    }
    assert "Bbar0" not in entries
    assert entries["rho(1450)0"]["code"] == 100113
    assert entries["rho(1450)0"]["modes"] == [[1, "pi+ pi-"]]
    assert entries["K0S"] == {"stable": True}
    assert (entries["phi"]["mass"], entries["phi"]["width"]) == (1.02, 0.005)
    assert "pi0" not in entries


def test_an_alias_stands_for_a_species_that_has_no_decay_of_its_own(
    converted: tuple[dict[str, Any], str],
) -> None:
    entries, remarks = converted
    assert entries["D+"]["modes"] == [[1, "K- pi+ pi+"]]
    assert entries["D0"]["modes"] == [[1, "K- pi+"]]
    assert "MyD-: the alias's modes hold for every D-" in remarks
    assert "OtherD0: decays like D0" in remarks


def test_without_cdecay_the_antiparticle_keeps_its_modes(converted: tuple[dict[str, Any], str]) -> None:
    entries, _ = converted
    assert entries["Dbar0"]["conjugate"] is False
    assert len(entries["Dbar0"]["modes"]) > 50
    assert entries["Lambda(1520)bar"] == {"conjugate": False, "modes": [[1, "pbar K+"]]}


@pytest.mark.parametrize(
    "cause", ["conserve charge", "is closed", "omega(1420), which has no modes", "nonsense", "leads back"]
)
def test_each_mode_left_out_is_reported(converted: tuple[dict[str, Any], str], cause: str) -> None:
    assert cause in converted[1]


def test_partons_come_out_as_singlets_with_the_spectator_last() -> None:
    assert in_colour_order(5122, (2101, 4, -2, 1)) == (-2, 1, 4, 2101)
    assert in_colour_order(511, (1, -3, 21)) == (-3, 21, 1)
    assert in_colour_order(553, (21, 22, 21)) == (22, 21, 21)
    assert in_colour_order(553, (2, 1)) is None


def test_crlf_and_a_byte_order_mark_change_nothing(tmp_path: Path) -> None:
    path = tmp_path / "windows.dec"
    path.write_text(EXAMPLE.read_text().rstrip(), encoding="utf-8-sig", newline="\r\n")
    assert read_decay_file(path) == read_decay_file(EXAMPLE)


def test_only_the_parsers_warnings_are_the_files(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    parse = DecFileParser.parse

    def parse_while_a_lost_file_is_collected(parser: DecFileParser) -> None:
        warnings.warn("unclosed file", ResourceWarning, stacklevel=1)
        parse(parser)

    monkeypatch.setattr(DecFileParser, "parse", parse_while_a_lost_file_is_collected)
    path = tmp_path / "twice.dec"
    path.write_text(2 * "Decay D0\n1 K- pi+ PHSP;\nEnddecay\n")
    (warning,) = read_decay_file(path).warnings
    assert "D0" in warning


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Decay D0\nK- pi+ PHSP;\nEnddecay\n", "bad.dec:2: "),
        ("Decay D0\n1 K- pi+ PHSP;\n", "bad.dec:"),
        ("Decay D0\n-1 K- pi+ PHSP;\nEnddecay\n", "negative"),
        ("Decay D0\n1 K- pi+ NO_SUCH_MODEL;\nEnddecay\n", "NO_SUCH_MODEL"),
        ("# nothing\n", "no Decay"),
    ],
)
def test_a_bad_file_is_refused(tmp_path: Path, text: str, message: str) -> None:
    (tmp_path / "bad.dec").write_text(text)
    with pytest.raises(DecayFileError, match=message):
        read_decay_file(tmp_path / "bad.dec")


def test_a_model_of_ones_own_can_be_declared(tmp_path: Path) -> None:
    (tmp_path / "own.dec").write_text("Decay D0\n1 K- pi+ MINE 3;\nEnddecay\n")
    assert read_decay_file(tmp_path / "own.dec", ["MINE"]).decays == {"D0": [(1, ["K-", "pi+"])]}


@pytest.mark.parametrize(("key", "options"), [("overlay", []), ("file", ["--whole"])])
def test_the_generator_runs_with_the_result(
    root: Path, build: Path, tmp_path: Path, key: str, options: list[str]
) -> None:
    assert convert(root, EXAMPLE, "--out", tmp_path / "table.json", *options).returncode == 0
    command: list[str | Path] = [
        build / "bin" / "bunchtrain",
        "run",
        root / "configs" / "lep.json",
        "--out",
        tmp_path / "out",
    ]
    settings = ["--set", "events=200", "--set", f"setup.particles.{key}={tmp_path / 'table.json'}"]
    result = subprocess.run([*command, *settings], capture_output=True, text=True, timeout=120, check=False)
    assert result.returncode == 0, result.stderr
