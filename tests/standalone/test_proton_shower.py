"""configs/pp_z.json, and the shower on Les Houches files, as users run them."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

from standalone.benchmarks.drell_yan import JOB, WITHOUT_HADRONS
from tests.standalone.program import Program

Values = NDArray[np.float64]

HARD = {"events": 0, "modules": {"hard": {"type": "DrellYan"}}}
SHOWER = json.dumps({"modules": {"shower": {"type": "DipoleShower", "input": "hard"}}})


def cross_sections(program: Program, **keys: Any) -> dict[str, float]:
    overlay = json.dumps({"modules": {"hard": keys}})
    return program.produce("run", program.write("job.json", HARD), "--overlay", overlay).results("hard")


class InclusiveRate:
    """The textbook rate at NLO in the MS-bar scheme, which has no dipoles, from the set's own files.

    Altarelli, Ellis and Martinelli, Nucl. Phys. B157 (1979) 461. Both scales are on a knot of the grid.
    """

    S, Z_MASS, Z_WIDTH, ALPHA, SIN2 = 13000.0**2, 91.188, 2.441404, 1 / 132.507, 0.22224648578577766

    def __init__(self, folder: Path, knot: int) -> None:
        lines = next(folder.glob("*.dat")).read_text().split("---")[1].strip().splitlines()
        x, scales, codes = (np.array(line.split(), dtype=float) for line in lines[:3])
        self.log_x, self.scale = np.log(x), float(scales[knot])
        self.xf = dict(zip(codes, np.loadtxt(lines[3:])[knot :: len(scales)].T, strict=True))
        info = next(folder.glob("*.info")).read_text()
        at, values = (json.loads(text) for text in re.findall(r"AlphaS_(?:Qs|Vals): (.*)", info))
        self.alpha_s = 1 / np.interp(np.log(self.scale), np.log(at), 1 / np.array(values))

    def density(self, code: int, log_x: Values) -> Values:
        """Lagrange's cubic through the four nearest knots."""
        knots = [
            np.clip(np.searchsorted(self.log_x, log_x) - 2, 0, len(self.log_x) - 4) + i for i in range(4)
        ]
        total = np.zeros_like(log_x)
        for own in knots:
            others = [self.log_x[other] for other in knots if other is not own]
            total += self.xf[code][own] * np.prod(
                [(log_x - at) / (self.log_x[own] - at) for at in others], axis=0
            )
        return total

    def luminosity(self, first: int, second: int, tau: Values) -> Values:
        """For both assignments of the beams."""
        share, log_tau = (np.arange(40) + 0.5) / 40, np.log(tau)[..., None]
        product = self.density(first, share * log_tau) * self.density(second, (1 - share) * log_tau)
        return np.asarray(-2 * (log_tau * product).mean(axis=-1))

    def born(self, quark: int, mass2: Values) -> Values:
        charge, isospin = (2 / 3, 0.5) if quark % 2 == 0 else (-1 / 3, -0.5)
        z = (
            mass2
            / (mass2 - self.Z_MASS**2 + 1j * self.Z_MASS * self.Z_WIDTH)
            / (4 * self.SIN2 * (1 - self.SIN2))
        )
        vector, of_lepton = isospin - 2 * charge * self.SIN2, 2 * self.SIN2 - 0.5
        couplings = (
            charge**2
            - 2 * charge * vector * of_lepton * z.real
            + (vector**2 + 0.25) * (of_lepton**2 + 0.25) * abs(z) ** 2
        )
        return np.asarray(0.3893793721e9 * 4 * np.pi * self.ALPHA**2 / (9 * mass2) * couplings)

    def orders(self, quark: int, mass2: float) -> tuple[float, float]:
        """The luminosity, and its correction."""
        tau, logs = mass2 / self.S, np.log(mass2 / self.scale**2)
        nodes, weights = np.polynomial.legendre.leggauss(40)
        u = (nodes + 1) / 2
        z = tau ** (u**2)
        dz = -weights * u * np.log(tau) * z
        at_one = float(self.luminosity(quark, -quark, np.array(tau)))
        quarks = self.luminosity(quark, -quark, tau / z)
        gluons = self.luminosity(quark, 21, tau / z) + self.luminosity(-quark, 21, tau / z)
        plus = (4 * np.log(1 - z) + 2 * logs) / (1 - z) * ((1 + z**2) * quarks - 2 * at_one)
        annihilation = dz @ (plus - 2 * (1 + z**2) / (1 - z) * np.log(z) * quarks)
        annihilation += at_one * (
            2 * np.pi**2 / 3 - 8 + 3 * logs + 4 * np.log(1 - tau) * (np.log(1 - tau) + logs)
        )
        compton = (z**2 + (1 - z) ** 2) * (np.log((1 - z) ** 2 / z) + logs) + 0.5 + 3 * z - 3.5 * z**2
        return at_one, self.alpha_s / (2 * np.pi) * (4 / 3 * annihilation + 0.5 * dz @ (compton * gluons))

    def between(self, low: float, high: float) -> Values:
        """The Born term and the correction, in pb."""
        edges = np.linspace(np.log(low**2), np.log(high**2), 2001)
        logs, coarse = (edges[1:] + edges[:-1]) / 2, edges[::500]
        total = np.zeros(2)
        for quark in range(1, 6):
            smooth = np.polynomial.polynomial.polyfit(
                coarse - 9, [self.orders(quark, np.exp(at)) for at in coarse], 4
            )
            total += np.polynomial.polynomial.polyval(logs - 9, smooth) @ self.born(quark, np.exp(logs))
        return np.asarray(total * (edges[1] - edges[0]))


