"""The job configs/calorimeter.json and its overlays, as users run them."""

import csv
import json
import math
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from standalone.benchmarks.shower_runs import EmReference, containment_radius, showers_of
from standalone.benchmarks.showers import agreement
from tests.standalone.hepmc3_files import read_events, write_random_file
from tests.standalone.program import Output, Program, usable_levels

EVENTS = 23  # no multiple of any batch size or shard count below
ELECTRON_MASS = 0.51099895e-3
HDF5 = ("--overlay", "hdf5.json")
CSV = ("--overlay", "calo_hits_csv.json")

# Five replicas of lead and argon in vacuum, and behind them a reflected copy. Lengths have no unit.
SMALL = """<?xml version="1.0"?>
<gdml>
<define><scale name="mirror" x="-1" y="1" z="1"/></define>
<solids>
<box name="world" x="400" y="300" z="300"/>
<box name="stack" x="50" y="200" z="200"/>
<box name="layer" x="10" y="200" z="200"/>
<box name="plate" x="2" y="200" z="200"/>
<box name="gap" x="8" y="200" z="200"/>
</solids>
<structure>
<volume name="Plate"><materialref ref="G4_Pb"/><solidref ref="plate"/></volume>
<volume name="Gap"><materialref ref="G4_lAr"/><solidref ref="gap"/>
<auxiliary auxtype="SensDet" auxvalue="Argon"/></volume>
<volume name="Layer"><materialref ref="G4_Galactic"/><solidref ref="layer"/>
<physvol name="plate"><volumeref ref="Plate"/><position name="a" x="-4"/></physvol>
<physvol name="gap"><volumeref ref="Gap"/><position name="b" x="0.1" unit="cm"/></physvol>
</volume>
<volume name="Stack"><materialref ref="G4_Galactic"/><solidref ref="stack"/>
<auxiliary auxtype="Region" auxvalue="Calo"/>
<replicavol number="5"><volumeref ref="Layer"/><replicate_along_axis>
<direction x="1"/><width value="10"/><offset value="0"/></replicate_along_axis></replicavol>
</volume>
<volume name="World"><materialref ref="G4_Galactic"/><solidref ref="world"/>
<physvol name="front"><volumeref ref="Stack"/><position name="c" x="35"/></physvol>
<physvol name="back" copynumber="1"><volumeref ref="Stack"/>
<position name="d" x="95"/><scaleref ref="mirror"/></physvol>
</volume>
</structure>
<setup name="Default" version="1.0"><world ref="World"/></setup>
</gdml>
"""


def settings(values: dict[str, Any]) -> list[str]:
    """Keys that start with `setup.` stand as they are; others lie under `modules.`."""
    paths = {key if key.startswith("setup.") else f"modules.{key}": value for key, value in values.items()}
    return [word for path, value in paths.items() for word in ("--set", f"{path}={json.dumps(value)}")]


def shower(program: Program, values: dict[str, Any], *options: str | int, out: str = "out") -> Output:
    events = () if "--events" in options else ("--events", EVENTS)
    changes = settings({"gun.energy": "150 MeV", **values})
    return program.produce("run", "calorimeter.json", *events, *changes, *options, out=out)


def small(program: Program, *changes: tuple[str, str]) -> dict[str, Any]:
    text = SMALL
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    return {"setup.geometry.file": program.write("small.gdml", text), "transport.layer_level": 1}


def product(output: Output, name: str) -> dict[str, Any]:
    prefix = f"products/{name}/"
    return {key.removeprefix(prefix): value for key, value in output.datasets().items() if prefix in key}


