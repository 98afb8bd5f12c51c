"""A Geant4 application that offloads, and that checks every step and track which it gets."""

import math
import re
import statistics
from collections import Counter
from pathlib import Path
from typing import Any

import pytest

from standalone.benchmarks.offloading import Application, Run, digests, faults, imbalance, mean_of
from standalone.benchmarks.runner import BenchmarkError, execute
from standalone.benchmarks.shower_runs import data_variables

DETECTOR = {
    "gdml": str(Path(__file__).with_name("two_stacks.gdml")),
    "regions": {"Ecal": ["Crate"], "Coil": ["Coil"]},
}
WITH_AND_WITHOUT: list[dict[str, Any] | None] = [{}, None]
PIONS = {
    "particle": "pi-",
    "energy": 2000,
    "multiplicity": 3,
    "weight": 0.25,
    "time": 7,
    "runs": [{"events": 12}],
}


def runs(application: Application, offload: dict[str, Any] | None, **options: Any) -> list[Run]:
    settings = None if offload is None else {"regions": ["Ecal"], **offload}
    made = application.runs(**DETECTOR | {"check": True, "offload": settings} | options)
    if offload is not None:
        for run in made:
            assert faults(run) == set()
            assert imbalance(run) < 1e-9
            assert run["totals"]["stuck"] == 0
    return made


def electrons(application: Application, offload: dict[str, Any] | None, events: int, **options: Any) -> Run:
    return runs(
        application, offload, **{"physics": "em", "energy": 300, "runs": [{"events": events}]} | options
    )[0]


def edited(folder: Path, old: str, new: str) -> str:
    text = Path(str(DETECTOR["gdml"])).read_text()
    assert old in text
    (folder / "edited.gdml").write_text(text.replace(old, new))
    return str(folder / "edited.gdml")


def counts(run: Run) -> Counter[str]:
    return sum((Counter(event["processes"]) for event in run["events"]), Counter[str]())


def assert_same_mean(ours: Run, theirs: Run, figure: str) -> None:
    a, b = (mean_of([event[figure] for event in run["events"]]) for run in (ours, theirs))
    assert abs(a.value - b.value) < 3.5 * math.hypot(a.error, b.error) < 0.2 * abs(b.value)


@pytest.fixture(scope="module")
def pions(application: Application) -> Run:
    return runs(application, {}, **PIONS)[0]


def test_steps_name_geant4s_processes_and_tracks_come_back(pions: Run) -> None:
    assert {"e- eIoni", "e- Transportation", "e+ eIoni", "gamma phot", "pi- hIoni"} <= set(counts(pions))
    assert sum(event["returned"] for event in pions["events"]) > 50
    assert len(set(digests(pions))) == 12


@pytest.mark.parametrize(
    ("manager", "threads", "offload"),
    [
        ("mt", 5, {"flush_threshold": 0.1, "track_buffer": 100, "hit_buffer": 500, "slots": 17}),
        ("task", 2, {"flush_threshold": 1, "track_buffer": 1, "hit_buffer": 1}),
        ("task", 3, {"backend": "emulated", "track_buffer": 64}),
    ],
)
def test_hits_depend_on_neither_threads_nor_buffers(
    application: Application, pions: Run, manager: str, threads: int, offload: dict[str, Any]
) -> None:
    assert digests(runs(application, offload, **PIONS, manager=manager, threads=threads)[0]) == digests(pions)


def test_an_aborted_event_leaves_nothing_for_the_next(application: Application, pions: Run) -> None:
    [run] = runs(application, {"track_buffer": 8}, **PIONS, abort_every=2)
    assert [event["aborted"] for event in run["events"]] == [True, False] * 6
    assert digests(run)[1::2] == digests(pions)[1::2]


def test_nor_does_an_aborted_run(application: Application, pions: Run) -> None:
    options = PIONS | {"runs": [{"events": 12}] * 2, "manager": "task"}
    for run in application.runs(
        **DETECTOR | options, check=True, offload={"regions": ["Ecal"]}, abort_every=99, abort_run=True
    ):
        assert run["events"][0]["aborted"]
        assert set() < set(digests(run)[1:]) < set(digests(pions))  # the other tasks go on


@pytest.mark.parametrize("defer_returned", [0, 1, 2])
def test_the_stepping_action_finds_each_events_energy(application: Application, defer_returned: int) -> None:
    run = electrons(application, {"stepping_action": True}, 20, multiplicity=2, defer_returned=defer_returned)
    for event in run["events"]:
        assert event["deposited"] + event["leaked"] == pytest.approx(600, rel=1e-6)
        assert event["returned"] > 0