@pytest.mark.parametrize(("knot", "low", "high"), [(24, 66, 116), (18, 66, 116), (30, 200, 500)])
def test_the_nlo_cross_section_is_the_textbooks(
    program: Program, root: Path, knot: int, low: float, high: float
) -> None:
    rate = InclusiveRate(root / "external" / "data" / "pdfs" / "NNPDF23_lo_as_0130_qed", knot)
    born, correction = rate.between(low, high)
    results = cross_sections(program, scale=rate.scale, min_mass=low, max_mass=high)
    assert correction > 0.1 * born
    assert results["born_cross_section_pb"] == pytest.approx(born, rel=1e-3)
    assert results["cross_section_pb"] == pytest.approx(born + correction, rel=1e-3)


def test_the_born_cross_section_is_madgraphs(program: Program, reference: Path) -> None:
    results = cross_sections(
        program, order="lo", scale=91.188, pdf=str(reference.parent / "me" / "pdf" / "CT14lo")
    )
    assert results["cross_section_pb"] == pytest.approx(1432.2, abs=2)


def test_nlo_depends_less_on_the_factorisation_scale(program: Program) -> None:
    low, high = (cross_sections(program, factorisation_factor=factor) for factor in (0.5, 2))
    born, nlo = (high[name] / low[name] - 1 for name in ("born_cross_section_pb", "cross_section_pb"))
    assert abs(nlo) < born / 2


def test_the_job_gives_the_same_events_however_it_is_run(program: Program) -> None:
    job = ("run", "pp_z.json", "--events", 301, "--set", "digest=true")
    whole = program.produce(*job, "--threads", 1, "--backend", "scalar", out="whole")
    assert whole.results("analysis")["ratios"]["atlas19_z_pt"]
    options = [("--threads", "2", "--batch-size", "7"), ("--backend", "emulated")]
    shards = [program.produce(*job, *options[i], "--shard", f"{i}/2", out=f"shard{i}").folder for i in (0, 1)]
    assert program.produce("merge", *shards).summary["digest"] == whole.summary["digest"]


def test_hadrons_leave_the_pair_as_it_is(program: Program) -> None:
    """The benchmark of the pair's pT relies on that."""
    jobs = [
        program.write(f"{i}.json", {**job, "events": 2000}) for i, job in enumerate((JOB, WITHOUT_HADRONS))
    ]
    whole, short = (program.produce("run", job).results("analysis") for job in jobs)
    assert whole["mean_charged_multiplicity"] > 30 > short["mean_charged_multiplicity"]
    assert whole["ratios"] == short["ratios"]


