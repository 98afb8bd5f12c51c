"""The transport finishes, and keeps its results, at any size and in real detectors."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from .figures import Figure
from .geometry import as_detector
from .runner import BenchmarkError, Runner
from .shower_runs import Beam, EmReference, Geant4, showers_of
from .showers import deviation, worst

ENERGY_OF_A_POINT = 640  # GeV, which gives the baseline an event for each of 64 threads
ELECTRON_MASS = 0.51099895e-3


@dataclass(frozen=True)
class Point:
    threads: int = 64
    energy: float = 10
    batch_size: int = 1
    slots: int = 2_000_000
    multiplicity: int = 1
    backend: str = "cpu"


# The axes of the talk "AdePT GPU EM Transport: SiD & ePIC Integration", with the batch size in place of its
# threshold for flushing hits.
AXES: dict[str, list[Any]] = {
    "threads": [1, 2, 4, 8, 16, 32, 64],
    "energy": [1, 5, 10, 50, 100],
    "batch_size": [1, 3, 16, 50, 64],
    "slots": [1000, 100_000, 500_000, 1_000_000, 2_000_000, 5_000_000, 10_000_000],
    "multiplicity": [1, 2, 5, 10, 50, 100],
    "backend": ["scalar", "emulated"],
}


def sweep(runner: Runner, reference: EmReference) -> Iterator[Figure]:
    """Each point is run beside a plain job with the same events."""
    beam = reference.beam("siw_barrel_electron_10GeV_5T")
    digests: dict[Point, str | None] = {}
    balances, peaks = [0.0], [0.0]

    def digest_of(point: Point) -> str | None:
        if point not in digests:
            events = runner.scaled(round(ENERGY_OF_A_POINT / point.energy / point.multiplicity))
            job = replace(beam, energy=point.energy).job(events)
            job |= {"digest": True, "threads": point.threads, "batch_size": point.batch_size}
            job["modules"]["gun"]["multiplicity"] = point.multiplicity
            job["modules"]["transport"]["slots"] = point.slots
            try:
                finished, summary = replace(runner, backend=point.backend).job(job)
            except BenchmarkError as error:
                print(f"  {point}: {error}")
                digests[point] = None
            else:
                digests[point] = summary["digest"]
                balances.append(summary["modules"]["transport"]["results"]["worst_energy_balance"])
                peaks.append(finished.peak_mib)
        return digests[point]

    for axis, values in AXES.items():
        points = [replace(Point(), **{axis: value}) for value in values]
        finished = [point for point in points if digest_of(point)]
        plain = [Point(1, point.energy, 16, 1000, point.multiplicity) for point in finished]
        differing = sum(digest_of(a) != digest_of(b) for a, b in zip(finished, plain, strict=True))
        name = f"{axis}, {values[0]} to {values[-1]}"
        yield Figure(f"{name}: finished", len(finished), "points", at_least=len(points))
        yield Figure(f"{name}: another digest", differing, "points", at_most=0)
    yield Figure("worst energy balance of an event", 1e6 * max(balances), "ppm", at_most=1)
    yield Figure("highest peak memory", max(peaks), "MB")


@dataclass(frozen=True)
class Detector:
    """A beam that hits it, and the angles under which it is seen from the origin."""

    label: str
    file: str
    position: tuple[float, ...]
    direction: tuple[float, ...]
    eta: tuple[float, float]
    phi: tuple[float, float] = (-3.14, 3.14)
    cut: float = 0.7  # Geant4 ignores a file's cuts for the world's region


DETECTORS = [
    Detector("testEm3", "testEm3", (-220, 0, 0), (1, 0, 0), (-3, 3)),
    Detector("LHCb", "LHCb_Upgrade_onlyECALandHCAL", (900, 500, 12_000), (0.07, 0.04, 1), (1.7, 4.5), cut=5),
    Detector("ePIC", "barrel_hcal_steel_sector_nocombs", (0, 0, 0), (-0.4, 1, 0.1), (-1.3, 1.3), (1.7, 2.2)),
]


def spray(beam: Beam, detector: Detector, events: int) -> dict[str, Any]:
    """Electrons and positrons of many energies, all over the detector, in a field along no axis."""
    job = replace(beam, field=(0.02, 0.03, 0.1)).job(events)
    job["modules"]["gun"] = None
    job["modules"]["spray"] = {
        "type": "ParticleGun",
        "multiplicity": 10,
        "pdg_id": -11,
        "mass": ELECTRON_MASS,
        "pt_min": 0.02,
        "pt_max": 1,
        "pt_spectrum": "log",
        **dict(zip(("eta_min", "eta_max", "phi_min", "phi_max"), detector.eta + detector.phi, strict=True)),
    }
    return job


def real_detectors(runner: Runner, reference: EmReference, geant4: Geant4 | None) -> Iterator[Figure]:
    for detector in DETECTORS:
        label = detector.label
        gdml = as_detector(reference.folder / "gdml" / f"{detector.file}.gdml.gz", runner.scratch)
        beam = Beam(gdml, position=detector.position, direction=detector.direction, cut=detector.cut)
        _, summary = runner.job(spray(beam, detector, runner.scaled(50)))
        results = summary["modules"]["transport"]["results"]
        yield Figure(f"{label}: tracks", results["tracks"], "")
        yield Figure(f"{label}: deposited", 100 * results["deposited_gev"] / results["injected_gev"], "%")
        yield Figure(
            f"{label}: worst energy balance", 1e6 * results["worst_energy_balance"], "ppm", at_most=1
        )
        yield Figure(f"{label}: stuck tracks", results["stuck"], "", at_most=0)
        yield Figure(f"{label}: loopers", results["loopers"], "")
        if geant4:
            theirs = geant4.run(beam, max(runner.scaled(300), 2))
            ours = showers_of(runner.job(beam.job(2 * theirs.events))[1])
            yield worst(
                [
                    deviation(f"{label}: worst material, {name[-16:]}", ours.materials[name], deposit, 1)
                    for name, deposit in theirs.materials.items()
                    if deposit.value > 0.02 * beam.energy
                ]
            )
            yield Figure(f"{label}: speed over Geant4's at 1 GeV", theirs.seconds / ours.seconds, "x")