@pytest.mark.parametrize("shape", ["solenoid", "edged"])
def test_a_mapped_field_bends_showers_as_in_geant4(application: Application, shape: str) -> None:
    field = {
        "field_shape": shape,
        "position": [71, 0, 30],
        "runs": [{"events": 2000, "tesla": [0, 0, 6]}],
    }
    ours, theirs = (electrons(application, offload, 0, **field) for offload in WITH_AND_WITHOUT)
    assert_same_mean(ours, theirs, "visible")
    assert_same_mean(ours, theirs, "sideways")


@pytest.mark.parametrize("manager", ["serial", "task"])
def test_each_run_follows_the_field_of_its_time(application: Application, manager: str) -> None:
    fields = [{"events": 30, "tesla": [0, 0, tesla]} for tesla in (9, -9, 9)]
    options = {"physics": "em", "energy": 300, "position": [71, 0, 0], "field_shape": "uniform"}
    first, second, third = runs(application, {}, **options, runs=fields, manager=manager, threads=2)
    shifts = [
        statistics.fmean(event["sideways"] / event["visible"] for event in run["events"])
        for run in (first, second)
    ]
    assert shifts[0] > 2
    assert shifts[1] < -2
    assert digests(third) == digests(first)


@pytest.mark.parametrize("manager", ["serial", "mt", "task"])
def test_each_run_follows_the_geometry_and_cuts_of_its_time(
    application: Application, tmp_path: Path, manager: str
) -> None:
    copper = edited(tmp_path, "G4_Pb", "G4_Cu")
    options = {"physics": "em", "energy": 300, "manager": manager, "threads": 2}
    changes: list[dict[str, Any]] = [{}, {"gdml": copper}, {"commands": ["/run/setCut 0.01 mm"]}]
    changed = runs(application, {}, **options, runs=[{"events": 6} | change for change in changes])
    fresh = runs(application, {}, **options, gdml=copper, runs=[{"events": 6} | changes[2]])
    assert len({tuple(digests(run)) for run in changed}) == 3
    assert digests(changed[2]) == digests(fresh[0])


def test_a_command_turns_it_off_and_on(application: Application) -> None:
    commands = [[], ["/process/inactivate bunchtrain"], ["/process/activate bunchtrain"]]
    commands[2].append("/param/InActivateModel bunchtrain")
    options = {"physics": "em", "energy": 300, "runs": [{"events": 4, "commands": own} for own in commands]}
    on, off, again = application.runs(**DETECTOR, **options, offload={"regions": ["Ecal"]})
    assert off["totals"]["handed_tracks"] == 0 < on["totals"]["handed_tracks"]
    assert digests(again) == digests(on)


def test_a_volume_may_be_placed_outside_its_region_too(application: Application, tmp_path: Path) -> None:
    coil = '<physvol><volumeref ref="Coil"/>'
    gdml = edited(
        tmp_path, coil, '<physvol><volumeref ref="Sensor"/><position name="p8" x="40"/></physvol>' + coil
    )
    for event in electrons(application, {"stepping_action": True}, 5, gdml=gdml)["events"]:
        assert event["deposited"] + event["leaked"] == pytest.approx(300, rel=1e-6)


@pytest.mark.parametrize("named", [["Ecal"], ["Ecal", "Sensors"]])
def test_a_region_within_a_region_is_offloaded_if_named(application: Application, named: list[str]) -> None:
    regions = {"Ecal": ["Crate"], "Sensors": ["Sensor"]}
    run = electrons(application, {"regions": named, "stepping_action": True}, 5, regions=regions)
    assert (sum(event["returned"] for event in run["events"]) > 400) == ("Sensors" not in named)
    for event in run["events"]:
        assert event["deposited"] + event["leaked"] == pytest.approx(300, rel=1e-6)


def test_the_users_own_model_has_the_first_say(application: Application) -> None:
    options = {"physics": "em", "model_region": "Ecal", "position": [71, 0, 0], "runs": [{"events": 5}]}
    taken = [
        application.runs(**DETECTOR, **options, particle=particle, offload={"regions": ["Ecal"]})[0]["totals"]
        for particle in ("e-", "gamma")
    ]
    assert taken[0]["handed_tracks"] == 0
    assert taken[1]["handed_tracks"] >= 5


