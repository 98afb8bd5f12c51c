"""configs/full_chain.json and its relatives, as users run them."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

from tests.standalone.program import Argument, Output, Program
from tests.standalone.test_proton_events import Z_AND_JET, lhe_file

K0S_MASS = 0.497611
PI0_MASS = 0.1349768
EVENTS = 21
DETECTOR = ["collisions", "hits", "tracks", "track_truth", "v0s", "entry", "transport", "clusters"]


def overlay(**modules: Any) -> tuple[str, str]:
    return ("--overlay", json.dumps({"modules": modules}))


def storing(*products: str) -> tuple[str, str]:
    return overlay(store={"type": "Hdf5Writer", "products": products})


def chain(program: Program, *options: Argument, out: str = "out") -> Output:
    return program.produce("run", "full_chain.json", "--events", EVENTS, *options, out=out)


def by_event(output: Output, product: str, column: str) -> list[NDArray[Any]]:
    stored = output.datasets()
    return np.split(stored[f"products/{product}/{column}"], stored[f"products/{product}/offsets"][1:-1])


@pytest.fixture(scope="module")
def whole(build: Path, tmp_path_factory: pytest.TempPathFactory) -> Output:
    return chain(Program(build / "bin" / "bunchtrain", tmp_path_factory.mktemp("whole")), *storing(*DETECTOR))


def test_both_peaks_are_at_their_masses(program: Program) -> None:
    output = chain(program, "--events", 300)
    kaons, pions = output.results("k0s"), output.results("pi0")
    assert kaons["peak_gev"] == pytest.approx(K0S_MASS, rel=0.01)
    assert pions["peak_gev"] == pytest.approx(PI0_MASS, rel=0.05)
    assert kaons["efficiency"] > 0.45
    assert kaons["mass_resolution_gev"] < 0.01
    assert kaons["radius_resolution_mm"] < 1.5
    assert kaons["radius_tail_share"] < 0.1
    assert pions["efficiency"] > 0.9
    assert pions["energy_resolution"] < 0.04
    assert output.results("validation")["efficiency"] > 0.97
    text = (output.folder / "histograms.yoda").read_text()
    assert "BEGIN YODA_HISTO1D_V3 /k0s/mass\n" in text
    assert "BEGIN YODA_HISTO1D_V3 /pi0/mass\n" in text


def test_the_energy_scale_is_that_of_single_photons(program: Program) -> None:
    response = program.produce("run", "chain/calibration.json", "--events", 200, "--seed", 2).results(
        "photons"
    )
    scale = json.loads(program.succeed("config", "full_chain.json"))["modules"]["clusters"]["energy_scale"]
    # The response scatters by 1% from photon to photon, so this is four standard errors.
    assert scale * response["energy_response"] == pytest.approx(1, abs=0.003)


def test_truth_links_lead_back_to_the_generator(whole: Output) -> None:
    def of(product: str, *columns: str) -> Any:
        return zip(*(by_event(whole, product, column) for column in columns), strict=True)

    for (code, charge, px, py), (status,), (primary,), (tracked,), (leader, phi) in zip(
        of("collisions.particles", "pdg_id", "charge", "px", "py"),
        of("entry.arrivals", "status"),
        of("transport.calo_hits", "primary"),
        of("track_truth.track_truth", "particle"),
        of("clusters.clusters", "particle", "phi"),
        strict=True,
    ):
        assert set(primary) == set(np.flatnonzero(status == 1))
        assert set(code[primary]) <= {22, 11, -11}
        assert np.all(charge[tracked[tracked >= 0]] != 0)
        aligned = np.cos(phi - np.arctan2(py, px)[leader])[code[leader] == 22]
        assert len(aligned) < 3 or np.median(aligned) > np.cos(0.01)
    assert whole.results("entry")["arrived"] > 10 * EVENTS
    assert whole.results("transport")["other_particles"] == 0


def test_the_electrons_of_a_z_give_its_mass_in_the_calorimeter(program: Program) -> None:
    central = {
        "type": "ParticleFilter",
        "input": "decays",
        "pdg_ids": [11, -11],
        "min_pt": 20,
        "max_eta": 1.4,
        "min": 2,
    }
    options = (
        *overlay(central=central, collisions={"input": "central"}),
        *storing("collisions", "clusters", "track_truth"),
    )
    output = program.produce("run", "pp_full_chain.json", "--events", 80, *options)
    masses, tracked = [], []
    for code, labels, leader, energy, eta, phi in zip(
        by_event(output, "collisions.particles", "pdg_id"),
        by_event(output, "track_truth.track_truth", "particle"),
        *(by_event(output, "clusters.clusters", column) for column in ("particle", "energy", "eta", "phi")),
        strict=True,
    ):
        a, b = (np.flatnonzero(code[leader] == electron)[0] for electron in (11, -11))
        pt = energy / np.cosh(eta)
        masses.append(np.sqrt(2 * pt[a] * pt[b] * (np.cosh(eta[a] - eta[b]) - np.cos(phi[a] - phi[b]))))
        tracked += [leader[a] in labels, leader[b] in labels]
    assert len(masses) > 5
    assert np.median(masses) == pytest.approx(91.2, rel=0.04)
    assert np.mean(tracked) > 0.8


def test_a_cut_through_hdf5_changes_nothing(program: Program, whole: Output) -> None:
    generated = program.produce(
        "run", "lep.json", "--events", EVENTS, *storing("decays", "hard.info"), out="first"
    )
    file = f"modules.source.file={generated.folder / 'events.h5'}"
    ours = program.produce("run", "detector_chain.json", "--set", file, *storing(*DETECTOR)).datasets()
    theirs = whole.datasets()
    assert ours.keys() == theirs.keys()
    assert [name for name in ours if ours[name].tobytes() != theirs[name].tobytes()] == []
    assert len(ours["products/tracks.tracks/phi"]) > 10 * EVENTS


@pytest.mark.parametrize(
    ("keep", "later"),
    [
        (
            {"type": "ParticleFilter", "input": "decays", "pdg_ids": [310], "decayed": True},
            {"collisions": {"input": "keep"}},
        ),
        (
            {"type": "CountFilter", "input": "hits.hits", "min": 350},
            {"initial_seeds": {"input": "keep"}, "entry": {"input": "keep"}},
        ),
        ({"type": "CountFilter", "input": "v0s"}, {"entry": {"input": "keep"}}),
        ({"type": "CountFilter", "input": "clusters", "min": 18}, {}),
    ],
    ids=["decays", "hits", "v0s", "clusters"],
)
def test_a_filter_after_any_stage(
    program: Program, whole: Output, keep: dict[str, Any], later: dict[str, Any]
) -> None:
    store = {"type": "Hdf5Writer", "input": "keep", "products": ["tracks", "clusters"]}
    output = chain(program, *overlay(keep=keep, store=store, **later))
    kept = output.datasets()["event_numbers"]
    assert 0 < len(kept) < EVENTS
    assert output.summary["modules"]["transport"]["events"] == (len(kept) if later else EVENTS)
    for product, column in (("tracks.tracks", "q_over_pt"), ("clusters.clusters", "energy")):
        unfiltered = by_event(whole, product, column)
        for event, values in zip(kept, by_event(output, product, column), strict=True):
            np.testing.assert_array_equal(values, unfiltered[event])


def test_the_detector_takes_the_events_of_an_lhe_file(program: Program) -> None:
    file = program.write("bosons.lhe", lhe_file(3 * [Z_AND_JET]))
    overlays = ("--overlay", "hadrons.json", "--overlay", "detector.json", *overlay(hard={"file": file}))
    output = program.produce("run", "read_lhe.json", *overlays)
    assert output.results("validation")["efficiency"] > 0.9
    assert output.results("clusters")["clusters"] > 3


def test_many_threads_get_smaller_batches(program: Program) -> None:
    """The memory goes as the threads times the batch."""
    sizes = [
        chain(program, "--events", 1, "--backend", "cpu", "--threads", n).summary["batch_size"]
        for n in (16, 32, 70)
    ]
    assert sizes == [8, 4, 1]


def reproducible_part(output: Output) -> Any:
    results = {label: module["results"] for label, module in output.summary["modules"].items()}
    return output.summary["digest"], results, (output.folder / "histograms.yoda").read_text()


@pytest.mark.threads
@pytest.mark.backends
@pytest.mark.parametrize("job", ["full_chain.json", "pp_full_chain.json"])
def test_results_do_not_depend_on_how_the_job_is_run(program: Program, job: str) -> None:
    def run(*options: Argument, out: str = "out") -> Output:
        return program.produce("run", job, "--events", 4, "--set", "digest=true", *options, out=out)

    expected = reproducible_part(run("--threads", 1, "--backend", "cpu"))
    assert reproducible_part(run("--threads", 3, "--batch-size", 1, "--backend", "scalar")) == expected
    assert reproducible_part(run("--batch-size", 3, "--backend", "emulated")) == expected
    shards = [run("--shard", f"{index}/2", out=f"shard{index}").folder for index in range(2)]
    assert reproducible_part(program.produce("merge", *shards, out="merged")) == expected


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ("entry.radius=0", "radius"),
        ("clusters.phi_towers=4", "does not fit 4 towers"),
        ("v0s.positive_mass=0.938", "sum of the tracks' masses"),
        ("pi0.mass.high=0.01", "high must be above low"),
    ],
)
def test_a_bad_setting_is_refused(program: Program, setting: str, complaint: str) -> None:
    assert complaint in program.refuse("run", "full_chain.json", "--set", f"modules.{setting}")
