"""`bunchtrain scan` on the real chain."""

import csv
import json

from tests.standalone.program import Program, chain_job

CUT = "modules.tracking.iteration.m_params.chi2Cut_min"
LOSS = "modules.hits.inefficiency"


def test_each_point_has_the_results_of_its_own_run(program: Program) -> None:
    job = program.write("chain.json", chain_job())
    table = program.succeed("scan", job, "--vary", f"{LOSS}=0,0.2", "--vary", f"{CUT}=2,25", "--out", "scan")
    header = "point inefficiency chi2Cut_min efficiency fake_rate duplicate_rate cpu_s varied_cpu_s"
    assert table.splitlines()[0].split() == header.split()
    scan = json.loads((program.folder / "scan" / "scan.json").read_text())
    rows = list(csv.DictReader((program.folder / "scan" / "scan.csv").read_text().splitlines()))
    assert len(scan["passes"]) == 1
    assert len({row["validation.hit_efficiency"] for row in rows}) == 4
    for row, point in zip(rows, scan["points"], strict=True):
        alone = program.produce("run", job, "--set", f"{LOSS}={row[LOSS]}", "--set", f"{CUT}={row[CUT]}")
        assert float(row["validation.efficiency"]) == alone.results("validation")["efficiency"]
        assert [label for label, module in point["modules"].items() if not module["varied"]] == ["gun"]
        for label, module in point["modules"].items():
            assert module["results"] == alone.results(label)


def test_a_bad_point_is_refused_with_its_key(program: Program) -> None:
    job = program.write("chain.json", {**chain_job(), "events": 10**9})
    overlay = '{"modules": {"hdf5": null, "mkfit": null, "csv": null}}'
    assert "chi2Cut_min: must be above 0" in program.refuse(
        "scan", job, "--overlay", overlay, "--vary", f"{CUT}=9,-1"
    )