def test_nuclear_reactions_come_as_often_as_in_geant4(application: Application) -> None:
    beam = {"particle": "gamma", "energy": 14, "multiplicity": 1000, "runs": [{"events": 20}]}
    ours, theirs = (
        counts(runs(application, offload, **beam)[0])["photonNuclear neutron"] for offload in WITH_AND_WITHOUT
    )
    assert theirs > 400
    assert abs(ours - theirs) < 3.5 * math.sqrt(ours + theirs)


def test_so_do_those_of_electrons_and_positrons(application: Application) -> None:
    beam = {"particle": "e+", "energy": 150, "electronuclear_bias": 30_000, "runs": [{"events": 2500}]}
    ours, theirs = (runs(application, offload, **beam)[0] for offload in WITH_AND_WITHOUT)
    for event in ours["events"] + theirs["events"]:
        event["neutrons"] = sum(
            count for name, count in event["processes"].items() if name.endswith("tronNuclear neutron")
        )
    assert_same_mean(ours, theirs, "neutrons")
    assert counts(ours)["electronNuclear neutron"] > 0


@pytest.mark.parametrize("max_crossings", [1, 100])
def test_tracks_along_a_regions_face_end(application: Application, max_crossings: int) -> None:
    offload = {"stepping_action": True, "max_crossings": max_crossings}
    grazing = {"position": [69, 60, 0], "direction": [1, -1e-9, 0], "field_shape": "uniform", "energy": 3}
    run = electrons(application, offload, 0, **grazing, runs=[{"events": 200, "tesla": [0.1, 0, 3]}])
    assert [event["deposited"] + event["leaked"] for event in run["events"]] == pytest.approx(
        [3] * 200, rel=1e-5
    )


def test_the_whole_world_can_be_offloaded(application: Application, tmp_path: Path) -> None:
    gdml = edited(tmp_path, '<solidref ref="doughnut"/>', '<solidref ref="sensor"/>')
    offload = {"regions": ["DefaultRegionForTheWorld"], "stepping_action": True}
    run = electrons(application, offload, 10, gdml=gdml, regions={})
    deposited = sum(event["deposited"] for event in run["events"])
    assert (run["totals"]["handed_tracks"], run["totals"]["returned"]) == (10, 0)
    assert deposited + run["totals"]["left_world"] == pytest.approx(3000, rel=1e-6)


@pytest.mark.parametrize(
    ("offload", "options", "words"),
    [
        ({"regions": ["Hcal"]}, {}, ["unknown region 'Hcal'", "'Coil'", "'Ecal'"]),
        ({"regions": ["Coil"]}, {"manager": "task"}, ["'doughnut'", "G4Torus"]),
        ({}, {"field_shape": "quadrupole"}, ["region 'Ecal'", "neither uniform"]),
        ({"field_cells": 4}, {"field_shape": "edged"}, ["region 'Ecal'", "raise field_cells"]),
        (
            {"regions": ["Ecal", "Spare"]},
            {"regions": {"Ecal": ["Crate"], "Spare": []}},
            ["'Spare' has no volume"],
        ),
        ({}, {"field_shape": "electric"}, ["region 'Ecal'", "only a magnetic"]),
        ({"slot": 1}, {}, ["did you mean 'slots'"]),
    ],
)
def test_what_cannot_be_offloaded_is_refused_by_name(
    application: Application, offload: dict[str, Any], options: dict[str, Any], words: list[str]
) -> None:
    with pytest.raises(BenchmarkError) as failure:
        electrons(application, offload, 0, **options, runs=[{"events": 1, "tesla": [0, 0, 1]}])
    assert all(word in str(failure.value) for word in words)


def test_the_example_builds_against_the_installed_package(
    application: Application, root: Path, tmp_path: Path
) -> None:
    if not (application.build / "bin" / "bunchtrain").exists():
        pytest.skip("this build holds the offload alone")
    execute(["cmake", "--install", application.build, "--prefix", tmp_path / "prefix"])
    found = [
        f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}",
        f"-DGEANT4_CONFIG={application.setting('BT_GEANT4_CONFIG')}",
    ]
    execute(["cmake", "-S", root / "examples" / "geant4", "-B", tmp_path, *found])
    execute(["cmake", "--build", tmp_path])
    settings = tmp_path / "offload.json"
    settings.write_bytes(b'\xef\xbb\xbf// the crystal\r\n{"regions": ["Ecal"],}\r\n')
    output = execute([tmp_path / "crystal", settings], data_variables(application.geant4)).output
    energies = [float(energy) for energy in re.findall(r"crystal: (\S+) GeV", output)]
    assert len(energies) == 20
    assert 9.5 < statistics.median(energies) < 10
    assert "bunchtrain (cpu) took" in output
