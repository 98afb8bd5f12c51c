"""Simulates and reconstructs ttbar events with ACTS, and writes them in TrackML's files.

Run it with a Python that has pyacts. The folder receives detectors.csv, and for each event PREFIX-hits.csv,
-particles.csv and -truth.csv; acts_tracks.csv has ACTS's tracks and acts_times.json its seconds an event.
"""

import argparse
import csv
import gzip
import json
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from . import acts_chain

Row = dict[str, str]

ROTATION = [f"rot_{axis}{local}" for axis in "xyz" for local in "uvw"]
TRAPEZOID = "7"  # ACTS's number for those bounds
STEPS = {
    "SpacePointMaker": "seeding",
    "GridTripletSeedingAlgorithm": "seeding",
    "TrackParamsEstimationAlgorithm": "seeding",
    "TrackFindingAlgorithm": "finding",  # the combinatorial Kalman filter also fits
    "GreedyAmbiguityResolutionAlgorithm": "ambiguity",
}


def rows_of(file: Path) -> list[Row]:
    with file.open(newline="", errors="replace") as stream:
        return list(csv.DictReader(stream))


def write(file: Path, heading: str, rows: Iterable[Iterable[object]]) -> None:
    with file.open("w") as stream:
        stream.write(heading + "\n")
        stream.writelines(",".join(map(str, row)) + "\n" for row in rows)


def pick(row: Row, names: str) -> list[str]:
    return [row[name] for name in names.split(",")]


def convert_sensors(raw: Path, folder: Path) -> dict[str, list[str]]:
    """Returns the volume, layer and module of each of ACTS's identifiers."""
    sensors = [row for row in rows_of(raw / "detectors.csv") if row["module_id"] != "0"]
    copied = ",".join(["volume_id,layer_id,module_id,cx,cy,cz", *ROTATION])

    def sizes(row: Row) -> list[object]:
        # A rectangle is given by two corners, and a trapezoid by its half sizes.
        halves = (0, 1, 2) if row["bounds_type"] == TRAPEZOID else (2, 2, 3)
        pitches = acts_chain.PITCHES[int(row["volume_id"])]
        return [float(row["module_t"]) / 2, *(row[f"bound_param{index}"] for index in halves), *pitches]

    heading = f"{copied},module_t,module_minhu,module_maxhu,module_hv,pitch_u,pitch_v"
    write(folder / "detectors.csv", heading, ([*pick(row, copied), *sizes(row)] for row in sensors))
    return {row["geometry_id"]: pick(row, "volume_id,layer_id,module_id") for row in sensors}


def barcode(row: Row) -> tuple[str, ...]:
    return tuple(row[f"particle_id_{part}"] for part in ("pv", "sv", "part", "gen", "subpart"))


def convert_event(raw: Path, folder: Path, prefix: str, sensors: dict[str, list[str]]) -> None:
    """Every hit weighs the same, unless its particle has fewer than four."""
    particles, crossings, measurements, links = (
        rows_of(raw / f"{prefix}-{kind}.csv")
        for kind in ("particles_simulated", "hits", "measurements", "measurement-simhit-map")
    )
    ids = {barcode(row): number for number, row in enumerate(particles, 1)}
    truth = {row["measurement_id"]: crossings[int(row["hit_id"])] for row in links}
    hits = Counter(barcode(row) for row in truth.values())
    write(
        folder / f"{prefix}-hits.csv",
        "hit_id,x,y,z,volume_id,layer_id,module_id",
        (
            pick(row, "measurement_id,global_x,global_y,global_z") + sensors[row["geometry_id"]]
            for row in measurements
        ),
    )
    copied = "particle_type,vx,vy,vz,px,py,pz,q"
    write(
        folder / f"{prefix}-particles.csv",
        f"particle_id,{copied},nhits",
        ([ids[barcode(row)], *pick(row, copied), hits[barcode(row)]] for row in particles),
    )
    copied = "tx,ty,tz,tpx,tpy,tpz"
    write(
        folder / f"{prefix}-truth.csv",
        f"hit_id,particle_id,{copied},weight",
        (
            [hit, ids[barcode(row)], *pick(row, copied), int(hits[barcode(row)] >= 4)]
            for hit, row in truth.items()
        ),
    )


def track_rows(raw: Path, prefixes: list[str]) -> Iterator[tuple[int, str, int]]:
    for event, prefix in enumerate(prefixes):
        for track, row in enumerate(rows_of(raw / f"{prefix}-tracks.csv"), 1):
            yield from ((event, hit, track) for hit in row["Measurements_ID"].strip("[,]").split(","))


def step_times(raw: Path) -> dict[str, float]:
    times = dict.fromkeys(STEPS.values(), 0.0)
    for row in rows_of(raw / "timing.csv"):
        if step := STEPS.get(row["identifier"].removeprefix("Algorithm:")):
            times[step] += float(row["time_perevent_s"])
    return times


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m standalone.benchmarks.acts_peer", description=__doc__)
    parser.add_argument("samples", type=Path, help="the folder that lhc_samples.py has filled")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--events", type=int, default=2)
    parser.add_argument("--pile-up", type=int, default=200)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="bunchtrain-acts-") as scratch:
        raw = Path(scratch)
        for name in ("ttbar.hepmc3", "minbias.hepmc3"):
            with gzip.open(arguments.samples / f"{name}.gz") as packed, (raw / name).open("wb") as plain:
                shutil.copyfileobj(packed, plain)
        wall, cpu = time.perf_counter(), time.process_time()
        acts_chain.run(raw, arguments.events, arguments.pile_up, raw)
        # ACTS times its steps by the wall clock. This takes out what other processes took.
        share = min(1, (time.process_time() - cpu) / (time.perf_counter() - wall))
        sensors = convert_sensors(raw, arguments.folder)
        prefixes = [f"event{event:09}" for event in range(arguments.events)]
        for prefix in prefixes:
            convert_event(raw, arguments.folder, prefix, sensors)
        write(arguments.folder / "acts_tracks.csv", "event_id,hit_id,track_id", track_rows(raw, prefixes))
        times = {step: share * seconds for step, seconds in step_times(raw).items()}
        (arguments.folder / "acts_times.json").write_text(json.dumps(times) + "\n")


if __name__ == "__main__":
    main()
