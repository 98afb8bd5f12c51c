"""Electromagnetic showers beside Geant4's: their physics, and their CPU time."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .figures import Figure
from .runner import Runner, Times
from .shower_runs import Beam, EmReference, Geant4, Mean, Showers, run_bunchtrain

GEOMETRIES = Path(__file__).parents[2] / "configs" / "geometries"
# The stored run, Geant4's events and ours in each round, and the bar on our speed.
TIMED = [
    ("pb_lar_electron_10GeV", 48, 320, 10),
    ("siw_barrel_electron_10GeV_0T", 16, 128, -math.inf),
    ("siw_barrel_electron_10GeV_5T", 16, 128, -math.inf),
]


def deviation(name: str, ours: Mean, theirs: Mean, percent: float, errors: float = 2) -> Figure:
    """The bar widens by so many standard errors of the difference."""
    error = 100 * math.hypot(ours.error, theirs.error) / theirs.value
    bar = round(percent + errors * error, 2)
    return Figure(name, 100 * (ours.value / theirs.value - 1), "%", at_least=-bar, at_most=bar)


def worst(figures: list[Figure]) -> Figure:
    return max(figures, key=lambda figure: abs(figure.value) / figure.at_most)


def agreement(label: str, beam: Beam, ours: Showers, theirs: Showers) -> Iterator[Figure]:
    yield deviation(f"{label}: visible energy", ours.visible, theirs.visible, 1)
    our_rms, their_rms = (
        Mean(run.visible_rms, theirs.visible_rms * math.sqrt(((theirs.kurtosis or 3) - 1) / (4 * run.events)))
        for run in (ours, theirs)
    )
    yield deviation(f"{label}: its RMS", our_rms, their_rms, 7)
    for group, layers in theirs.layers.items():
        peak = max(layer.value for layer in layers.values())
        yield worst(
            [
                deviation(f"{label}: worst {group} layer, {number}", ours.layers[group][number], layer, 3, 3)
                for number, layer in layers.items()
                if layer.value > peak / 10
            ]
        )
    yield deviation(f"{label}: leakage", ours.leakage, theirs.leakage, 10)
    # In a field the radius about the first line of flight says little of the shower.
    if theirs.containment_radius and not any(beam.field):
        radii = Mean(ours.containment_radius or math.nan), Mean(theirs.containment_radius)
        yield deviation(f"{label}: 90% radius", *radii, 5)


def label_of(run: str) -> str:
    return run.replace("_electron_", " ").replace("_gamma_", " gamma ").replace("siw_barrel", "siw")


def beside_stored_runs(runner: Runner, reference: EmReference) -> Iterator[Figure]:
    for run in reference.runs():
        beam, theirs = reference.beam(run), reference.showers(run)
        ours = run_bunchtrain(runner, beam, runner.scaled(4 * theirs.events))
        yield from agreement(label_of(run), beam, ours, theirs)


def stack(file: Path, layers: int, width: float, *plates: tuple[str, float]) -> Path:
    """Writes a calorimeter that starts at x = 10 mm in vacuum. The last plate of each layer is active."""
    solids, volumes, placements = [], [], []
    for index, (material, thickness) in enumerate(plates):
        tag = "active" if index == len(plates) - 1 else "absorber"
        solids.append(f'<box name="s{index}" x="{thickness}" y="{width}" z="{width}"/>')
        volumes.append(
            f'<volume name="v{index}"><materialref ref="{material}"/><solidref ref="s{index}"/>'
            f'<auxiliary auxtype="Score" auxvalue="{tag}"/></volume>'
        )
    x = 10.0
    for layer in range(layers):
        for index, (_, thickness) in enumerate(plates):
            placements.append(
                f'<physvol copynumber="{layer}"><volumeref ref="v{index}"/>'
                f'<position name="at{layer}_{index}" x="{x + thickness / 2}"/></physvol>'
            )
            x += thickness
    lines = [
        f'<gdml><solids><box name="world" x="{2 * x + 20}" y="{width + 20}" z="{width + 20}"/>',
        *solids,
        "</solids><structure>",
        *volumes,
        '<volume name="World"><materialref ref="G4_Galactic"/><solidref ref="world"/>',
        *placements,
        '</volume></structure><setup name="Default" version="1"><world ref="World"/></setup></gdml>',
    ]
    file.write_text("\n".join(lines))
    return file


def beside_live_runs(runner: Runner, reference: EmReference, geant4: Geant4) -> Iterator[Figure]:
    """Materials, energies and angles that no stored run has, and the timed beam with other events."""
    folder = runner.scratch
    caesium = stack(folder / "csi.gdml", 10, 120, ("G4_CESIUM_IODIDE", 20))
    iron = stack(folder / "iron.gdml", 25, 400, ("G4_Fe", 12), ("G4_lXe", 3))
    uranium = stack(folder / "uranium.gdml", 25, 200, ("G4_U", 2), ("G4_Si", 0.5))
    for label, beam, events in [
        ("Pb-lAr 10GeV", reference.beam("pb_lar_electron_10GeV"), 200),
        ("Pb-plastic e+ 2GeV", Beam(GEOMETRIES / "sampling_calorimeter.gdml", "e+", 2, radius_pitch=4), 600),
        ("barrel 1GeV 1.5T", Beam(GEOMETRIES / "barrel_calorimeter.gdml", field=(0, 0, 1.5)), 600),
        ("CsI gamma 20MeV", Beam(caesium, "gamma", 0.02), 30_000),
        ("Fe-Xe gamma 0.5GeV", Beam(iron, "gamma", 0.5, radius_pitch=4), 2000),
        ("U-Si 0.3GeV tilted", Beam(uranium, energy=0.3, direction=(1, 0.4, 0.3)), 3000),
    ]:
        theirs = geant4.run(beam, max(runner.scaled(events), 2))
        yield from agreement(label, beam, run_bunchtrain(runner, beam, 2 * theirs.events), theirs)


def physics(runner: Runner, reference: EmReference, geant4: Geant4 | None) -> Iterator[Figure]:
    yield from beside_stored_runs(runner, reference)
    if geant4:
        yield from beside_live_runs(runner, reference, geant4)


def speed(runner: Runner, reference: EmReference, geant4: Geant4) -> Iterator[Figure]:
    runners = list(dict.fromkeys([runner, runner.widest()]))
    timed: list[Showers] = []

    def time_geant4(beam: Beam, events: int) -> Times:
        return {"event": geant4.run(beam, max(runner.scaled(events), 2)).seconds}

    def time_ours(own: Runner, beam: Beam, events: int) -> Times:
        timed.append(run_bunchtrain(own, beam, runner.scaled(events), threads=1))
        return {"event": timed[-1].seconds}

    for run, their_events, our_events, bar in TIMED:
        label, beam = label_of(run), reference.beam(run)
        theirs, *ours = runner.best_of(
            partial(time_geant4, beam, their_events),
            *(partial(time_ours, own, beam, our_events) for own in runners),
        )
        yield Figure(f"{label}: Geant4", 1e3 * theirs["event"], "ms")
        for own, times in zip(runners, ours, strict=True):
            yield Figure(f"{label}: {own.instruction_set}", 1e3 * times["event"], "ms")
            yield Figure(
                f"{label}: its speed over Geant4's", theirs["event"] / times["event"], "x", at_least=bar
            )
        yield from agreement(label, beam, timed[-1], reference.showers(run))
