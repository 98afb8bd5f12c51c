"""Jets beside FastJet's, and the LHC analysis as users run it."""

import json
from typing import Any

import fastjet
import numpy as np
import pytest

from tests.standalone.program import Program

Z_JET = {"include": ["pp_partons.json"], "events": 2000, "modules": {"analysis": {"type": "LhcAnalysis"}}}


def analyse(program: Program, **keys: Any) -> tuple[str, ...]:
    overlay = json.dumps({"modules": {"hard": {"process": "p p > e+ e- j"}, "analysis": keys}})
    return ("run", program.write("job.json", Z_JET), "--overlay", overlay)


@pytest.mark.parametrize("radius", [0.4, 1.0])
def test_jets_are_those_of_fastjet(program: Program, radius: float) -> None:
    """Hard jets among the soft particles of five further collisions."""
    modules = {
        "hard": {"sqrt_s": 400},
        "analysis": None,
        "mixed": {"type": "PileUp", "input": "decays", "collisions": 5},
        "jets": {"type": "JetFinder", "input": "mixed", "radius": radius, "min_pt": 1, "max_rapidity": 4},
        "store": {"type": "Hdf5Writer", "products": ["mixed.particles", "jets"]},
    }
    job = program.write("job.json", {"include": ["lep.json"], "events": 70, "modules": modules})
    stored = {
        "/".join(name.split("/")[-2:]): values
        for name, values in program.produce("run", job).datasets().items()
    }
    px, py, pz, mass, status, code = (
        stored[f"mixed.particles/{name}"] for name in ("px", "py", "pz", "mass", "status", "pdg_id")
    )
    momenta = np.column_stack([px, py, pz, np.sqrt(px**2 + py**2 + pz**2 + mass**2)])
    visible = (status == 1) & ~np.isin(abs(code), [12, 14, 16]) & (abs(pz) < np.sinh(4.9) * np.hypot(px, py))
    ours = np.column_stack([stored[f"jets.jets/{name}"] for name in ("px", "py", "pz", "energy")])
    assert len(ours) > 1000

    definition = fastjet.JetDefinition(fastjet.antikt_algorithm, radius)
    rows = np.split(np.arange(len(px)), stored["mixed.particles/offsets"][1:-1])
    for event, jets in zip(rows, np.split(ours, stored["jets.jets/offsets"][1:-1]), strict=True):
        inputs = [fastjet.PseudoJet(*momentum) for momentum in momenta[event[visible[event]]]]
        sequence = fastjet.ClusterSequence(inputs, definition)
        theirs = sorted(
            (jet for jet in sequence.inclusive_jets(1) if abs(jet.rap()) <= 4), key=lambda jet: -jet.pt()
        )
        np.testing.assert_allclose(
            jets, [[jet.px(), jet.py(), jet.pz(), jet.E()] for jet in theirs], atol=1e-9
        )


def test_one_parton_recoils_against_the_pair(program: Program) -> None:
    output = program.produce(*analyse(program))
    results = output.results("analysis")
    assert 0.25 < results["fiducial_share"] < 0.6
    assert results["fiducial_cross_section_pb"] == results["fiducial_share"] * results["cross_section_pb"]
    ratios = results["beside_data"]["atlas19_z_pt"]["ratios"]
    assert all((ratio > 1) == (low >= 30) for low, high, ratio, _ in ratios if high <= 60)
    text = (output.folder / "histograms.yoda").read_text()
    assert "Path: /ATLAS_2019_I1768911/d27-x01-y01\n" in text
    assert "Path: /REF/ATLAS_2019_I1768911/d27-x01-y01\n" in text
    assert "Path: /analysis/fiducial/leading_jet_pt\n" in text


@pytest.mark.parametrize("setting", ["modules.hard.sqrt_s=8000", "modules.analysis.leptons.min_pt=20"])
def test_data_are_left_out_where_they_do_not_apply(program: Program, setting: str) -> None:
    output = program.produce(*analyse(program), "--set", setting)
    assert "beside_data" not in output.results("analysis")
    assert output.summary["modules"]["analysis"]["warnings"]
    assert "ATLAS" not in (output.folder / "histograms.yoda").read_text()


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"quantity": "zpt"}, "z_pt"),
        ({"bins": [[0, 1, 1, 1], [2, 3, 1, 1]]}, "from 2 to 3"),
        ({"bins": []}, "needs a bin"),
    ],
)
def test_a_bad_measurement_is_refused(program: Program, change: dict[str, Any], complaint: str) -> None:
    entry = {"observable": "x", "path": "/X/x", "quantity": "jets", "bins": [[0, 1, 1, 1]], **change}
    file = program.write("mine.json", {"format": 1, "sqrt_s": 13000, "measurements": [entry]})
    message = program.refuse(*analyse(program, measurements=file))
    assert "mine.json:" in message
    assert complaint in message
