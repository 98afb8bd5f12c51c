"""HepMC3 files agree with the HepMC3 library, and do not depend on how the job was run."""

import gzip
import json
import math
from pathlib import Path

import h5py
import pytest

from tests.standalone.hepmc3_files import (
    COPY_JOB,
    WEIGHT_NAMES,
    event_lines,
    figures,
    history,
    read_events,
    write_random_file,
)
from tests.standalone.program import Argument, Output, Program

EVENTS = 41


@pytest.fixture
def source(program: Program) -> Path:
    write_random_file(program.folder / "in.hepmc3", EVENTS)
    return program.folder / "in.hepmc3"


def copy(program: Program, *options: Argument, out: str = "out") -> Output:
    return program.produce("run", program.write("copy.json", COPY_JOB), *options, out=out)


def text_of(output: Output) -> str:
    return (output.folder / "events.hepmc3").read_text()


def assert_same_events(ours: Path, theirs: Path, relative: float, absolute: float = 0) -> None:
    for one, other in zip(read_events(ours), read_events(theirs), strict=True):
        assert one.event_number == other.event_number
        assert history(one) == history(other)
        assert figures(one) == pytest.approx(figures(other), rel=relative, abs=absolute)


@pytest.mark.parametrize("mev_and_cm", [False, True])
def test_the_library_reads_back_what_it_wrote(
    program: Program, source: Path, mev_and_cm: bool, capfd: pytest.CaptureFixture[str]
) -> None:
    write_random_file(program.folder / "other.hepmc3", EVENTS, mev_and_cm)
    written = copy(program, "--set", "modules.source.file=other.hepmc3").folder / "events.hepmc3"
    assert_same_events(written, source, 2e-15)  # energies and times are worked out anew
    for event in read_events(written):
        assert event.run_info.weight_names == WEIGHT_NAMES
        assert event.particles[2].attributes["flow1"].astype(int) == 501
        assert all(particle.momentum.m2() >= 0 for particle in event.particles)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("generator", ["pythia", "herwig"])
def test_the_generators_samples_survive_a_copy(program: Program, reference: Path, generator: str) -> None:
    sample = reference.parent / "lep" / "samples" / f"{generator}_200.hepmc.gz"
    output = copy(program, "--set", f"modules.source.file={sample}")
    assert output.summary["events"] == 200
    # The generators' own rounding, which leaves one photon with a mass of -15 eV.
    assert_same_events(output.folder / "events.hepmc3", sample, 1e-7, 1e-7)


def test_particles_without_history_keep_their_places(program: Program) -> None:
    modules = {"gun": {"type": "ParticleGun", "multiplicity": 3}, "hepmc3": {"type": "HepMC3Writer"}}
    job = {"events": 4, "first_event": 2**40, "modules": {**modules, "hdf5": {"type": "Hdf5Writer"}}}
    output = program.produce("run", program.write("gun.json", job))
    events = read_events(output.folder / "events.hepmc3")
    assert [event.event_number for event in events] == [0, 1, 2, 3]
    places = [particle.production_vertex.position.z for event in events for particle in event.particles]
    assert places == list(output.datasets()["products/gun.particles/z"])
    assert any(places)
    again = copy(program, "--set", "modules.source.file=out/events.hepmc3", out="again")
    assert text_of(again).count(f"A 0 long_event_number {2**40 + 3}\n") == 1


@pytest.mark.threads
@pytest.mark.parametrize("compress", [False, True])
def test_threads_batches_shards_and_resuming_give_one_text(
    program: Program, source: Path, compress: bool
) -> None:
    if compress:
        source.write_bytes(gzip.compress(source.read_bytes()))
    plain = copy(program, "--threads", 1, out="plain")
    option = ("--set", f"modules.hepmc3.gzip={compress}")
    busy = copy(program, *option, "--threads", 3, "--batch-size", 2, "--set", "commit_interval=0", out="busy")
    for index in range(3):
        copy(program, *option, "--shard", f"{index}/3", out=f"shard{index}")
    merged = program.produce("merge", "shard0", "shard1", "shard2", out="merged")
    copy(program, *option, "--events", 17, out="resumed")
    resumed = copy(program, *option, "--resume", out="resumed")
    resumed = copy(program, *option, "--resume", out="resumed")
    for output in (busy, merged, resumed):
        assert (output.summary["events"], output.summary["complete"]) == (EVENTS, True)
        assert output.summary["digest"] == plain.summary["digest"]
        packed = output.folder / "events.hepmc3.gz"
        assert (gzip.decompress(packed.read_bytes()).decode() if compress else text_of(output)) == text_of(
            plain
        )


