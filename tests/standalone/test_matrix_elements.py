"""`bunchtrain me` against MadGraph's points and closed formulae, and on files good and bad."""

import csv
import gzip
import math
import random
import re
from collections.abc import Callable
from pathlib import Path

import pytest

from tests.standalone.program import Program

Row = list[float]
STRONG = 4 * math.pi * 0.118


def two_to_two(count: int, mass: float = 0) -> list[Row]:
    """Boosted along the beams."""
    draw = random.Random(1).uniform
    rows = []
    for _ in range(count):
        energy, cos, phi, rapidity = mass + draw(20, 80), draw(-0.9, 0.9), draw(0, 7), draw(-2, 2)
        size = math.sqrt(energy**2 - mass**2)
        px, py = (size * math.sqrt(1 - cos**2) * turn(phi) for turn in (math.cos, math.sin))
        cosh, sinh = math.cosh(rapidity), math.sinh(rapidity)
        legs = [(0, 0, energy), (0, 0, -energy), (px, py, size * cos), (-px, -py, -size * cos)]
        rows.append(
            [c for x, y, z in legs for c in (energy * cosh + z * sinh, x, y, z * cosh + energy * sinh)]
        )
    return rows


def invariants(row: Row) -> list[float]:
    """s, and t and u less the final particles' squared mass."""
    dots = [row[0] * row[k] - row[3] * row[k + 3] for k in (4, 8, 12)]
    return [2 * dots[0], -2 * dots[1], -2 * dots[2]]


def table(rows: list[Row], separator: str = ",", digits: int = 17) -> str:
    return "".join(separator.join(f"{value:.{digits}g}" for value in row) + "\n" for row in rows)


def heading(legs: int) -> list[str]:
    return [f"{name}{leg + 1}" for leg in range(legs) for name in ("E", "px", "py", "pz")]


def evaluate(program: Program, process: str, text: str, *options: str) -> list[float]:
    lines = program.succeed(
        "me", process, "--points", program.write("points.csv", text), *options
    ).splitlines()
    assert all(re.fullmatch(r"\d\.\d{16}e[+-]\d+", line) for line in lines)
    return [float(line) for line in lines]


def test_every_reference_point_agrees(program: Program, reference: Path) -> None:
    folder = reference.parent / "me" / "points"
    if not folder.is_dir():
        pytest.skip(f"no reference points in {folder}")
    entries = list(csv.DictReader((folder / "index.csv").read_text().splitlines()))
    assert entries
    for entry in entries:
        text = (folder / entry["file"]).read_text()
        expected = [float(row["me2"]) for row in csv.DictReader(text.splitlines())]
        assert evaluate(program, entry["process"], text) == pytest.approx(expected, rel=1e-9, abs=0), entry


# Ellis, Stirling and Webber, "QCD and Collider Physics", table 7.1, halved for identical final particles.
TWO_JETS: dict[str, Callable[[float, float, float], float]] = {
    "u d > u d": lambda s, t, u: 4 / 9 * (s * s + u * u) / t**2,
    "u u > u u": lambda s, t, u: (
        2 / 9 * ((s * s + u * u) / t**2 + (s * s + t * t) / u**2) - 4 / 27 * s * s / (u * t)
    ),
    "g u > g u": lambda s, t, u: (s * s + u * u) * (1 / t**2 - 4 / (9 * s * u)),
    "g g > g g": lambda s, t, u: 9 / 4 * (3 - t * u / s**2 - s * u / t**2 - s * t / u**2),
}


@pytest.mark.parametrize("process", TWO_JETS)
def test_two_jets_follow_their_formula(program: Program, process: str) -> None:
    rows = two_to_two(2051)  # two full batches and a bit
    expected = [STRONG**2 * TWO_JETS[process](*invariants(row)) for row in rows]
    assert evaluate(program, process, table(rows)) == pytest.approx(expected, rel=1e-10, abs=0)


def test_the_top_mass_and_the_strong_coupling_can_be_set(program: Program) -> None:
    def formula(s: float, t: float, u: float) -> float:
        return (4 * math.pi * 0.1) ** 2 * 4 / 9 * ((t * t + u * u) / s**2 + 2 * 150**2 / s)

    rows = two_to_two(5, mass=150)
    options = [
        "--overlay",
        '{"setup": {"model": {"top_mass": "150 GeV"}}}',
        "--set",
        "setup.model.alpha_s=0.1",
    ]
    expected = [formula(*invariants(row)) for row in rows]
    assert evaluate(program, "u u~ > t t~", table(rows), *options) == pytest.approx(
        expected, rel=1e-10, abs=0
    )
    assert "particle 3 is off shell" in program.refuse("me", "u u~ > t t~", "--points", "points.csv")


