"""The shipped job, from hits to selected tracks."""

from typing import Any

import pytest

from tests.standalone.program import Output, Program

JOB = "cms_tracking.json"
ITERATIONS = ["initial", "low_pt", "triplet", "detached", "strip"]
SMALL = ("--events", 3, "--set", "modules.collisions.collisions=8", "--set", "digest=true")


def write_hdf5(*products: str) -> tuple[str, str]:
    names = ", ".join(f'"{product}"' for product in products)
    return ("--overlay", f'{{"modules": {{"hdf5": {{"type": "Hdf5Writer", "products": [{names}]}}}}}}')


def tracks_of(output: Output) -> dict[str, bytes]:
    return {name: values.tobytes() for name, values in output.datasets().items() if "/tracks.tracks/" in name}


@pytest.mark.parametrize("overlay", [(), ("--overlay", "cms_phase2.json")])
def test_tracks_are_found_from_hits(program: Program, overlay: tuple[str, ...]) -> None:
    output = program.produce("run", JOB, *overlay, "--events", 3, "--set", "modules.collisions.collisions=30")
    validation = output.results("validation")
    assert validation["counts"]["findable"] > 200
    assert validation["efficiency"] > 0.9
    assert validation["fake_rate"] < 0.03
    assert validation["duplicate_rate"] < 0.02
    assert all(output.results(iteration)["tracks"] > 0 for iteration in ITERATIONS)


def test_the_tracks_are_the_same_without_truth(program: Program) -> None:
    simulated = program.produce("run", JOB, *SMALL, *write_hdf5("tracks"), out="simulated")
    bare = program.produce("run", JOB, *SMALL, *write_hdf5("hits.hits", "collisions.beam_spot"), out="bare")
    assert not any("truth" in name or "particles" in name for name in bare.datasets())

    blind = program.produce("track", bare.folder / "events.h5", "--detector", "cms-phase1", out="blind")
    assert simulated.results("tracks")["tracks"] > 200
    assert tracks_of(simulated)
    assert tracks_of(blind) == tracks_of(simulated)


def bundle_job(count: int, width: float, pt: tuple[float, float], eta: float) -> dict[str, Any]:
    """Particles from one point, within `width` of one direction."""
    gun = {"type": "ParticleGun", "multiplicity": count, "pt_min": pt[0], "pt_max": pt[1]}
    gun |= {"eta_min": eta, "eta_max": eta + width, "phi_min": 1, "phi_max": 1 + width}
    gun |= {"vertex_sigma_xy": 0, "vertex_sigma_z": 0}
    return {
        "events": 1,
        "digest": True,
        "setup": {"detector": {"name": "cms-phase1"}},
        "modules": {"gun": gun, "hits": {"type": "TrackerSimulation"}},
    }


def reconstruct(program: Program, job: dict[str, Any]) -> Output:
    return program.produce("run", program.write("job.json", {"include": ["track/cms-phase1.json"], **job}))


def test_a_dense_jet_meets_counted_caps(program: Program) -> None:
    output = reconstruct(program, bundle_job(300, 0.02, (1, 100), 0.3))
    strips = output.results("strip_seeds")
    assert strips["capped_windows"] > 100
    assert strips["doublets"] < 300_000  # millions, if crowded strips gave their crossings
    assert output.results("initial_seeds")["capped_branches"] > 0
    assert 150 < output.results("tracks")["tracks"] < 450


def test_loopers_give_few_tracks_each(program: Program) -> None:
    output = reconstruct(program, bundle_job(20, 0.01, (0.2, 0.5), 0.05))
    assert 15 < output.results("tracks")["tracks"] < 60


def test_a_pile_of_seeds_meets_the_counted_caps_of_cms_cleaners(program: Program) -> None:
    job = bundle_job(400, 0, (20, 20), 0.35)
    iteration = {
        "m_params": {"maxCandsPerSeed": 1},
        "m_seed_cleaner_name": "phase1:default",
        "m_duplicate_cleaner_name": "phase1:clean_duplicates_sharedhits_pixelseed",
    }
    job["modules"] |= {
        "seeds": {"type": "TruthSeeds"},
        "tracking": {"type": "TrackFinder", "iteration": iteration},
    }
    name = program.write("job.json", job)
    plain = program.produce("run", name)
    other = program.produce("run", name, "--backend", "emulated", out="other")
    assert plain.results("tracking")["capped_rivals"] >= 400 - 256
    assert 0 < plain.results("tracking")["tracks"] < 10
    assert other.results("tracking") == plain.results("tracking")
    assert other.summary["digest"] == plain.summary["digest"]


@pytest.mark.threads
@pytest.mark.backends
def test_the_digest_does_not_depend_on_how_the_job_is_run(program: Program) -> None:
    expected = program.produce("run", JOB, *SMALL, "--threads", 1).summary["digest"]
    for options in [
        ("--threads", "4"),
        ("--batch-size", "2"),
        ("--backend", "scalar"),
        ("--backend", "emulated"),
    ]:
        assert program.produce("run", JOB, *SMALL, *options).summary["digest"] == expected, options
    for shard in range(2):
        program.produce("run", JOB, *SMALL, "--shard", f"{shard}/2", out=f"shard{shard}")
    assert program.produce("merge", "shard0", "shard1", out="merged").summary["digest"] == expected


def test_track_finds_its_own_seeds_in_the_file_of_a_whole_chain(program: Program) -> None:
    job = ("cms_tracking.json", "--events", 1, "--set", "modules.collisions.collisions=1")
    first = program.produce("run", *job, "--overlay", "hdf5.json", out="first")
    again = program.produce("track", first.folder / "events.h5", "--detector", "cms-phase1")
    assert again.results("tracks") == first.results("tracks")
    assert first.results("tracks")["tracks"] > 0
