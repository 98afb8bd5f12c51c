"""The benchmarks run and read their programs rightly. No time is judged here."""

import json
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from standalone.benchmarks import cms, soak
from standalone.benchmarks.figures import Figure
from standalone.benchmarks.geometry import read_rays
from standalone.benchmarks.lep_peers import warnings_in
from standalone.benchmarks.lep_reference import LepReference
from standalone.benchmarks.madgraph import with_settings
from standalone.benchmarks.mkfit import MkFit
from standalone.benchmarks.parton_events import PartonEvents, read_events, shape_chi2
from standalone.benchmarks.runner import BenchmarkError, Runner, execute


def test_every_group_without_the_peer_runs_and_the_papers_bars_are_met(root: Path, build: Path) -> None:
    options = ["--build", str(build), "--instruction-set", "auto", "--rounds", "1", "--scale", "0.01"]
    report = subprocess.check_output(
        [sys.executable, "-m", "standalone.benchmarks", *options], cwd=root, text=True
    )
    assert [line.split()[-1] for line in report.splitlines() if "of their hits" in line] == 4 * ["met"]
    assert "Bars missed: " in report


@pytest.mark.parametrize(("job", "events"), [("lep.json", 100), ("analyse_hepmc3.json", 5)])
def test_a_soak_scales_the_jobs_own_size(build: Path, tmp_path: Path, job: str, events: int) -> None:
    runner = Runner(build, tmp_path, rounds=1, scale=0.001, instruction_set="auto")
    figures = list(soak.soak(runner, job))
    assert figures[0].name.endswith(f" {events} events")
    assert json.loads((runner.out / "summary.json").read_text())["events"] == 10 * events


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


def test_a_run_card_gets_each_setting_once() -> None:
    card = "# 1 = mmll\n 0.0 = mmll ! least\n -1.0\t= mmllmax\n"
    expected = "# 1 = mmll\n 66 = mmll ! least\n -1.0\t= mmllmax\n 0.4 = drjj\n"
    assert with_settings(card, {"mmll": 66, "drjj": 0.4}) == expected


def test_madevents_events_show_their_cuts(reference: Path) -> None:
    events = read_events(reference.parent / "me" / "zjet_200.lhe.gz")
    assert len(events.weights) == 200
    assert events.cross_section == pytest.approx(230.04, abs=0.01)
    assert 30 < min(events.observables["hardest jet's pT"]) < 31
    assert np.median(events.observables["pair's mass"]) == pytest.approx(91.2, abs=0.5)


def test_a_small_shift_shows_in_the_shapes() -> None:
    draw = np.random.default_rng(1)
    first, same, shifted = (
        PartonEvents(1, 0, draw.uniform(1, 3, 20_000), {"x": draw.normal(mean, 1, 20_000)})
        for mean in (0, 0, 0.1)
    )
    assert 0.3 < shape_chi2(first, same, "x") < 2.5 < shape_chi2(first, shifted, "x")


def test_each_events_fastest_pass_of_the_peer_counts(tmp_path: Path) -> None:
    events = tmp_path / "events.bin"
    events.write_bytes(struct.pack("<8i", 0xBEEF, 5, 160, 44, 4, 28, 2, 0))
    script = tmp_path / "peer"
    script.write_text(
        "#!/bin/sh\n"
        "echo peer_event seeds=100 search_s=0.008 build_s=0.009 fit_s=0.0001\n"
        "echo peer_event seeds=300 search_s=0.0015 build_s=0.003 fit_s=0.0009\n"
        "echo peer_event seeds=100 search_s=0.0005 build_s=0.001 fit_s=0.0009\n"
        "echo peer_event seeds=300 search_s=0.008 build_s=0.009 fit_s=0.0007\n"
    )
    script.chmod(0o755)
    peer = MkFit(script, events, best_hit=False)
    assert peer.times(passes=2) == pytest.approx({"seeds": 400, "search": 5, "build": 10, "fit": 2})
    with pytest.raises(BenchmarkError, match="4 peer_event lines for 6 events"):
        peer.times(passes=3)


def test_the_cms_group_scores_both_programs_and_divides_by_the_peers_times(
    build: Path, reference: Path, tmp_path: Path
) -> None:
    peer = tmp_path / "peer"
    peer.write_text(
        "#!/bin/sh\n"
        'test "$2" = CMS-2017 || exit 1\n'
        'test -z "$MKFIT_TRACKS_CSV" || echo event,track,layer,hit > "$MKFIT_TRACKS_CSV"\n'
        "for seeds in 4555 4590 4555 4590 4555 4590; do\n"
        "  echo peer_event seeds=$seeds search_s=${seeds}e-4 build_s=${seeds}e-3 fit_s=${seeds}e-3\n"
        "done\n"
    )
    peer.chmod(0o755)
    runner = Runner(build, tmp_path, rounds=1, scale=0.01, instruction_set="auto")
    figures = list(cms.beside_peer(runner, reference / "cms_like.bin", peer, reference / "score.py", None))
    values = {figure.name: figure.value for figure in figures}
    assert values["mkFit: seeded efficiency"] == 0
    assert values["whole pass, speed over mkFit"] == pytest.approx(2000 / values["whole pass"])
    assert figures[-1].value == pytest.approx(values["65 collisions: hits to tracks"] / 100)
    rates = [figure for figure in figures if figure.unit == "%"]
    assert len(rates) == 6
    assert not any(figure.missed for figure in rates)


def test_rays_differ_by_their_worst_material_even_if_one_misses_it(tmp_path: Path) -> None:
    file = tmp_path / "rays.tsv"
    start = 6 * "0\t"
    file.write_text(f"{start}4\tair\t9.001\tlead0x1a\t0.5\tlead0x2b\t0.5\n{start}5\tair\t9\n")
    first, second = read_rays(file)
    assert second.micrometres_per_crossing_from(first) == pytest.approx(250)


def test_a_programs_peak_memory_is_its_own() -> None:
    ballast = b"x" * (300 << 20)
    small, large = (execute([sys.executable, "-c", f"b'x' * ({mib} << 20)"]).peak_mib for mib in (0, 100))
    assert small < 50 < 100 < large < len(ballast) >> 20
    with pytest.raises(BenchmarkError, match="absent-program"):
        execute(["absent-program"])
