"""A module shows its ports when it is built, and its results when it has run. These jobs hold every type."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from tests.standalone import trackml_files
from tests.standalone.program import Program


@dataclass(frozen=True)
class Port:
    verb: str  # "reads" or "writes"
    name: str
    type: str
    optional: bool


@dataclass
class Usage:
    """What the instances of one type have declared."""

    instances: list[list[Port]] = field(default_factory=list)
    results: dict[str, None] = field(default_factory=dict)

    @property
    def ports(self) -> list[Port]:
        return list(dict.fromkeys(port for ports in self.instances for port in ports))

    def always_has(self, port: Port) -> bool:
        return all(port in ports for ports in self.instances)


def _module(kind: str, after: str | None = None, **keys: Any) -> dict[str, Any]:
    return {"type": kind, "input": after, **keys}


def _jobs() -> Iterator[tuple[str, dict[str, Any]]]:
    """By output folder. Keys that change a module's ports have an instance each way."""
    chain = {
        "shower": {"variations": [2]},
        "initial": {"write_features": True},
        "hepmc3": _module("HepMC3Writer", "decays"),
        "hdf5": _module("Hdf5Writer", products=["hard"]),
        "calo_hits": _module("CaloHitCsvWriter"),
        "parameters": _module("TrackParameterWriter", "tracks"),
        "chosen": _module("ParticleFilter", "decays"),
        "counted": _module("CountFilter", "tracks"),
        "prescaled": _module("Prescale", every=1),
        "weights": _module("WeightSum", "hard"),
    }
    yield "chain", {"include": ["full_chain.json"], "modules": chain}
    tops = {
        "hard": {"process": "p p > t t~"},
        "forced": _module("ResonanceDecays", "hard", w_plus=["mu"]),
        "jets": _module("JetFinder", "decays"),
        "lhe": _module("LheWriter", "hard"),
        "lheh5": _module("Lheh5Writer", "hard"),
    }
    yield "tops", {"include": ["pp_partons.json", "hadrons.json"], "modules": tops}
    yield "showers", {"include": ["calorimeter.json"], "modules": {"gun": {"energy": 0.5}}}
    yield "z", {"include": ["pp_z.json"], "events": 40}
    toy = {
        "gun": {"multiplicity": 20},
        "groups": _module("TruthHitGroups"),
        "of_groups": _module("TrackFitter", lists="hit_groups"),
        "of_seeds": _module("TrackFitter", lists="seeds"),
        "of_tracks": _module("TrackFitter", "tracking"),
        "validation": {"input": "tracking"},
        "mkfit": _module("MkFitWriter", "tracking"),
        "bare": _module("MkFitWriter", omit=["seeds", "tracks", "beam_spot"], file="bare.bin"),
        "csv": _module("TrackCsvWriter", "tracking"),
        "detector": _module("DetectorWriter"),
    }
    yield "toy", {"include": ["toy_tracking.json"], "modules": toy}
    sources = {
        "soft": _module("MinimumBias"),
        "empty": _module("EmptySource"),
        "idle": _module("Empty"),
        "hepmc3": _module("HepMC3Source", file="chain/events.hepmc3"),
        "hdf5": _module("Hdf5Source", file="chain/events.h5"),
        "lheh5": _module("Lheh5Source", file="tops/events.lheh5"),
        "bare": _module("MkFitSource", file="bare.bin"),
    }
    yield "sources", {"modules": sources}
    pile_up = {"gun": _module("ParticleGun", multiplicity=20), "collisions": _module("PileUp", "gun")}
    with_spot = {"hits": {"input": "collisions"}, "seeds": {"input": "hits"}, "validation": None}
    spot = pile_up | with_spot | {"mkfit": _module("MkFitWriter", "tracking")}
    yield "spot", {"include": ["toy_tracking.json"], "modules": spot}
    files = {
        "lhe": _module("LheSource", file="tops/events.lhe"),
        "mkfit": _module("MkFitSource", file="spot/events.bin", tracks=True),
    }
    yield "files", {"modules": files}
    trackml = {
        "source": _module("TrackMlSource", files=["event-hits.csv"]),
        "seeds": _module("SeedFinder"),
        "tracking": _module("TrackFinder"),
        "score": _module("TrackMlScore"),
        "submission": _module("TrackMlWriter"),
    }
    setup = {"detector": {"name": "trackml", "sensors": "detectors.csv"}}
    yield "trackml", {"setup": setup, "modules": trackml}
    blind = {"source": _module("TrackMlSource", files=["event-hits.csv"], truth=False)}
    yield "blind", {"setup": setup, "modules": blind}


def usages(program: Program) -> dict[str, Usage]:
    """By module type. Lists of products, which are the job's choice, are left out."""
    trackml_files.write_sensors(program.folder)
    trackml_files.write_event(program.folder / "event", seed=1, count=3)
    found: defaultdict[str, Usage] = defaultdict(Usage)
    for name, keys in _jobs():
        job = program.write(f"{name}.json", json.dumps({"events": 1, "threads": 1, "backend": "cpu", **keys}))
        for kind, lines in re.findall(
            r"^\S+: (\w+) .*\n((?:  .*\n)*)", program.succeed("config", job, "--graph"), re.MULTILINE
        ):
            ports = re.findall(
                r"^  (reads|writes) (\S+) (?:<- \S+ )?\(([\w ]+)(, optional)?\)", lines, re.MULTILINE
            )
            found[kind].instances.append(
                [Port(verb, port, type, bool(optional)) for verb, port, type, optional in ports]
            )
        for module in program.produce("run", job, out=name).summary["modules"].values():
            found[module["type"]].results.update(dict.fromkeys(module["results"]))
    # It writes what its file holds.
    found["Hdf5Source"].instances = [[]]
    return dict(found)
