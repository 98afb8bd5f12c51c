"""The shipped job, from hits to selected tracks."""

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