def test_the_electroweak_inputs_can_be_set(program: Program) -> None:
    model = {"inverse_alpha": 128, "fermi_constant": 1.2e-5, "z_mass": 95, "w_width": 5}
    w_mass2 = 95**2 / 2 + math.sqrt(95**4 / 4 - math.pi / 128 * 95**2 / (math.sqrt(2) * 1.2e-5))
    weak = 4 * math.sqrt(2) * 1.2e-5 * w_mass2
    rows = two_to_two(5)
    expected = [
        weak**2 / 12 * t * t / ((s - w_mass2) ** 2 + w_mass2 * 25) for s, t, _ in map(invariants, rows)
    ]
    overlay = program.write("model.json", {"setup": {"model": model}})
    found = evaluate(program, "u d~ > e+ ve", table(rows), "--overlay", overlay)
    assert found == pytest.approx(expected, rel=1e-10, abs=0)


def test_every_spelling_of_a_file_and_every_backend_give_the_same_digits(program: Program) -> None:
    rows, process = two_to_two(7), "u u~ > e+ e-"
    expected = evaluate(program, process, table(rows))
    for text in (
        ",".join([*heading(4), "me2"]) + "\n" + table([[*row, math.nan] for row in rows]),
        table([[*row, 1] for row in rows], "  "),
        "\ufeff# points\r\n" + table(rows, ";").replace("\n", "\r\n\r\n"),
        "\t".join(["", *reversed(heading(4))]).upper()
        + "\n"
        + table([[0, *row[::-1]] for row in rows], "\t"),
    ):
        assert evaluate(program, process, text) == expected
    for backend in ("scalar", "emulated"):
        assert evaluate(program, process, table(rows), "--backend", backend) == expected
    (program.folder / "points.gz").write_bytes(gzip.compress(table(rows).encode()))
    assert list(map(float, program.succeed("me", process, "--points", "points.gz").split())) == expected
    assert evaluate(program, process, table(rows, digits=10)) == pytest.approx(expected, rel=1e-5, abs=0)


GOOD: Row = [5, 0, 0, 5, 5, 0, 0, -5, 5, 3, 0, 4, 5, -3, 0, -4]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "points.csv: is empty"),
        (",".join(heading(4)), "points.csv: holds no points"),
        (table([GOOD[:12]]), "points.csv:1: there are 12 columns, but the process's 4 particles need 16"),
        (",".join(heading(5)), "points.csv:1: there are 20 columns"),
        (table([GOOD, GOOD[:15]]), "points.csv:2: this row has 15 fields"),
        (table([GOOD, [*GOOD[:15], math.nan]]), "points.csv:2: column 16: expected a finite number"),
        (table([GOOD, [*GOOD[:15], -4.00001]]), "points.csv:2: particle 4 is off shell"),
        (table([GOOD, [*GOOD[:15], 4]]), "points.csv:2: momentum is not conserved: the outgoing pz"),
        (table([[-value for value in GOOD]]), "points.csv:1: particle 1 has the energy -5"),
        (table([GOOD, 2 * GOOD[:8]]), "points.csv:2: the matrix element is singular"),
    ],
    ids=range(10),
)
def test_a_bad_file_is_refused_with_line_and_cause(program: Program, text: str, cause: str) -> None:
    assert cause in program.refuse("me", "g g > g g", "--points", program.write("points.csv", text))


def test_bad_arguments_are_refused(program: Program) -> None:
    points = ("--points", program.write("points.csv", table([GOOD])))
    assert "--points" in program.refuse("me", "g g > g g")
    assert "No such file" in program.refuse("me", "g g > g g", "--points", "none.csv")
    assert "charge" in program.refuse("me", "u u~ > e+ ve", *points)
    assert "several particles" in program.refuse("me", "p p > j j", *points)
    assert "'z_mass'" in program.refuse("me", "g g > g g", *points, "--set", "setup.model.zmass=90")
    assert "no real W mass" in program.refuse("me", "g g > g g", *points, "--set", "setup.model.z_mass=50")