def test_the_shower_warns_if_the_hard_process_has_other_densities(program: Program, root: Path) -> None:
    shipped = root / "external" / "data" / "pdfs" / "NNPDF23_lo_as_0130_qed"
    other = shutil.copytree(shipped, program.folder / "sets" / shipped.name)
    info = next(other.glob("*.info"))
    info.write_text(re.sub(r"SetIndex: \d+", "SetIndex: 987000", info.read_text()))

    def warnings(*labels: str) -> dict[str, int]:
        overlay = json.dumps({"modules": {label: {"pdf": str(other)} for label in labels}})
        output = program.produce("run", "pp_z.json", "--events", 3, "--overlay", overlay)
        return dict(output.summary["modules"]["shower"].get("warnings", {}))

    assert warnings() == warnings("hard", "shower") == {}
    ((text, count),) = warnings("hard").items()
    assert "987000" in text
    assert "modules.shower.pdf" in text
    assert count == 3
    assert warnings("shower")


@pytest.mark.parametrize("process", ["p p > e+ e-", "e+ e- > u u~"])
def test_the_start_factor_acts_as_the_files_scale(program: Program, process: str) -> None:
    hard = {"process": process, "sqrt_s": 500, "adaptation": {"precision": 0.05}}
    options = ("--overlay", json.dumps({"modules": {"hard": hard}}), "--overlay", "lhe.json", "--events", 50)
    text = (program.produce("run", "pp_partons.json", *options).folder / "events.lhe").read_text()

    def showered(scale: int, factor: int) -> list[float]:
        file = program.write("scaled.lhe", re.sub(r"(<event>\s+(?:\S+\s+){3})\S+", rf"\g<1>{scale}", text))
        modules = {"hard": {"file": file}, "shower": {"start_factor": factor}}
        overlays = (
            "--overlay",
            SHOWER,
            "--overlay",
            json.dumps({"modules": modules}),
            "--overlay",
            "hdf5.json",
        )
        return list(
            program.produce("run", "read_lhe.json", *overlays).datasets()["products/shower.particles/px"]
        )

    assert showered(5, 4) == showered(20, 1) != showered(5, 1)


def test_madgraphs_events_are_showered(program: Program, reference: Path) -> None:
    file = reference.parent / "me" / "zjet_200.lhe.gz"
    output = program.produce(
        "run", "read_lhe.json", "--overlay", SHOWER, "--set", f"modules.hard.file={file}"
    )
    assert output.summary["events"] == 200
    assert output.results("shower")["emissions"] > 5 * 200


@pytest.mark.parametrize(
    ("column", "value", "complaint"),
    [
        (4, "777", "broken colour flow"),
        (0, "8765432", "unknown particle 8765432"),
        (0, "-11", "electric charge"),
    ],
)
def test_a_broken_event_stops_the_job_or_is_skipped(
    program: Program, column: int, value: str, complaint: str
) -> None:
    made = program.produce("run", program.write("job.json", HARD), "--overlay", "lhe.json", "--events", 20)
    parts = (made.folder / "events.lhe").read_text().split("</event>")
    lepton = next(line for line in parts[13].splitlines() if line.split()[:2] == ["11", "1"])
    fields = lepton.split()
    fields[column] = value
    parts[13] = parts[13].replace(lepton, " ".join(fields))
    file = program.write("broken.lhe", "</event>".join(parts))
    job = ("run", "read_lhe.json", "--overlay", SHOWER, "--set", f"modules.hard.file={file}")

    message = program.refuse(*job)
    assert "event 13" in message
    assert complaint in message
    summary = program.produce(*job, "--set", "max_failed_events=1", out="skipped").summary
    assert (summary["events"], summary["failed_events"], summary["first_failed_events"]) == (20, 1, [13])
