"""LHE and LHEH5 files agree with pylhe, and do not depend on how the job was run."""

import gzip
import json
import random
import subprocess
from collections.abc import Callable
from dataclasses import astuple
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import h5py
import numpy as np
import pylhe
import pytest

from tests.standalone.hepmc3_files import read_events
from tests.standalone.program import Argument, Output, Program

EVENTS = 29
WEIGHTS = ["MUR=2_MUF=1_PDF=0", "1002"]
FILES = ["events.lhe", "events.lhe.gz", "events.lheh5"]
WRITERS: dict[str, dict[str, Any]] = {
    "lhe": {"type": "LheWriter"},
    "gzip": {"type": "LheWriter", "gzip": True},
    "lheh5": {"type": "Lheh5Writer"},
}


def random_event(chance: random.Random) -> pylhe.LHEEvent:
    """Two gluons give a W that decays, and up to three more gluons. Momenta are only on their shells."""

    def particle(code: int, status: int, mothers: tuple[int, int], mass: float = 0) -> pylhe.LHEParticle:
        px, py, pz = (chance.gauss(0, 100) for _ in range(3))
        if status < 0:
            px, py, pz = 0, 0, abs(pz) * (-1 if particles else 1)
        energy = float(np.linalg.norm([px, py, pz, mass]))
        colours = (chance.randint(501, 509), chance.randint(501, 509)) if code == 21 else (0, 0)
        lifetime, spin = chance.choice([0, 0.125]), chance.choice([-1, 1, 9])
        return pylhe.LHEParticle(code, status, *mothers, *colours, px, py, pz, energy, mass, lifetime, spin)

    particles: list[pylhe.LHEParticle] = []
    for _ in range(2):
        particles.append(particle(21, -1, (0, 0)))
    particles += [particle(24, 2, (1, 2), 80), particle(-15, 1, (3, 3), 1.777), particle(16, 1, (3, 0))]
    particles += [particle(21, 1, (1, 2)) for _ in range(chance.randint(0, 3))]
    info = pylhe.LHEEventInfo(
        len(particles), chance.choice([0, 10001]), chance.gauss(1, 2), 91, 0.0078, 0.118
    )
    weights = {name: chance.gauss(1, 2) for name in WEIGHTS}
    return pylhe.LHEEvent(info, particles, weights, scales={"muf": 45.5, "mur": 182.0})


def write_with_pylhe(path: Path, form: Any = None) -> Path:
    chance = random.Random(1)
    beams = pylhe.LHEInitInfo(2212, -2212, 980, 970, 0, 0, 13200, 13200, -2, 2)
    processes = [pylhe.LHEProcInfo(3, 0.3, 5, 10001), pylhe.LHEProcInfo(2, 0.4, 6, 0)]
    group = pylhe.LHEInitRWGTWeightGroup(
        name="scales", weights=[pylhe.LHEInitRWGTWeight(id=name, name=f"a < {name}") for name in WEIGHTS]
    )
    header = pylhe.LHEHeader(pylhe.LHEInitRWGT([group]))
    events = [random_event(chance) for _ in range(EVENTS)]
    pylhe.LHEFile(pylhe.LHEInit(beams, processes, []), events, header).tofile(path, form)
    return path


def physics(path: Path) -> list[float]:
    """All numbers of a file, as pylhe reads them. A process goes by its place in the list."""
    file = pylhe.LHEFile.fromfile(path)
    numbers = list(astuple(file.init.initInfo))
    places = {process.procId: place for place, process in enumerate(file.init.procInfo)}
    for process in file.init.procInfo:
        numbers += [process.xSection, process.error, process.unitWeight]
    for event in file.events:
        info, scales = event.eventinfo, event.scales
        numbers += [places[info.pid], info.weight, info.scale, info.aqed, info.aqcd, *event.weights.values()]
        numbers += [
            scales.get(a, scales.get(b, info.scale)) for a, b in [("muf", "fscale"), ("mur", "rscale")]
        ]
        numbers += [number for particle in event.particles for number in astuple(particle)]
    return numbers


def copy(program: Program, source: Path, *options: Argument, out: str = "out") -> Output:
    job = "read_lheh5.json" if source.suffix == ".lheh5" else "read_lhe.json"
    overlay = json.dumps({"modules": {"hard": {"file": str(source)}, **WRITERS}})
    return program.produce("run", job, "--overlay", overlay, *options, out=out)


