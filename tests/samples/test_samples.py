"""Files in every version of every format of ours still open, and hold what they held. See docs/formats.md.

No test makes a sample's events again, so the physics is free to change.
"""

import json
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pytest

from tests.samples.archives import ARCHIVES, SAMPLES, unpack
from tests.standalone.program import Argument, Output, Program, datasets_of

FINISHED = ["chain", "finished", "loaded", "trackml", "python"]

# The format whose version a constant holds, by the constant's name or else by its file.
CONSTANTS = {
    "currentFormat": "job",
    "formatVersion": "events",
    "summaryFormat": "summary",
    "manifestFormat": "manifest",
    "scanFormat": "scan",
    "stateFormat": "state",
    "detectorFormat": "detector",
    "iterationFormat": "iteration",
    "selectionFormat": "selection",
    "tableFormat": "particles",
    "lepMeasurementsFormat": "lep_measurements",
    "lhcMeasurementsFormat": "lhc_measurements",
    "TrackValidation.cpp": "TrackValidator",
    "Validation.cpp": "V0Validator",
    "ShowerStatistics.cpp": "EmTransport",
    "LepSums.cpp": "LepAnalysis",
    "LhcAnalysis.cpp": "LhcAnalysis",
    "WeightSum.h": "WeightSum",
    "Scorer.h": "TrackMlScore",
    "Plugin.cpp": "PythonAnalyser",
}
NEVER_STORED = {"requestFormat"}


@pytest.fixture
def program(build: Path, tmp_path: Path) -> Program:
    return Program(build / "bin" / "bunchtrain", tmp_path)


def unpacked(program: Program, archive: Path) -> Path:
    folder = program.folder / archive.name.split(".")[0]
    unpack(archive, folder, program.path.parent.parent, program.succeed("--version").split()[-1])
    return folder


@pytest.fixture(params=ARCHIVES, ids=lambda archive: archive.name)
def written(program: Program, request: pytest.FixtureRequest) -> Path:
    return unpacked(program, request.param)


def load(file: Path) -> Any:
    return json.loads(file.read_text())


def lost(stored: Any, now: Any, path: str = "") -> Iterator[str]:
    """Where `now` lacks or contradicts what is stored. It may hold more."""
    if isinstance(stored, list) and isinstance(now, list) and len(stored) == len(now):
        stored, now = dict(enumerate(stored)), dict(enumerate(now))
    if isinstance(stored, dict) and isinstance(now, dict):
        for key, value in stored.items():
            yield from lost(value, now.get(key, "nothing"), f"{path}.{key}")
    elif isinstance(stored, str) and isinstance(now, str) and stored.startswith("/") and stored != now:
        yield from lost(Path(stored).resolve(), Path(now).resolve(), path)
    elif now != (pytest.approx(stored, rel=1e-6) if isinstance(stored, float) else stored):
        yield f"{path}: {stored} became {now}"


def without(value: Any, *keys: str) -> Any:
    if isinstance(value, list):
        return [without(item, *keys) for item in value]
    if isinstance(value, dict):
        return {
            key: without(item, *keys) for key, item in value.items() if not re.fullmatch("|".join(keys), key)
        }
    return value


def results_in(summary: Any) -> Any:
    return without(summary, r"\w+_s", "format", "backend", "instruction_set", "launches")


def versions_in_the_code(root: Path) -> set[tuple[str, int]]:
    found = set()
    for layer in ("Core", "Experiment", "Bridge", "Modules", "standalone"):
        for file in (file for file in (root / layer).rglob("*") if file.suffix in (".h", ".cpp")):
            text = file.read_text()
            for name, version in re.findall(
                r"constexpr \S+ (\w+Format|(?:saved|format)Version) = (\d+);", text
            ):
                if name not in NEVER_STORED:
                    kind = CONSTANTS.get(file.name if name.startswith("saved") else name)
                    found.add((kind or f"{name} of {file.name}, which CONSTANTS lacks", int(version)))
            products = re.findall(r'typeName = "(\w+)";\s+static constexpr int version = (\d+);', text)
            found |= {(name, int(version)) for name, version in products}
    return found


