"""ACTS's simulation and reconstruction in its generic detector, which is TrackML's. Needs pyacts."""

import importlib
import json
import math
from pathlib import Path
from typing import Any

acts: Any = importlib.import_module("acts")
examples: Any = importlib.import_module("acts.examples")
hepmc3: Any = importlib.import_module("acts.examples.hepmc3")
simulation: Any = importlib.import_module("acts.examples.simulation")
reconstruction: Any = importlib.import_module("acts.examples.reconstruction")
TESLA = acts.UnitConstants.T  # ACTS's lengths are in mm, and its momenta in GeV

# The challenge's, in mm along u and v, by volume.
PITCHES = {
    **dict.fromkeys((7, 8, 9), (0.05, 0.05625)),
    **dict.fromkeys((12, 13, 14), (0.08, 1.2)),
    **dict.fromkeys((16, 18), (0.12, 10.4)),
    17: (0.12, 10.8),
}
# The pixel barrel and the four nearest discs on each side, as in ACTS's example for this detector.
SEED_LAYERS = {7: (8, 10, 12, 14), 8: (2, 4, 6, 8), 9: (2, 4, 6, 8)}


def add_collisions(sequence: Any, samples: Path, pile_up: int, random: Any) -> None:
    spread = acts.Vector4(0.015, 0.015, 55, 0)
    inputs = [("ttbar.hepmc3", 1), ("minbias.hepmc3", pile_up)]
    reader = hepmc3.HepMC3Reader(
        level=acts.logging.ERROR,
        inputs=[hepmc3.HepMC3Reader.Input.Fixed(samples / name, count) for name, count in inputs if count],
        outputEvent="event",
        numEvents=sequence.config.events,
        checkEventNumber=False,
        randomNumbers=random,
        vertexGenerator=examples.GaussianVertexGenerator(stddev=spread, mean=acts.Vector4(0, 0, 0, 0)),
    )
    sequence.addReader(reader)
    sequence.addAlgorithm(
        hepmc3.HepMC3InputConverter(
            level=acts.logging.ERROR,
            inputEvent="event",
            outputParticles="particles_generated",
            outputVertices="vertices",
            mergePrimaries=False,
        )
    )
    sequence.addWhiteboardAlias("particles_generated_selected", "particles_generated")
    simulation.addGenParticleSelection(
        sequence,
        simulation.ParticleSelectorConfig(
            rho=(0, 1000), absZ=(0, 2900), eta=(-4, 4), pt=(0.15, None), removeNeutral=True
        ),
    )


def add_detector_response(sequence: Any, geometry: Any, field: Any, random: Any, folder: Path) -> None:
    def smearing(pitches: tuple[float, float]) -> list[dict[str, Any]]:
        return [
            {"index": axis, "type": "Gauss", "mean": 0, "stddev": pitch / math.sqrt(12)}
            for axis, pitch in enumerate(pitches)
        ]

    heading = {"format-version": 0, "value-identifier": "digitization-configuration"}
    entries = [
        {"volume": volume, "value": {"smearing": smearing(pitch)}} for volume, pitch in PITCHES.items()
    ]
    file = folder / "smearing.json"
    file.write_text(json.dumps({"acts-geometry-hierarchy-map": heading, "entries": entries}))
    simulation.addFatras(sequence, geometry, field, rnd=random, outputDirCsv=folder)
    simulation.addDigitization(sequence, geometry, field, file, outputDirCsv=folder, rnd=random)
    simulation.addDigiParticleSelection(sequence, simulation.ParticleSelectorConfig(measurements=(3, None)))
    sequence.addWriter(
        examples.CsvTrackingGeometryWriter(
            level=acts.logging.ERROR, trackingGeometry=geometry, outputDir=str(folder), writePerEvent=False
        )
    )


def add_tracking(sequence: Any, geometry: Any, field: Any, folder: Path) -> None:
    """With the values of ACTS's example for this detector, ckf_tracks.py, and ambiguity resolution."""
    layers = folder / "seed_layers.json"
    layers.write_text(
        json.dumps([{"volume": volume, "layer": one} for volume, all_ in SEED_LAYERS.items() for one in all_])
    )
    degree = math.radians(1)
    reconstruction.addSeeding(
        sequence,
        geometry,
        field,
        geoSelectionConfigFile=layers,
        seedFinderConfigArg=reconstruction.SeedFinderConfigArg(
            r=(None, 200),
            z=(-2000, 2000),
            deltaR=(1, 300),
            collisionRegion=(-250, 250),
            impactMax=3,
            minPt=0.5,
            maxSeedsPerSpM=1,
            sigmaScattering=5,
            radLengthPerSeed=0.1,
        ),
        seedFinderOptionsArg=reconstruction.SeedFinderOptionsArg(bFieldInZ=2 * TESLA, beamPos=(0, 0)),
        initialSigmas=[1, 1, degree, degree, 0, acts.UnitConstants.ns],
        initialSigmaQoverPt=0.1,
        initialSigmaPtRel=0.1,
    )
    no_files = {"writeTrackSummary": False, "writePerformance": False}
    reconstruction.addCKFTracks(
        sequence,
        geometry,
        field,
        reconstruction.TrackSelectorConfig(
            pt=(0.5, None), absEta=(None, 3), loc0=(-4, 4), nMeasurementsMin=7, maxHoles=2, maxOutliers=2
        ),
        reconstruction.CkfConfig(seedDeduplication=True, stayOnSeed=True),
        **no_files,
    )
    reconstruction.addAmbiguityResolution(
        sequence,
        reconstruction.AmbiguityResolutionConfig(
            maximumSharedHits=3, nMeasurementsMin=7, maximumIterations=1_000_000
        ),
        **no_files,
    )
    sequence.addWriter(
        examples.CsvTrackWriter(
            level=acts.logging.ERROR,
            inputTracks="ambi_tracks",
            inputMeasurementParticlesMap="measurement_particles_map",
            outputDir=str(folder),
            fileName="tracks.csv",
            nMeasurementsMin=0,
            ptMin=0,
        )
    )


def run(samples: Path, events: int, pile_up: int, folder: Path) -> None:
    """Leaves ACTS's own CSV files and timing.csv in the folder. `samples` holds plain HepMC3 files."""
    detector = examples.GenericDetector(logLevel=acts.logging.ERROR)
    geometry, random = detector.trackingGeometry(), examples.RandomNumbers(seed=1)
    field = acts.ConstantBField(acts.Vector3(0, 0, 2 * TESLA))
    sequence = examples.Sequencer(
        events=events, numThreads=1, trackFpes=False, logLevel=acts.logging.FATAL, outputDir=str(folder)
    )
    add_collisions(sequence, samples, pile_up, random)
    add_detector_response(sequence, geometry, field, random, folder)
    add_tracking(sequence, geometry, field, folder)
    sequence.run()