@pytest.fixture
def source(program: Program) -> Path:
    return write_with_pylhe(program.folder / "in.lhe", pylhe.DEFAULT_FORMAT)


@pytest.fixture
def stored(program: Program) -> Path:
    return write_with_pylhe(program.folder / "in.lheh5", pylhe.HDF5_FORMAT)


@pytest.mark.parametrize(
    ("name", "form"),
    [("in.lhe", pylhe.RWGT_FORMAT), ("in.gz", pylhe.WEIGHTS_GZ_FORMAT), ("in.lheh5", pylhe.HDF5_GZ_FORMAT)],
)
def test_pylhe_reads_back_what_it_wrote(program: Program, name: str, form: Any) -> None:
    original = write_with_pylhe(program.folder / name, form)
    output = copy(program, original)
    for file in FILES:
        # Energies are worked out anew, from pylhe's nine digits.
        assert physics(output.folder / file) == pytest.approx(physics(original), rel=1e-8)
        header = pylhe.LHEFile.fromfile(output.folder / file).header
        assert header
        assert [(w.id, w.name) for w in header.initrwgt.iter_weights()] == [(w, f"a < {w}") for w in WEIGHTS]


def test_madgraphs_file_survives_a_copy(program: Program, reference: Path) -> None:
    sample = reference.parent / "me" / "zjet_200.lhe.gz"
    output = copy(program, sample)
    assert output.results("weights")["sum_of_weights"] == 200
    assert output.results("hard")["masses_from_energy"] == 0
    for file in FILES:
        assert physics(output.folder / file) == pytest.approx(physics(sample), rel=1e-10)
    assert "DECAY" in ElementTree.parse(output.folder / "events.lhe").findtext("header/slha", "")


@pytest.mark.threads
@pytest.mark.parametrize("kind", ["source", "stored"])
def test_threads_parts_shards_and_resuming_leave_no_trace(
    program: Program, kind: str, request: pytest.FixtureRequest
) -> None:
    file = request.getfixturevalue(kind)
    plain = copy(program, file, "--threads", 1, out="plain").files()
    copy(program, file, "--threads", 3, "--batch-size", 2, "--set", "commit_interval=0", out="parts")
    for shard in range(3):
        copy(program, file, "--shard", f"{shard}/3", out=f"shard{shard}")
    program.produce("merge", "shard0", "shard1", "shard2", out="merged")
    copy(program, file, "--events", 11, out="resumed")
    copy(program, file, "--events", EVENTS, "--resume", out="resumed")
    for name in ("parts", "merged", "resumed"):
        files = Output(program.folder / name).files()
        assert files["events.lhe"] == plain["events.lhe"]
        assert gzip.decompress(files["events.lhe.gz"]) == gzip.decompress(plain["events.lhe.gz"])
        assert physics(program.folder / name / "events.lheh5") == physics(
            program.folder / "plain/events.lheh5"
        )
    alone = copy(program, file, "--first-event", 7, "--events", 1).files()["events.lhe"]
    assert alone.split(b"<event>")[1].startswith(plain["events.lhe"].split(b"<event>")[8])


def test_an_hdf5_file_keeps_all_that_the_writer_needs(program: Program, source: Path) -> None:
    direct = copy(program, source, "--overlay", "hdf5.json", out="direct")
    modules = {"in": {"type": "Hdf5Source", "file": "direct/events.h5"}, "lhe": WRITERS["lhe"]}
    again = program.produce("run", program.write("job.json", {"modules": modules}))
    assert physics(again.folder / "events.lhe") == physics(direct.folder / "events.lhe")


def test_a_job_without_events_leaves_valid_files(program: Program, source: Path) -> None:
    modules = {"none": {"type": "CountFilter", "input": "hard.particles", "min": 100}}
    inputs = [f"--set=modules.{label}.input=none" for label in WRITERS]
    output = copy(program, source, "--overlay", json.dumps({"modules": modules}), *inputs)
    for file in FILES:
        assert list(pylhe.LHEFile.fromfile(output.folder / file).events) == []
        assert copy(program, output.folder / file, out="again").summary["events"] == 0