def versions_in(folder: Path) -> Iterator[tuple[str, int]]:
    for kind in ("config", "summary", "manifest", "scan", "state"):
        for file in folder.rglob(f"{kind}.json"):
            yield kind.replace("config", "job"), load(file)["format"]
    for manifest in map(load, folder.rglob("manifest.json")):
        for label, totals in manifest["totals"]["modules"].items():
            if "state" in totals:
                version = int.from_bytes(bytes.fromhex(totals["state"][:16]), "little")
                yield manifest["job"]["modules"][label]["type"], version
    for file in folder.rglob("events.h5"):
        with h5py.File(file) as events:
            yield "events", events.attrs["format_version"]
            for product in events["products"].values():
                yield product.attrs["type"].decode(), product.attrs["version"]


def test_every_version_in_the_code_has_a_sample(program: Program, root: Path) -> None:
    sampled = {(file.stem.partition("-")[0], load(file)["format"]) for file in SAMPLES.glob("*.json")}
    for archive in ARCHIVES:
        sampled |= set(versions_in(unpacked(program, archive)))
    needed = versions_in_the_code(root)
    assert needed - sampled == set(), "run `python -m tests.samples.make`, or write the sample by hand"

    listing = program.succeed("modules")
    products = set(re.findall(r"product type: (.*)", listing)[0].split())
    analysers = set(re.findall(r"(\w+) +analyser ", listing)) - {"PythonBatches"}  # which stores no sums
    assert {*CONSTANTS.values(), *products} <= {name for name, _ in needed}, "a version was overlooked"
    assert analysers <= {name for name, version in sampled if 0 < version < 100}


@pytest.mark.parametrize("name", FINISHED)
def test_a_finished_job_merges_to_its_own_results(program: Program, written: Path, name: str) -> None:
    """That reads the manifest, its job, the analysers' sums and each file."""
    stored, again = Output(written / name), program.produce("merge", written / name)
    assert list(lost(results_in(stored.summary), again.summary)) == []
    assert stored.files().keys() <= again.files().keys()
    for file in stored.folder.glob("*.csv"):
        assert again.files()[file.name] == file.read_bytes()


@pytest.mark.parametrize("name", FINISHED)
def test_a_stored_job_keeps_its_values(program: Program, written: Path, name: str) -> None:
    resolved = json.loads(program.succeed("config", written / name / "config.json"))
    assert list(lost(without(load(written / name / "config.json"), "provenance"), resolved)) == []


def test_a_killed_job_resumes(program: Program, written: Path) -> None:
    finished, killed = Output(written / "finished"), Output(written / "killed")
    assert killed.committed_events() == 2
    program.succeed("run", finished.folder / "config.json", "--resume", "--out", killed.folder)
    assert list(lost(results_in(finished.summary), killed.summary)) == []
    assert killed.summary["events"] == 4
    assert killed.files()["events.lhe"].count(b"</event>") == 4
    np.testing.assert_equal(killed.datasets(), finished.datasets())


def reading(program: Program, events: Path, **modules: Any) -> list[Argument]:
    source = {"type": "Hdf5Source", "file": str(events)}
    return ["run", program.write("job.json", {"modules": {"source": source, **modules}})]


@pytest.mark.parametrize("name", ["chain", "finished", "trackml"])
def test_every_column_of_an_event_file_is_read(program: Program, written: Path, name: str) -> None:
    def by_product(file: Path) -> dict[str, Any]:
        return {key.split(".")[-1]: values for key, values in datasets_of(file).items()}

    file = written / name / "events.h5"
    copy = program.produce(*reading(program, file, copy={"type": "Hdf5Writer"}))
    np.testing.assert_equal(by_product(copy.folder / file.name), by_product(file))


def test_stored_events_give_the_stored_tables(program: Program, written: Path) -> None:
    """A table's heading stands for its version."""
    setup = {"geometry": load(written / "chain" / "config.json")["setup"]["geometry"]}
    writers = {
        name: {"type": name} for name in ("TrackCsvWriter", "TrackParameterWriter", "CaloHitCsvWriter")
    }
    for name, modules in [("chain", writers), ("trackml", {"submission": {"type": "TrackMlWriter"}})]:
        command = reading(program, written / name / "events.h5", **modules)
        again = program.produce(*command, "--overlay", json.dumps({"setup": setup}), out=name)
        tables = list((written / name).glob("*.csv"))
        assert len(tables) == len(modules)
        for table in tables:
            assert list(lost(cells_of(table), cells_of(again.folder / table.name))) == []


def cells_of(table: Path) -> list[list[float | str]]:
    rows = (line.split(",") for line in table.read_text().splitlines())
    return [[float(cell) if re.fullmatch(r"[-\d.e+]+", cell) else cell for cell in row] for row in rows]


