"""The benchmarks run and read their programs rightly. No time is judged here."""

import struct
import subprocess
import sys
from pathlib import Path

import pytest

from standalone.benchmarks.figures import Figure
from standalone.benchmarks.geometry import read_rays
from standalone.benchmarks.lep_peers import warnings_in
from standalone.benchmarks.lep_reference import LepReference
from standalone.benchmarks.mkfit import MkFit
from standalone.benchmarks.runner import BenchmarkError


def test_every_group_without_the_peer_runs_and_the_papers_bars_are_met(root: Path, build: Path) -> None:
    options = ["--build", str(build), "--instruction-set", "auto", "--rounds", "1", "--scale", "0.01"]
    report = subprocess.check_output(
        [sys.executable, "-m", "standalone.benchmarks", *options], cwd=root, text=True
    )
    assert [line.split()[-1] for line in report.splitlines() if "of their hits" in line] == 4 * ["met"]
    assert "Bars missed: " in report


def test_a_bar_is_missed_on_its_wrong_side_and_by_nan() -> None:
    values = (2.9, 3.0, 3.1, float("nan"))
    assert [Figure("", value, "", at_least=3).missed for value in values] == [True, False, False, True]
    assert [Figure("", value, "", at_most=3).missed for value in values] == [False, False, True, True]


def test_rivets_warnings_are_found_whatever_they_name() -> None:
    line = "Rivet.Analysis: WARN  Failed to scale /A/d{}-x01{}"
    output = f"{line.format(1, '')}\nEvent 100\n{line.format(2, '[up]')}\nERROR::ReaderAscii: too few\n"
    assert len(warnings_in(output)) == 2


def test_histograms_of_other_events_differ_in_most_bins(reference: Path) -> None:
    lep = LepReference(reference.parent / "lep")
    pythia, herwig = (lep.folder / "samples" / f"{name}_200.yoda" for name in ("pythia", "herwig"))
    assert lep.differing_bins(pythia, pythia) == 0
    assert lep.differing_bins(pythia, herwig) > len(lep.bins) / 2


def test_each_events_fastest_pass_of_the_peer_counts(tmp_path: Path) -> None:
    events = tmp_path / "events.bin"
    events.write_bytes(struct.pack("<8i", 0xBEEF, 5, 160, 44, 4, 28, 2, 0))
    script = tmp_path / "peer"
    script.write_text(
        "#!/bin/sh\n"
        "echo peer_event seeds=100 search_s=0 build_s=0.009 fit_s=0.0001\n"
        "echo peer_event seeds=300 search_s=0 build_s=0.003 fit_s=0.0009\n"
        "echo peer_event seeds=100 search_s=0 build_s=0.001 fit_s=0.0009\n"
        "echo peer_event seeds=300 search_s=0 build_s=0.009 fit_s=0.0007\n"
    )
    script.chmod(0o755)
    peer = MkFit(script, events, best_hit=False)
    assert peer.times(passes=2) == pytest.approx({"seeds": 400, "build": 10, "fit": 2})
    with pytest.raises(BenchmarkError, match="4 peer_event lines for 6 events"):
        peer.times(passes=3)


def test_rays_differ_by_their_worst_material_even_if_one_misses_it(tmp_path: Path) -> None:
    file = tmp_path / "rays.tsv"
    start = 6 * "0\t"
    file.write_text(f"{start}4\tair\t9.001\tlead0x1a\t0.5\tlead0x2b\t0.5\n{start}5\tair\t9\n")
    first, second = read_rays(file)
    assert second.micrometres_per_crossing_from(first) == pytest.approx(250)