def test_the_stored_job_stays_text(program: Program, source: Path) -> None:
    odd = source.rename(program.folder / "<init> & '--> é.lhe")
    output = copy(program, odd)
    job = json.loads(ElementTree.parse(output.folder / "events.lhe").findtext("header/bunchtrain_job", ""))
    assert job["modules"]["hard"]["file"] == str(odd)
    for file in FILES:
        assert physics(copy(program, output.folder / file, out="again").folder / file) == pytest.approx(
            physics(odd), rel=1e-8
        )


def test_events_pass_through_pipes(program: Program, source: Path) -> None:
    pipes = ["--set", "modules.hard.file=-", "--overlay", "lhe.json", "--set", "modules.lhe.file=-"]
    piped = subprocess.check_output([program.path, "run", "read_lhe.json", *pipes], input=source.read_bytes())
    assert piped.split(b"<init>")[1] == copy(program, source).files()["events.lhe"].split(b"<init>")[1]


def test_a_truncated_file_stops_the_job_and_a_bad_event_can_be_skipped(
    program: Program, source: Path
) -> None:
    events = source.read_text().split("<event>")
    program.write("cut.lhe", "<event>".join(events[:13])[:-99])
    assert "in event 11 " in program.refuse("run", "read_lhe.json", "--set", "modules.hard.file=cut.lhe")
    assert copy(program, program.folder / "cut.lhe", "--events", 11).summary["events"] == 11
    events[1] = events[1].replace("e+", "x", 1)
    source.write_text("<event>".join(events))
    output = copy(program, source, "--set", "max_failed_events=1")
    assert [list(e.weights) for e in pylhe.LHEFile.fromfile(output.folder / "events.lhe").events] == (
        EVENTS - 1
    ) * [WEIGHTS]


@pytest.mark.parametrize(("order", "strategy"), [("lo", -3), ("nlo", -3), ("fixed_nlo", -4)])
def test_annihilation_needs_no_hard_info(program: Program, order: str, strategy: int) -> None:
    job = {"events": 200, "modules": {"hard": {"type": "Annihilation", "order": order}}}
    overlays = ["--overlay", "lhe_gzip.json", "--overlay", "lheh5.json"]
    output = program.produce("run", program.write("job.json", job), *overlays)
    assert physics(output.folder / "events.lhe.gz") == pytest.approx(physics(output.folder / "events.lheh5"))
    file = pylhe.LHEFile.fromfile(output.folder / "events.lhe.gz")
    assert astuple(file.init.initInfo) == pytest.approx((11, -11, 45.6, 45.6, 0, 0, 0, 0, strategy, 1))
    assert file.init.procInfo[0].xSection == output.results("hard")["cross_section_pb"]
    for event in file.events:
        assert [particle.status for particle in event.particles[:5]] == [-1, -1, 2, 1, 1]
        legs = [(p.status, p.px, p.py, p.pz, p.e) for p in event.particles if p.status != 2]
        assert np.abs(np.array(legs)[:, 0] @ np.array(legs)[:, 1:]).max() < 1e-10


@pytest.mark.parametrize("process", ["p p > mu+ vm j", "e+ e- > j j j"])
def test_generated_events_read_back_as_they_were_made(program: Program, process: str) -> None:
    hard = {
        "process": process,
        "sqrt_s": 2000,
        "scale_variations": [[2, 1]],
        "adaptation": {"precision": 0.02},
    }
    writers = {label: {**keys, "all_bosons": True} for label, keys in WRITERS.items()}
    overlay = json.dumps({"events": 300, "modules": {"hard": hard, **writers}})
    made = program.produce(
        "run", "pp_partons.json", "--overlay", overlay, "--overlay", "hdf5.json", out="made"
    )
    events = list(pylhe.LHEFile.fromfile(made.folder / "events.lhe").events)
    # Overweights make the mean scatter a little.
    mean = np.mean([event.eventinfo.weight for event in events])
    assert mean == pytest.approx(made.results("hard")["cross_section_pb"], rel=0.03)
    for file in FILES:
        again = copy(program, made.folder / file, "--overlay", "hdf5.json").datasets()
        for name, values in made.datasets().items():
            if not name.endswith(("weight", "weight_unit")):
                np.testing.assert_allclose(again[name], values, rtol=1e-12, err_msg=name)
        unit = again["products/hard.hard_info/weight_unit"]
        assert again["products/hard.info/variations/weight"] * unit == pytest.approx(
            [next(iter(event.weights.values())) for event in events], rel=1e-12
        )