def test_a_saved_state_gives_its_cross_section(program: Program, written: Path) -> None:
    results = program.produce("run", written / "loaded" / "config.json").results("hard")
    assert results["cross_section_pb"] == load(written / "state.json")["state"]["cross_section_pb"] > 100


def test_a_scan_has_the_keys_that_it_had(program: Program, written: Path) -> None:
    again = program.produce(
        "scan", written / "scanned.json", "--vary", "modules.some.every=1,2", "--threads", 1
    )
    assert (
        list(lost(results_in(load(written / "scan" / "scan.json")), load(again.folder / "scan.json"))) == []
    )


def test_the_report_shows_a_stored_run(program: Program, written: Path) -> None:
    if not (program.path.parent.parent / "python").exists():
        pytest.skip("this build has no Python package")
    program.succeed("report", written / "chain")
    assert "/SAMPLE/thrust" in (written / "chain" / "histograms.yoda").read_text()
    assert "thrust T" in (written / "chain" / "report.html").read_text()
    summary = written / "chain" / "summary.json"
    summary.write_text(json.dumps(load(summary) | {"format": 99}))
    assert "format 99" in program.refuse("report", written / "chain")


# The samples that a user would write: for each, a job that reads it and a check of the output.


def job_with(program: Program, modules: dict[str, Any], **keys: Any) -> list[Argument]:
    return ["run", program.write("job.json", {"events": 20, "modules": modules, **keys})]


def detector_job(program: Program, file: Path) -> list[Argument]:
    modules = {"source": {"type": "EmptySource"}, "writer": {"type": "DetectorWriter"}}
    return job_with(program, modules, setup={"detector": {"file": str(file)}})


def tracking_job(program: Program, **modules: Any) -> list[Argument]:
    more = {"gun": {"multiplicity": 3}, "validation": None, "hdf5": {"type": "Hdf5Writer"}, **modules}
    return job_with(program, more, include=["toy_tracking.json"])


def iteration_job(program: Program, file: Path) -> list[Argument]:
    return tracking_job(program, tracking={"iteration": str(file)})


def selection_job(program: Program, file: Path) -> list[Argument]:
    good = {"type": "TrackSelector", "input": "fit", "model": str(file), "write_features": True}
    return tracking_job(program, fit={"type": "FinalFit", "input": "tracking"}, good=good)


def particles_job(program: Program, file: Path) -> list[Argument]:
    modules = {"analysis": None, "hdf5": {"type": "Hdf5Writer", "products": ["decays"]}}
    return job_with(program, modules, include=["lep.json"], setup={"particles": {"overlay": str(file)}})


def measurements_job(program: Program, file: Path) -> list[Argument]:
    if file.name.startswith("lep"):
        modules = {"hard": {"sqrt_s": 20}, "analysis": {"measurements": str(file)}}
        return job_with(program, modules, include=["lep.json"])
    return job_with(program, {"analysis": {"measurements": str(file)}}, include=["pp_z.json"])


JOBS: dict[str, Callable[[Program, Path], list[Argument]]] = {
    "detector": detector_job,
    "iteration": iteration_job,
    "selection": selection_job,
    "particles": particles_job,
    "lep_measurements": measurements_job,
    "lhc_measurements": measurements_job,
}


def outputs_of(program: Program, kind: str) -> list[Output]:
    """A later version's sample must say the same as the first."""
    files = sorted(SAMPLES.glob(f"{kind}-*.json"))
    assert files
    return [program.produce(*JOBS[kind](program, file), out=file.stem) for file in files]


def test_a_detector_file(program: Program) -> None:
    for output in outputs_of(program, "detector"):
        saved = load(output.folder / "detector.json")
        layers = [saved.get("layer_defaults", {}) | layer for layer in saved["layers"]]
        assert [layer["r_min"] for layer in layers] == [34, 69, 114, 169, 40]
        assert [layer["kind"] for layer in layers] == [*4 * ["barrel"], "endcap"]
        assert list(lost({"sigma_r_phi": 0.02, "xi": 1.67e-5, "sigma_r": 0.05}, layers[4])) == []
        assert list(lost({"central": 2.0, "quadratic_z": -1e-8}, saved["field"])) == []
    for file in SAMPLES.glob("detector-*.json"):
        assert (
            json.loads(program.succeed("iteration", "--detector", file))["m_params"]["maxCandsPerSeed"] == 4
        )