@pytest.mark.usefixtures("source")
def test_a_range_of_events_must_lie_in_the_file(program: Program) -> None:
    events = read_events(copy(program, "--first-event", 39).folder / "events.hepmc3")
    assert [event.event_number for event in events] == [178, 180]
    assert "needs 42 events from event 0 on" in program.refuse(
        "run", "copy.json", "--events", 42, "--out", "o"
    )
    assert "in.hepmc3 has 41 events" in program.refuse("run", "copy.json", "--first-event", 41, "--out", "o")


def test_a_malformed_event_can_be_skipped_but_a_cut_file_cannot(program: Program, source: Path) -> None:
    text = source.read_text()
    source.write_text(text.replace("\nE 110 ", "\nE 110 x"))
    line = text[: text.index("\nE 110 ")].count("\n") + 2
    job = program.write("copy.json", COPY_JOB)
    assert f"failed in event 5: {source}:{line}: expected" in program.refuse("run", job, "--out", "out")
    output = copy(program, "--set", "max_failed_events=1")
    assert output.summary["first_failed_events"] == [5]
    assert len(read_events(output.folder / "events.hepmc3")) == EVENTS - 1
    source.write_text(text[: len(text) // 2])
    assert "truncated" in program.refuse("run", job, "--set", "max_failed_events=99", "--out", "cut")
    assert Output(program.folder / "cut").files() == {}


def test_sums_of_weights_give_the_cross_section_behind_a_filter(program: Program, source: Path) -> None:
    modules = {
        "big": {"type": "CountFilter", "input": "source.particles", "min": 20},
        "all": {"type": "WeightSum", "input": "source"},
        "kept": {"type": "WeightSum", "input": "big"},
        "hepmc3": {"input": "big"},
    }
    for index in range(2):
        copy(program, "--overlay", json.dumps({"modules": modules}), "--shard", f"{index}/2", out=f"s{index}")
    merged = program.produce("merge", "s0", "s1")
    kept = read_events(merged.folder / "events.hepmc3")
    assert 0 < len(kept) < EVENTS
    assert kept[-1].run_info.weight_names == WEIGHT_NAMES
    assert kept[-1].cross_section.xsec() == 41.5
    assert "cross section before the filters" in next(iter(merged.summary["modules"]["hepmc3"]["warnings"]))
    for label, events in (("all", read_events(source)), ("kept", kept)):
        assert merged.results(label)["sum_of_weights"] == math.fsum(event.weights[0] for event in events)


@pytest.mark.usefixtures("source")
def test_hdf5_carries_events_and_the_names_of_their_weights(program: Program) -> None:
    # The first shard's file has no events, and so no names.
    modules = {"late": {"type": "Prescale", "every": 41, "offset": 30}, "hdf5": {"type": "Hdf5Writer"}}
    overlay = json.dumps({"modules": {**modules, "hepmc3": {"input": ["source", "late"]}}})
    for index in range(2):
        copy(program, "--overlay", overlay, "--shard", f"{index}/2", out=f"s{index}")
    merged = program.produce("merge", "s0", "s1", out="merged")
    with h5py.File(merged.folder / "events.h5") as file:
        assert file["products/source.info"].attrs["variation_names"].decode().split() == WEIGHT_NAMES[1:]
    back = copy(
        program, "--overlay", '{"modules": {"source": {"type": "Hdf5Source", "file": "merged/events.h5"}}}'
    )
    assert "\nE 160 " in text_of(back)
    assert event_lines(text_of(back)) == event_lines(text_of(merged))


def test_generated_events_analyse_the_same_from_either_kind_of_file(program: Program) -> None:
    overlays = ("--overlay", "hepmc3.json", "--overlay", "hdf5.json")
    made = program.produce(
        "run", "lep.json", *overlays, "--set", "modules.shower.variations=[0.5,2]", "--events", 300
    )
    stored = {"type": "Hdf5Source", "file": "out/events.h5", "products": ["decays", "shower.info"]}
    for source in ({"file": "out/events.hepmc3"}, stored):
        overlay = json.dumps({"modules": {"source": source}})
        again = program.produce("run", "analyse_hepmc3.json", "--overlay", overlay, out="again")
        assert again.files()["histograms.yoda"] == made.files()["histograms.yoda"]
        assert again.results("analysis") == made.results("analysis")
    for event in read_events(made.folder / "events.hepmc3"):
        assert [(beam.pid, beam.status) for beam in event.beams] == [(11, 4), (-11, 4)]
        assert event.cross_section.xsec() == made.results("hard")["cross_section_pb"]
        final = [particle for particle in event.particles if particle.status == 1]
        assert math.fsum(particle.momentum.e for particle in final) == pytest.approx(91.2, rel=1e-9)
        for particle in event.particles:
            assert (particle.end_vertex is None) == (particle.status == 1)
        for particle in final:  # to the rounding of the energy's square
            assert particle.momentum.m2() == pytest.approx(particle.generated_mass**2, abs=1e-11)