def test_hepmc3_has_the_partons_and_couplings(
    program: Program, source: Path, capfd: pytest.CaptureFixture[str]
) -> None:
    output = copy(program, source, "--set", "modules.hepmc3.type=HepMC3Writer")
    given = pylhe.LHEFile.fromfile(source).events
    for event, original in zip(read_events(output.folder / "events.hepmc3"), given, strict=True):
        assert [beam.pid for beam in event.beams] == [2212, -2212]
        assert [parent.pid for parent in event.particles[4].parents] == [21, 21]
        assert [child.pid for child in event.particles[4].children] == [-15, 16]
        assert event.attributes["alphaQCD"].astype(float) == 0.118
        assert event.attributes["event_scale"].astype(float) == 91
        partons = event.pdf_info
        assert (partons.x1, partons.x2, partons.scale) == pytest.approx(
            (original.particles[0].e / 980, original.particles[1].e / 970, 45.5)
        )
        assert event.weight("1002") / event.weight() == pytest.approx(
            original.weights["1002"] / original.eventinfo.weight
        )
    assert capfd.readouterr() == ("", "")


def test_lheh5_suits_pythias_way_of_reading(program: Program, source: Path) -> None:
    with h5py.File(copy(program, source).folder / "events.lheh5") as file:
        events, processes = file["events"][()], file["procInfo"][()]
        assert list(processes[:, 0]) == [1, 2]
        assert set(events[:, 0]) == {1, 2}
        assert len(file["particles"]) >= EVENTS * processes[:, 1].max() >= EVENTS * events[:, 1].max()
        assert list(next(iter(file["events"].attrs.values())))[9:] == ["NOMINAL", *WEIGHTS]


def test_lheh5_may_be_laid_out_otherwise(program: Program, stored: Path) -> None:
    expected = copy(program, stored).files()["events.lhe"].split(b"<init>")[1]
    with h5py.File(stored, "r+") as file:
        events, particles = file["events"][()], file["particles"][()]
        names = list(file["events"].attrs["properties"])
        padded = np.zeros((EVENTS * 100, 13))
        for number, event in enumerate(events):
            start, count = 100 * (EVENTS - 1 - number), int(event[1])
            padded[start : start + count] = particles[int(event[2]) :][:count]
            event[2] = start
        del file["events"], file["particles"], file["version"]
        file["particles"] = padded
        order = [1, 0, *range(2, len(names))]
        file["events"] = events[:, order]
        file["events"].attrs["events"] = np.array([names[i].replace("NOMINAL", "weight") for i in order], "S")
    assert copy(program, stored).files()["events.lhe"].split(b"<init>")[1] == expected


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda file: file["events"].__setitem__((3, 2), 1e9), "event 3: /events: 'start' is 1e+09"),
        (lambda file: file["events"].__setitem__((3, 1), 1e9), "event 3: /events: 'nparticles' is 1e+09"),
        (lambda file: file["particles"].__setitem__((0, 6), np.nan), "event 0: /particles: 'px' is nan"),
        (lambda file: file["particles"].__setitem__((2, 3), 99), "event 0: particle 3 has the mother 99"),
        (lambda file: file["events"].resize(10**12, axis=0), f"event {EVENTS}: /events: its row was never"),
        (lambda file: file["version"].__setitem__(0, 3), "version 3 of LHEH5 is unknown"),
        (lambda file: file.pop("init"), "/init: it is missing"),
        (lambda file: file.pop("events"), "this is no LHEH5 file"),
        (lambda file: file.create_group("ctevents"), "counter-terms"),
    ],
)
def test_a_damaged_lheh5_file_is_refused(
    program: Program, stored: Path, damage: Callable[[Any], None], message: str
) -> None:
    with h5py.File(stored, "r+") as file:
        damage(file)
    result = program.call("run", "read_lheh5.json", "--set", f"modules.hard.file={stored}")
    assert result.returncode == 2
    assert message in result.stderr


def test_the_wrong_kind_of_file_is_named(program: Program, source: Path, stored: Path) -> None:
    assert "Lheh5Source" in program.refuse("run", "read_lhe.json", "--set", f"modules.hard.file={stored}")
    assert "not an HDF5" in program.refuse("run", "read_lheh5.json", "--set", f"modules.hard.file={source}")
    stored.write_bytes(stored.read_bytes()[:-1000])
    assert "truncated" in program.refuse("run", "read_lheh5.json", "--set", f"modules.hard.file={stored}")
