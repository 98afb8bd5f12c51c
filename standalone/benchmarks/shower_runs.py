"""One beam in one geometry, run by bunchtrain or by Geant4's g4_shower, and the figures that both give."""

import csv
import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .runner import BenchmarkError, Runner, execute

Vector = tuple[float, ...]
MEV = 1e-3


@dataclass(frozen=True)
class Beam:
    """In GeV, mm and tesla."""

    gdml: Path
    particle: str = "e-"
    energy: float = 1
    position: Vector = (0, 0, 0)
    direction: Vector = (1, 0, 0)
    field: Vector = (0, 0, 0)
    cut: float = 0.7
    radius_pitch: float = 2

    def job(self, events: int) -> dict[str, Any]:
        gun = {key: getattr(self, key) for key in ("particle", "energy", "position", "direction")}
        transport = {"cut": self.cut, "profile": {"radius_pitch": self.radius_pitch}}
        return {
            "include": ["calorimeter.json"],
            "events": events,
            "setup": {"geometry": {"file": str(self.gdml)}, "field": {"tesla": self.field}},
            "modules": {"gun": gun, "transport": transport},
        }

    def peer_options(self) -> list[str]:
        values = {
            "gdml": self.gdml,
            "particle": self.particle,
            "energy-mev": self.energy / MEV,
            "position-mm": ",".join(map(str, self.position)),
            "direction": ",".join(map(str, self.direction)),
            "field-tesla": ",".join(map(str, self.field)),
            "cut-mm": self.cut,
            "radius-bin-mm": self.radius_pitch,
        }
        return [word for name, value in values.items() for word in (f"--{name}", str(value))]


@dataclass(frozen=True)
class Mean:
    value: float
    error: float = 0


@dataclass(frozen=True)
class Showers:
    """Means over the events, in GeV."""

    events: int
    seconds: float  # of CPU time for each event, without the set-up
    visible: Mean
    visible_rms: float
    leakage: Mean
    materials: dict[str, Mean]
    layers: dict[str, dict[int, Mean]]
    containment_radius: float | None
    kurtosis: float | None = None  # of the visible energy


def showers_of(summary: dict[str, Any]) -> Showers:
    results = summary["modules"]["transport"]["results"]
    errors = results["deposit_error_gev"]
    return Showers(
        events=summary["events"],
        seconds=summary["cpu_s"] / summary["events"],
        visible=Mean(results["visible_gev"], results["visible_error_gev"]),
        visible_rms=results["visible_rms_gev"],
        leakage=Mean(results["escaped_gev"], results["escaped_error_gev"]),
        materials={name: Mean(value, errors[name]) for name, value in results["deposit_gev"].items()},
        layers={
            group: dict(enumerate(map(Mean, means, results["layer_error_gev"][group])))
            for group, means in results.get("layer_gev", {}).items()
        },
        containment_radius=results.get("containment_radius_mm"),
    )


def run_bunchtrain(runner: Runner, beam: Beam, events: int, **settings: int) -> Showers:
    return showers_of(runner.job({**beam.job(events), **settings})[1])


def containment_radius(profile: list[float], pitch: float) -> float | None:
    """Of 90%, interpolated within its bin. The last bin takes the overflow, and so has no radius."""
    shares = np.cumsum([0, *profile]) / sum(profile)
    return pitch * float(np.interp(0.9, shares, range(len(shares)))) if shares[-2] >= 0.9 else None


def read_peer_run(prefix: Path) -> Showers:
    """The three files that g4_shower writes."""
    run = json.loads(Path(f"{prefix}.json").read_text())
    profiles: dict[str, dict[int, Mean]] = defaultdict(dict)
    for row in csv.DictReader(Path(f"{prefix}_profiles.csv").read_text().splitlines()):
        mean = Mean(MEV * float(row["mean_MeV"]), MEV * float(row["error_MeV"]))
        profiles[row["profile"]][int(row["index"])] = mean
    visible = np.loadtxt(f"{prefix}_events.csv", delimiter=",", skiprows=1, usecols=0)

    def mean_of(tally: dict[str, float]) -> Mean:
        return Mean(MEV * tally["mean"], MEV * tally["error"])

    return Showers(
        events=len(visible),
        seconds=run["cpu_s_per_event"],
        visible=mean_of(run["energy_MeV"]["visible"]),
        visible_rms=MEV * run["energy_MeV"]["visible"]["rms"],
        leakage=mean_of(run["energy_MeV"]["leaked"]),
        materials={name: mean_of(tally) for name, tally in run["deposit_by_material_MeV"].items()},
        layers={name[6:]: layers for name, layers in profiles.items() if name.startswith("layer_")},
        containment_radius=containment_radius(
            [mean.value for mean in profiles["radius"].values()], float(run["options"]["radius-bin-mm"])
        ),
        kurtosis=float(np.mean((visible - visible.mean()) ** 4) / visible.var() ** 2)
        if visible.var()
        else None,
    )


@dataclass(frozen=True)
class EmReference:
    """A folder with Geant4's stored runs in results/, their geometries in setups/, and g4_shower's source."""

    folder: Path

    def options(self, run: str) -> dict[str, str]:
        options: dict[str, str] = json.loads((self.folder / "results" / f"{run}.json").read_text())["options"]
        return options

    def runs(self) -> list[str]:
        names = sorted(file.stem for file in (self.folder / "results").glob("*.json"))
        if not names:
            raise BenchmarkError(f"{self.folder} holds no results/*.json")
        return [name for name in names if self.options(name)["physics"] == "option0"]

    def beam(self, run: str) -> Beam:
        options = self.options(run)
        position, direction, field = (
            tuple(map(float, options[key].split(","))) for key in ("position-mm", "direction", "field-tesla")
        )
        return Beam(
            gdml=self.folder / "setups" / options["gdml"],
            particle=options["particle"],
            energy=MEV * float(options["energy-mev"]),
            position=position,
            direction=direction,
            field=field,
            cut=float(options["cut-mm"]),
            radius_pitch=float(options["radius-bin-mm"]),
        )

    def showers(self, run: str) -> Showers:
        return read_peer_run(self.folder / "results" / run)


def data_variables(prefix: Path) -> dict[str, str]:
    """What activating that conda environment would tell Geant4 of its data."""
    scripts = "\n".join(file.read_text() for file in prefix.glob("etc/conda/activate.d/*geant4*.sh"))
    exports = re.findall(r"^export (G4\w+)=\$\{CONDA_PREFIX\}(\S+)", scripts, re.MULTILINE)
    return {name: f"{prefix}{path}" for name, path in exports}


class Geant4:
    """Builds g4_shower in `folder`, against the conda environment `prefix`."""

    def __init__(self, prefix: Path, reference: EmReference, folder: Path) -> None:
        self.folder = folder
        self.data_variables = data_variables(prefix)
        execute(
            ["cmake", "-S", reference.folder / "geant4_peer", "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}"]
        )
        execute(["cmake", "--build", folder, "--target", "g4_shower"])

    def run(self, beam: Beam, events: int) -> Showers:
        out = self.folder / "run"
        options = [*beam.peer_options(), "--events", str(events), "--out", str(out)]
        execute([self.folder / "g4_shower", *options], self.data_variables)
        return read_peer_run(out)