def test_an_iteration_file(program: Program) -> None:
    assert all(output.results("tracking")["tracks"] > 50 for output in outputs_of(program, "iteration"))
    for file in SAMPLES.glob("iteration-*.json"):
        whole = json.loads(program.succeed("iteration", "--detector", "toy-barrel", file))
        assert (whole["m_duplicate_cleaner_name"], whole["dc_fracSharedHits"]) == ("shared_hits", 0.4)
        assert (whole["m_params"]["maxCandsPerSeed"], whole["m_params"]["chi2Cut_min"]) == (3, 20.5)
        assert whole["m_layer_configs"][5]["m_select_max_dq"] == 2.5


def test_a_selection_model(program: Program) -> None:
    for output in outputs_of(program, "selection"):
        pt, score = (output.datasets()[f"products/good.features/{name}"] for name in ("pt", "score"))
        assert set(score[pt < 2]) == {0.75}
        assert set(score[pt > 2]) == {1.75}


def test_a_particle_table(program: Program) -> None:
    for output in outputs_of(program, "particles"):
        columns = output.datasets()
        code, status, mass = (
            columns[f"products/decays.particles/{key}"] for key in ("pdg_id", "status", "mass")
        )
        assert set(status[code == 111]) == {1}
        assert set(mass[code == 9900032]) == {0.3}


@pytest.mark.parametrize(("kind", "name"), [("lep", "thrust"), ("lhc", "jets")])
def test_measurements(program: Program, kind: str, name: str) -> None:
    for output in outputs_of(program, f"{kind}_measurements"):
        assert f"sample_{name}" in json.dumps(output.results("analysis"))
        text = (output.folder / "histograms.yoda").read_text()
        assert re.search(rf"BEGIN \w+ /REF/SAMPLE/{name}\n(?:(?!END).*\n)*?0\.75\t-0\.1\t0\.1\n", text)


def made_newer(file: Path, copy: Path) -> Path:
    """With a key that no version has yet, which must not be what the program complains of."""
    copy.write_text(json.dumps({"a_later_key": 1} | load(file) | {"format": 99}, indent=1))
    return copy


@pytest.mark.parametrize("kind", JOBS)
def test_a_newer_input_is_refused(program: Program, kind: str) -> None:
    newer = made_newer(SAMPLES / f"{kind}-1.json", program.folder / f"{kind}-99.json")
    assert re.search(rf"{newer.name}:3: .*format 99 is unknown", program.refuse(*JOBS[kind](program, newer)))


def test_a_newer_output_is_refused(program: Program) -> None:
    written = unpacked(program, ARCHIVES[-1])
    job, stored_run = written / "finished" / "config.json", written / "loaded" / "config.json"
    including = program.write("including.json", {"include": ["newer.json"], "format": 1})
    made_newer(job, program.folder / "newer.json")
    for file in ("state.json", "python/manifest.json", "killed/.parts/manifest.json"):
        made_newer(written / file, written / file)
    commands: dict[str, list[Argument]] = {
        "newer.json": ["run", including],
        "state.json": ["run", stored_run],
        "python/manifest.json": ["merge", written / "python", "--out", "out"],
        ".parts/manifest.json": ["run", job, "--resume", "--out", written / "killed"],
    }
    for file, command in commands.items():
        assert re.search(rf"{file}:\d+: .*format 99 is unknown", program.refuse(*command))
    assert len(list((written / "killed" / ".parts").iterdir())) > 5, "its parts must stay"


def test_newer_events_products_and_sums_are_refused(program: Program) -> None:
    written = unpacked(program, ARCHIVES[-1])
    for group, attribute in [("/", "format_version"), ("products/hard.info", "version")]:
        newer = Path(shutil.copy(written / "finished" / "events.h5", program.folder / "newer.h5"))
        with h5py.File(newer, "r+") as file:
            file[group].attrs.modify(attribute, 99)
        assert re.search(r"newer.h5: .*version 99", program.refuse(*reading(program, newer)))
    for name, label in [
        ("finished", "weightsum"),
        ("python", "sums"),
        ("trackml", "score"),
        ("chain", "k0s"),
    ]:
        manifest = load(written / name / "manifest.json")
        totals = manifest["totals"]["modules"][label]
        totals["state"] = "63" + totals["state"][2:]
        (written / name / "manifest.json").write_text(json.dumps(manifest))
        assert "another version" in program.refuse("merge", written / name, "--out", "out")
