"""Pile-up, detector files, and the distance between truth and reconstruction, through the program."""

from typing import Any

import pytest

from tests.standalone.program import Program

SOFT = {"type": "MinimumBias", "multiplicity": 30}


def piled_up(**keys: Any) -> dict[str, Any]:
    return {
        "events": 5,
        "digest": True,
        "setup": {"detector": {"name": "cms-phase2"}},
        "modules": {
            "signal": SOFT,
            "collisions": {"type": "PileUp", "input": "signal", "collisions": 4, **keys},
            "hits": {"type": "TrackerSimulation", "input": "collisions", "noise_fraction": 0.1},
        },
    }


@pytest.mark.parametrize("from_file", [False, True])
def test_pile_up_does_not_depend_on_how_the_job_runs(program: Program, from_file: bool) -> None:
    pool = {"events": 20, "modules": {"soft": SOFT, "write": {"type": "HepMC3Writer"}}}
    program.produce("run", program.write("pool.json", pool), out="pool")
    job = program.write("job.json", piled_up(file="pool/events.hepmc3") if from_file else piled_up())
    whole = program.produce("run", job, "--threads", 1, out="whole")
    assert whole.results("collisions")["collisions"] > 5
    assert whole.results("hits")["hits"] > 1000
    other = program.produce(
        "run", job, "--threads", 2, "--batch-size", 2, "--backend", "emulated", out="other"
    )
    assert other.summary["digest"] == whole.summary["digest"]
    assert program.produce("run", job, "--seed", 2, out="seed").summary["digest"] != whole.summary["digest"]


def test_a_bad_pile_up_file_is_refused(program: Program) -> None:
    start = "HepMC::Version 3.02.06\nHepMC::Asciiv3-START_EVENT_LISTING\n"
    job = program.write("job.json", piled_up(file="pool.hepmc3"))
    assert "pool.hepmc3" in program.refuse("run", job)
    program.write("pool.hepmc3", start + "HepMC::Asciiv3-END_EVENT_LISTING\n")
    assert "no events" in program.refuse("run", job)
    program.write("pool.hepmc3", start + "E 0 0 1\nP 1 0 211 1 0 0 1.01 0.1396 1\n")
    assert "pool.hepmc3" in program.refuse("run", job)


def test_a_saved_detector_gives_the_same_hits(program: Program) -> None:
    job = piled_up()
    job["setup"]["detector"]["name"] = "cms-phase1"
    job["modules"]["save"] = {"type": "DetectorWriter"}
    named = program.produce("run", program.write("named.json", job), out="named")
    job["setup"]["detector"] = {"file": "named/detector.json"}
    del job["modules"]["save"]
    saved = program.produce("run", program.write("saved.json", job), out="saved")
    assert saved.summary["digest"] == named.summary["digest"]


def test_track_takes_mkfits_geometry_file(program: Program) -> None:
    job = {
        "events": 1,
        "setup": {"detector": {"name": "cms-phase1"}},
        "modules": {
            "gun": {"type": "ParticleGun", "multiplicity": 50, "pt_min": 2, "vertex_sigma_xy": 0},
            "hits": {"type": "TrackerSimulation"},
            "seeds": {"type": "TruthSeeds", "hits": 4},
            "events": {"type": "MkFitWriter"},
            "geometry": {"type": "DetectorWriter", "format": "mkfit"},
        },
    }
    program.produce("run", program.write("job.json", job), out="made")
    program.succeed("track", "made/events.bin", "--detector", "made/geometry.bin", "--tracks-csv", "hits.csv")
    assert len((program.folder / "hits.csv").read_text().splitlines()) > 50 * 12


def test_tracks_are_the_same_without_the_truth(program: Program) -> None:
    def tracks_of(job: dict[str, Any], products: list[str], out: str) -> dict[str, bytes]:
        job["modules"]["store"] = {"type": "Hdf5Writer", "products": ["tracks", *products]}
        stored = program.produce("run", program.write(f"{out}.json", job), out=out).datasets()
        assert not any("truth" in name or "particles" in name for name in stored)
        return {name: values.tobytes() for name, values in stored.items() if "/tracks.tracks/" in name}

    simulated = {"include": ["cms_tracking.json"], "events": 2, "modules": {"collisions": {"collisions": 5}}}
    with_truth = tracks_of(simulated, ["hits.hits", "collisions.beam_spot"], "with_truth")
    source = {"type": "Hdf5Source", "file": "with_truth/events.h5", "products": ["hits", "beam_spot"]}
    blind = {
        "include": ["track/cms-phase1.json"],
        "setup": {"detector": {"name": "cms-phase1"}},
        "modules": {"source": source},
    }
    assert len(with_truth["products/tracks.tracks/chi2"]) > 4 * 50
    assert tracks_of(blind, [], "blind") == with_truth