def hit_rows(output: Output) -> list[dict[str, str]]:
    with (output.folder / "calo_hits.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def by_event(values: Any, offsets: Any) -> Any:
    return np.array([values[first:end].sum() for first, end in pairwise(offsets)])


def estimate(output: Output, name: str) -> tuple[Any, Any]:
    """Its edges and values, without underflow and overflow."""
    block = (output.folder / "histograms.yoda").read_text().split(f"_V3 /transport/{name}\n")[1]
    lines = block[block.index("Edges(A1): ") : block.index("END")].splitlines()
    return np.array(json.loads(lines[0][11:])), np.array([float(line.split()[0]) for line in lines[4:-1]])


def run_varied(program: Program, *options: str | int, out: str = "out") -> Output:
    values = {
        "setup.field.tesla": [0.5, 0, 2],
        "gun.multiplicity": 2,
        "gun.particle": "e+",
        "transport.grids": [{"name": "Scintillator", "pitch": [0, "2 cm", 20]}],
    }
    return shower(program, values, "--set", "digest=true", *CSV, *options, out=out)


def physics(output: Output) -> dict[str, Any]:
    files = output.files()
    return {
        "digest": output.summary["digest"],
        "results": output.results("transport"),
        "histograms": [line for line in files["histograms.yoda"].splitlines() if not line.startswith(b"#")],
        "hits": files["calo_hits.csv"],
    }


@pytest.fixture(scope="module")
def varied(build: Path, tmp_path_factory: pytest.TempPathFactory) -> Output:
    program = Program(build / "bin" / "bunchtrain", tmp_path_factory.mktemp("showers"))
    return run_varied(program, "--threads", 1, "--backend", "scalar")


@pytest.mark.threads
@pytest.mark.parametrize(
    ("threads", "batch_size", "slots"), [(1, 1, 1), (2, 7, 17), (64, 2, 1000), (2, 100, 10_000_000)]
)
def test_threads_batch_size_and_slots(
    program: Program, varied: Output, threads: int, batch_size: int, slots: int
) -> None:
    options = ("--threads", threads, "--batch-size", batch_size, "--set", f"modules.transport.slots={slots}")
    assert physics(run_varied(program, *options)) == physics(varied)


@pytest.mark.backends
def test_backends(program: Program, build: Path, varied: Output) -> None:
    assert physics(run_varied(program, "--backend", "emulated")) == physics(varied)
    for level in usable_levels(build):
        output = run_varied(program, "--backend", "cpu", "--set", f"instruction_set={level}")
        assert physics(output) == physics(varied)


def test_shards_merge_into_the_whole(program: Program, varied: Output) -> None:
    shards = [run_varied(program, "--shard", f"{i}/3", out=f"shard{i}").folder for i in (2, 0, 1)]
    assert physics(program.produce("merge", *shards)) == physics(varied)


def test_a_job_resumes_and_its_record_runs_again(program: Program, varied: Output) -> None:
    run_varied(program, "--events", 9)
    assert physics(run_varied(program, "--resume")) == physics(varied)
    assert physics(program.produce("run", "out/config.json", out="again")) == physics(varied)


def test_another_seed_gives_other_showers(program: Program, varied: Output) -> None:
    assert physics(run_varied(program, "--seed", 2))["hits"] != physics(varied)["hits"]


def test_a_changed_geometry_is_not_resumed(program: Program) -> None:
    shower(program, small(program))
    changed = settings({"gun.energy": "150 MeV", **small(program, ("G4_Pb", "G4_W"))})
    message = program.refuse("run", "calorimeter.json", "--events", 30, *changed, "--resume", "--out", "out")
    assert "setup.geometry.file" in message


@pytest.mark.parametrize(
    ("particle", "code"),
    [("e-", 11), ("Electron", 11), (-11, -11), ("positron", -11), ("GAMMA", 22), ("22", 22)],
)
def test_the_gun_shoots_as_told_and_each_events_energy_is_found_again(
    program: Program, particle: str | int, code: int
) -> None:
    gun = {"particle": particle, "position": ["-1 cm", 2, 3], "direction": [4, 0, -3], "multiplicity": 3}
    output = shower(program, {f"gun.{key}": value for key, value in gun.items()}, *HDF5)
    shot, sums = product(output, "gun.particles"), product(output, "transport.energy_sums")
    mass = 0 if code == 22 else ELECTRON_MASS
    momentum = math.sqrt((0.15 + mass) ** 2 - mass**2)
    expected = {"pdg_id": code, "x": -10, "y": 2, "z": 3, "px": 0.8 * momentum, "pz": -0.6 * momentum}
    for column, value in expected.items():
        assert shot[column] == pytest.approx(np.full(3 * EVENTS, value))

    escapes = product(output, "transport.escapes")
    escaped = by_event(
        escapes["energy"] + 2.0 * ELECTRON_MASS * (escapes["pdg_id"] == -11), escapes["offsets"]
    )
    deposited = by_event(sums["materials/energy"], sums["materials/offsets"])
    injected = 3 * (0.15 + 2 * mass * (code == -11))
    assert deposited + escaped == pytest.approx(np.full(EVENTS, injected), rel=1e-6)
    assert np.mean(deposited) > 0.95 * injected  # a single shower may be scattered back
    assert output.results("transport")["worst_energy_balance"] < 1e-6


def test_results_and_histograms_are_those_of_the_stored_events(program: Program) -> None:
    output = shower(program, {"transport.profile.radius_pitch": 4}, *HDF5)
    results, sums = output.results("transport"), product(output, "transport.energy_sums")
    hits = product(output, "transport.calo_hits")
    visible = by_event(hits["energy"], hits["offsets"])
    assert results["deposit_gev"]["G4_POLYSTYRENE"] == pytest.approx(visible.mean())
    assert results["deposit_rms_gev"]["G4_POLYSTYRENE"] == pytest.approx(visible.std(ddof=1))
    assert results["visible_error_gev"] == pytest.approx(visible.std(ddof=1) / math.sqrt(EVENTS))
    assert results["escaped_gev"] == pytest.approx(sums["escaped"].mean())
    assert results["tracks"] == sums["tracks"].sum()

    layers = np.bincount(hits["layer"], hits["energy"], minlength=44) / EVENTS
    assert results["layer_gev"]["active"] == pytest.approx(layers)
    assert estimate(output, "layers_active")[1] == pytest.approx(layers)
    assert sum(results["layer_gev"]["absorber"]) == pytest.approx(results["deposit_gev"]["G4_Pb"])
    for name in ("depth", "radius"):
        assert estimate(output, name)[1] == pytest.approx(
            sums[f"profiles/{name}"].reshape(EVENTS, -1).mean(0)
        )
    radial = list(estimate(output, "radius")[1])
    assert results["containment_radius_mm"] == pytest.approx(containment_radius(radial, 4))
    edges, density = estimate(output, "visible")
    assert density * np.diff(edges) * EVENTS == pytest.approx(np.histogram(visible, edges)[0])
    assert sum(density * np.diff(edges)) == pytest.approx(1)


def test_events_without_particles_give_empty_results(program: Program) -> None:
    results = shower(program, {"gun.multiplicity": 0, "transport.profile.bins": 0}, *CSV).results("transport")
    assert (results["tracks"], results["visible_rms_gev"], results["worst_energy_balance"]) == (0, 0, 0)
    assert "containment_radius_mm" not in results


def test_hits_of_replicas_and_reflections_lie_where_their_paths_say(program: Program) -> None:
    rows = hit_rows(shower(program, small(program), *CSV))
    middles = {f"World/front#0/Layer#{n}/gap#0": (n, 16 + 10 * n) for n in range(5)}
    middles |= {f"World/back#1/Layer#{n}/gap#0": (n, 114 - 10 * n) for n in range(5)}
    assert {row["path"] for row in rows} == set(middles)
    for row in rows:
        layer, x = middles[row["path"]]
        assert int(row["layer"]) == layer
        assert abs(float(row["x"]) - x) <= 4.001


def test_stored_hits_get_their_paths_later_and_odd_names_stay_text(program: Program) -> None:
    odd = ('name="World"', 'name="=W"'), ('ref="World"', 'ref="=W"'), ('name="front"', "name='a,\"b\"'")
    geometry = small(program, *odd)
    first = shower(program, geometry, *CSV, *HDF5)
    assert hit_rows(first)[0]["path"].startswith('\'=W/a,"b"#0/Layer#')
    job = {
        "include": ["calo_hits_csv.json"],
        "setup": {"geometry": {"file": "small.gdml"}},
        "modules": {
            "source": {"type": "Hdf5Source", "file": "out/events.h5"},
            "copy": {"type": "Hdf5Writer"},
        },
    }
    second = program.produce("run", program.write("paths.json", job), out="second")
    assert hit_rows(second) == hit_rows(first)
    for name in ("calo_hits", "escapes", "energy_sums"):
        np.testing.assert_equal(product(second, f"source.{name}"), product(first, f"transport.{name}"))


def test_particles_leave_a_chosen_region_for_good(program: Program) -> None:
    torus = ('<box name="gap"', '<torus name="ring" rmax="1" rtor="9" deltaphi="2*pi"/><box name="gap"')
    ring = (
        "<structure>",
        '<structure><volume name="Ring"><materialref ref="G4_Fe"/><solidref ref="ring"/></volume>',
    )
    placed = (
        '<physvol name="front">',
        '<physvol><volumeref ref="Ring"/><position name="e" x="-99"/></physvol><physvol>',
    )
    values = {**small(program, torus, ring, placed), "setup.geometry.regions": ["Calo"]}
    escapes = product(shower(program, values, *HDF5), "transport.escapes")
    assert (min(escapes["x"]), max(escapes["x"])) == pytest.approx((10, 60), abs=1e-3)


def test_weights_reach_hits_and_means(program: Program) -> None:
    write_random_file(program.folder / "in.hepmc3", 4)
    file = program.folder / "in.hepmc3"
    file.write_text(file.read_text().replace("U GEV MM", "U MEV MM"))
    options = ("--overlay", "calorimeter_hepmc3.json", "--set", "modules.source.file=in.hepmc3", *HDF5)
    output = program.produce("run", "calorimeter.json", *options)
    events, hits = read_events(file), product(output, "transport.calo_hits")
    weights = np.array([event.weights[0] for event in events])
    assert np.array_equal(hits["weight"], np.repeat(weights, np.diff(hits["offsets"])))
    assert len(set(hits["weight"])) > 1
    results = output.results("transport")
    assert results["visible_gev"] == pytest.approx(
        np.average(by_event(hits["energy"], hits["offsets"]), weights=weights)
    )
    hadrons = [p for event in events for p in event.particles if p.status == 1 and abs(p.pid) > 100]
    assert results["other_particles"] == len(hadrons)


def test_generated_events_shower_and_hits_name_their_primaries(program: Program) -> None:
    output = program.produce("run", "lep.json", "--overlay", "lep_calorimeter.json", "--events", 2, *HDF5)
    particles, hits = product(output, "decays.particles"), product(output, "transport.calo_hits")
    rows = np.repeat(particles["offsets"][:-1], np.diff(hits["offsets"])) + hits["primary"]
    assert set(particles["status"][rows]) == {1}
    assert {22} <= set(particles["pdg_id"][rows]) <= {11, -11, 22}
    assert min(hits["time"]) > 1300 / 299.8
    assert output.results("transport")["worst_energy_balance"] < 1e-6


@pytest.mark.parametrize(
    "field",
    [
        {"setup.field.tesla": [0, 0, "20 kG"]},
        {
            "setup.field.from_detector": True,
            "setup.detector": {"name": "toy-barrel", "field": {"central": 2}},
        },
    ],
)
def test_an_electron_in_vacuum_turns_on_its_circle(program: Program, field: dict[str, Any]) -> None:
    values = {**small(program), **field, "gun.direction": [-1, 0, 0], "gun.energy": 0.5}
    escapes = product(shower(program, values, *HDF5), "transport.escapes")
    radius = (0.5 + ELECTRON_MASS) / (0.299792458e-3 * 2)
    assert escapes["y"] == pytest.approx(np.full(EVENTS, math.sqrt(radius**2 - 200**2) - radius), abs=0.02)


def test_an_electron_that_circles_in_vacuum_is_ended_with_a_warning(program: Program) -> None:
    values = {**small(program), "setup.field.tesla": [0, 0, 4], "gun.energy": "1 MeV"}
    module = shower(program, values).summary["modules"]["transport"]
    assert module["results"]["loopers"] == EVENTS
    assert module["results"]["abandoned_gev"] == pytest.approx(1e-3)
    assert [count for text, count in module["warnings"].items() if "looper" in text] == [EVENTS]


def test_stuck_tracks_keep_the_balance_and_are_warned_of(program: Program) -> None:
    module = shower(program, {"transport.max_steps": 5}).summary["modules"]["transport"]
    assert [count for text, count in module["warnings"].items() if "stuck" in text] == [
        module["results"]["stuck"]
    ]
    assert module["results"]["worst_energy_balance"] < 1e-6


def test_overlapping_volumes_in_a_field_hang_nothing(program: Program) -> None:
    overlapping = small(program, ('x="95"/>', 'x="43"/><rotation name="r" z="0.3"/>'), ('x="-4"', 'x="-4.7"'))
    results = shower(program, {**overlapping, "setup.field.tesla": [1, 2, 3]}).results("transport")
    assert results["stuck"] == 0
    assert results["visible_gev"] > 0
    assert results["worst_energy_balance"] < 1e-6


def test_a_shipped_geometry_is_found_by_its_name_and_checksummed(program: Program) -> None:
    output = shower(program, {"setup.geometry.file": "barrel_calorimeter.gdml"})
    [name] = json.loads((output.folder / "config.json").read_text())["provenance"]["inputs"]
    assert name.endswith("geometries/barrel_calorimeter.gdml")
    assert len(output.results("transport")["layer_gev"]["active"]) == 30


OPEN_MESH = (
    '<position name="u"/><position name="v" y="1"/><position name="w" x="1"/>'
    '</define><solids><tessellated name="gap"><triangular vertex1="u" vertex2="w" vertex3="v"/></tessellated>'
)


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ('<solidref ref="plate"/>', '<solidref ref="plat"/>', 12, ["'Plate'", "'plat'"]),
        ('unit="cm"', 'unit="furlong"', 17, ["furlong"]),
        ("G4_lAr", "G4_lArr", 13, ["G4_lArr"]),
        ('<volumeref ref="Plate"/>', '<volumeref ref="Stack"/>', 19, ["'Stack'", "itself"]),
        ("</define>\n<solids>", OPEN_MESH, 3, ["'gap'", "open"]),
        ('<box name="plate" x="2" y="200" z="200"/>', '<eltube name="plate"/>', 8, ["'plate'", "eltube"]),
        ("</structure>", "</structures>", 29, ["XML"]),
    ],
)
def test_faults_of_the_geometry_are_named_with_their_line(
    program: Program, old: str, new: str, line: int, words: list[str]
) -> None:
    message = program.refuse("run", "calorimeter.json", *settings(small(program, (old, new))))
    assert all(word in message for word in [f"small.gdml:{line}:", *words]), message


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("gun.position", [0, 151, 0], ["modules.gun", "outside the world", "'World'", "small.gdml:24"]),
        ("gun.particle", "pi+", ["--set", "'pi+'", "gamma"]),
        ("gun.particle", 13, ["'13'"]),
        ("gun.direction", [0, 0, 0], ["direction"]),
        ("gun.energy", -1, ["modules.gun.energy"]),
        ("setup.field.tesla", 5, ["setup.field.tesla", "a list"]),
        ("setup.field.from_detector", True, ["no detector"]),
        ("setup.geometry.file", "absent.gdml", ["absent.gdml", "cannot read it"]),
        ("setup.geometry.file", None, ["set setup.geometry.file"]),
        ("setup.geometry.regions", ["Kalo"], ["did you mean 'Calo'"]),
        ("transport.slots", -1, ["modules.transport.slots"]),
        ("transport.sensitive", ["Plat"], ["did you mean 'Plate'"]),
        ("transport.region_cuts", [{"name": "Kalo", "photon": 1}], ["did you mean 'Calo'"]),
    ],
)
def test_impossible_settings_are_refused(program: Program, key: str, value: Any, words: list[str]) -> None:
    message = program.refuse("run", "calorimeter.json", *settings({**small(program), key: value}))
    assert all(word in message for word in words), message


def test_a_generated_particle_outside_the_world_is_refused_or_escapes(program: Program) -> None:
    gun = {"type": "ParticleGun", "pdg_id": -11, "multiplicity": 1, "vertex_sigma_z": 1e6}
    job = ["run", "calorimeter.json", "--events", "3", *settings({"gun": None, "far": gun})]
    assert "outside the world volume 'World'" in program.refuse(*job)
    results = program.produce(*job, "--set", "modules.transport.refuse_outside=false").results("transport")
    assert results["primaries_outside"] == 3
    assert results["escaped_gev"] == pytest.approx(results["injected_gev"])


def test_showers_agree_with_geant4s_and_those_of_another_energy_do_not(
    program: Program, reference: Path
) -> None:
    stored, run = EmReference(reference.parent / "em"), "pb_lar_electron_1GeV"
    beam = stored.beam(run)
    job = program.write("job.json", beam.job(2000))

    def missed(*options: str) -> list[str]:
        ours = showers_of(program.produce("run", job, *options).summary)
        return [figure.name for figure in agreement("", beam, ours, stored.showers(run)) if figure.missed]

    assert missed() == []
    assert ": visible energy" in missed("--set", "modules.gun.energy=1.04")
