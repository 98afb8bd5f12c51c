"""Judges tracks in TrackML's events, by their parameters or by their hits."""

import csv
import gzip
import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

MOST_ETA = 2.5
PROMPT_MM = 1
FEWEST_HITS = 7


def table(file: Path) -> list[dict[str, str]]:
    """Reads the file, or else its compressed twin."""
    with file.open(newline="") if file.exists() else gzip.open(f"{file}.gz", "rt", newline="") as stream:
        return list(csv.DictReader(stream))


@dataclass(frozen=True)
class Helix:
    charge: float
    pt: float
    eta: float
    phi: float
    off_axis: float  # a track's d0, or how far from the beam a particle is made
    z0: float
    hits: int

    def in_range(self, least_pt: float = 1) -> bool:
        return self.pt > least_pt and abs(self.eta) < MOST_ETA and abs(self.off_axis) < PROMPT_MM

    def findable(self, least_pt: float = 1) -> bool:
        return self.in_range(least_pt) and self.hits >= FEWEST_HITS

    def agrees_with(self, particle: "Helix") -> bool:
        return (
            abs(self.eta - particle.eta) < 0.01
            and abs(math.remainder(self.phi - particle.phi, math.tau)) < 0.01
            and abs(self.pt - particle.pt) < 0.1 * particle.pt
            and abs(self.z0 - particle.z0) < 2
            and self.charge == particle.charge
        )


@dataclass(frozen=True)
class Rates:
    findable: int
    efficiency: float
    fakes: float
    duplicates: float


def particles_of(prefix: Path) -> dict[int, Helix]:
    found = {}
    for row in table(Path(f"{prefix}-particles.csv")):
        q, px, py, pz, x, y, z = (float(row[name]) for name in ("q", "px", "py", "pz", "vx", "vy", "vz"))
        if (pt := math.hypot(px, py)) > 0:
            direction = math.asinh(pz / pt), math.atan2(py, px)
            found[int(row["particle_id"])] = Helix(q, pt, *direction, math.hypot(x, y), z, int(row["nhits"]))
    return found


def tracks_of(parameters: Path, event: int = 0) -> list[Helix]:
    return [
        Helix(
            float(row["charge"]),
            float(row["pt"]),
            float(row["eta"]),
            float(row["phi"]),
            float(row["d0"]),
            float(row["z0"]),
            int(row["hits"]),
        )
        for row in table(parameters)
        if int(row["event"]) == event
    ]


def judge_by_parameters(tracks: list[Helix], particles: list[Helix]) -> Rates:
    """Fakes and duplicates are shares of the prompt tracks in range; those may match any particle."""
    findable = [particle for particle in particles if particle.findable()]
    hard_tracks = [track for track in tracks if track.pt > 0.9]
    found = sum(any(track.agrees_with(particle) for track in hard_tracks) for particle in findable)
    hard_particles = [particle for particle in particles if particle.pt > 0.9]
    prompt = [track for track in tracks if track.in_range()]
    matches = [{one for one in hard_particles if track.agrees_with(one)} for track in prompt]
    taken: set[Helix] = set()
    duplicates = 0
    for match in filter(None, matches):
        duplicates += match <= taken
        taken.update(sorted(match - taken, key=lambda particle: particle.pt)[:1])
    counted = max(len(prompt), 1)
    return Rates(len(findable), found / len(findable), matches.count(set()) / counted, duplicates / counted)


def judge_by_hits(submission: Path, prefixes: Iterable[Path], least_pt: float) -> Rates:
    """A track needs 7 hits, and matches the particle that gave 75% of them. Track 0 is no track.

    Fakes and duplicates are shares of all such tracks, of any momentum.
    """
    hits_of: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in table(submission):
        if row["track_id"] != "0":
            hits_of[int(row["event_id"])][row["track_id"]].append(row["hit_id"])
    findable = found = counted = fakes = duplicates = 0
    for event, prefix in enumerate(prefixes):
        owners = {row["hit_id"]: int(row["particle_id"]) for row in table(Path(f"{prefix}-truth.csv"))}
        matched: Counter[int] = Counter()
        for hits in hits_of[event].values():
            if len(hits) >= FEWEST_HITS:
                [(owner, owned)] = Counter(owners[hit] for hit in hits).most_common(1)
                matched[owner if owned >= 0.75 * len(hits) else 0] += 1
        counted += matched.total()
        fakes += matched.pop(0, 0)
        duplicates += matched.total() - len(matched)
        wanted = {number for number, particle in particles_of(prefix).items() if particle.findable(least_pt)}
        findable += len(wanted)
        found += len(wanted & matched.keys())
    return Rates(findable, found / findable, fakes / max(counted, 1), duplicates / max(counted, 1))
