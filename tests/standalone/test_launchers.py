"""`--shard auto`: every process of a launcher gets the same command line."""

import json
import os
import shutil

import pytest

from tests.standalone.program import Output, Program, chain_job

RANK_VARIABLES = ("OMPI_COMM_WORLD_", "PMI_", "SLURM_")
RUN = ("run", "chain.json", "--shard", "auto", "--out", "out")


@pytest.fixture(autouse=True)
def _job_outside_any_launcher(program: Program, monkeypatch: pytest.MonkeyPatch) -> None:
    program.write("chain.json", chain_job())
    for name in [name for name in os.environ if name.startswith(RANK_VARIABLES)]:
        monkeypatch.delenv(name)


@pytest.mark.clusters
@pytest.mark.skipif(not shutil.which("mpirun.openmpi"), reason="no Open MPI; `make test-clusters` has one")
def test_two_ranks_of_mpirun_merge_to_the_whole(program: Program, plain: Output) -> None:
    mpirun = (
        "mpirun.openmpi --allow-run-as-root --oversubscribe --mca plm isolated --mca oob_tcp_if_include lo"
    )
    result = program.call(*RUN, through=[*mpirun.split(), "-n", "2"])
    assert result.returncode == 0, result.stderr
    shards = [Output(program.folder / f"out/shard-{rank}-of-2") for rank in (0, 1)]
    assert [shard.summary["events"] for shard in shards] == [12, 11]
    assert program.produce("merge", "out", out="all").differences_from(plain) == []


@pytest.mark.parametrize(
    "variables",
    [
        "OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=3",
        "PMI_RANK=1 PMI_SIZE=3",
        "SLURM_PROCID=1 SLURM_NTASKS=3",
        "SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=3 SLURM_NTASKS=8",  # a step within a larger allocation
        "OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=3 SLURM_PROCID=0 SLURM_NTASKS=8",  # mpirun within one
    ],
)
def test_the_innermost_launcher_gives_the_shard(program: Program, variables: str) -> None:
    result = program.call("config", "chain.json", "--shard", "auto", through=["env", *variables.split()])
    assert json.loads(result.stdout)["shard"] == "1/3"


def test_merge_names_a_missing_rank_and_can_write_beside_the_ranks(program: Program, plain: Output) -> None:
    def run_rank(rank: int) -> None:
        assert program.call(*RUN, through=["env", f"PMI_RANK={rank}", "PMI_SIZE=3"]).returncode == 0

    run_rank(0)
    run_rank(1)
    assert "missing shards: 2/3" in program.refuse("merge", "out", "--out", "out")
    run_rank(2)
    for _ in range(2):
        assert program.produce("merge", "out", out="out").differences_from(plain) == []


def test_ranks_do_not_write_over_each_other_s_file(program: Program, plain: Output) -> None:
    own_path = ("--set", "modules.csv.file=tracks.csv")
    ranks = [["env", f"PMI_RANK={rank}", "PMI_SIZE=2"] for rank in (0, 1)]
    assert "every rank would write this file" in program.refuse(*RUN[:-2], *own_path, through=ranks[0])
    assert [program.call(*RUN, *own_path, through=rank).returncode for rank in ranks] == [0, 0]
    assert not (program.folder / "tracks.csv").exists()
    assert program.produce("merge", "out", out="all").differences_from(plain) == []


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ("", "mpirun or srun"),
        ("PMI_RANK=0", "mpirun or srun"),
        ("PMI_RANK=2 PMI_SIZE=2", "PMI_RANK and PMI_SIZE"),
        ("SLURM_PROCID=one SLURM_NTASKS=2", "SLURM_PROCID"),
    ],
)
def test_a_missing_or_impossible_rank_is_refused(program: Program, variables: str, cause: str) -> None:
    assert cause in program.refuse(*RUN, through=["env", *variables.split()])
    assert not (program.folder / "out").exists()
