"""Launchers that do not fit, as their variables show them. tests/slurm has the real srun."""

import os
import subprocess

import pytest
from program import LAUNCHER, PROGRAM, run

MINE = ["mine", "-", "--min-count", 1, "--itemsets", "frequent"]


@pytest.mark.parametrize("question", [["--version"], ["--help"], ["joint", "mine", "--help"]])
def test_a_question_never_starts_mpi(question):
    answer = run(*question).stdout
    broken_mpi = {**os.environ, "OMPI_COMM_WORLD_SIZE": "2", "OMPI_MCA_pml": "absent", "SLURM_STEP_NUM_TASKS": "2"}
    assert run(*question, env=broken_mpi).stdout == answer
    assert run(*question, ranks=3).stdout == answer


def test_no_library_is_loaded_from_the_current_folder(tmp_path):
    for name in ["libz.so.1", "libstdc++.so.6"]:
        (tmp_path / name).write_text("not a library")
    assert run("--version", cwd=tmp_path).stdout.startswith("ruleveil")


def test_a_mistake_in_the_line_is_told_once():
    assert run("mine", "--nonsense", ranks=3, status=2).stderr.count("--nonsense") == 1


def test_a_launcher_of_another_mpi_is_an_error():
    hydra = {"PMI_RANK": "1", "PMI_SIZE": "4", "MPI_LOCALNRANKS": "4", "OMPI_MCA_ess_singleton_isolated": "1"}
    done = run(*MINE, input="1 2\n", env=os.environ | hydra, status=2)
    assert "does not match the MPI library" in done.stderr and "4 tasks" in done.stderr and not done.stdout


def test_a_shell_under_mpirun_still_joins_the_job():
    wrapped = [*LAUNCHER, "-n", "2", "sh", "-c", '"$@"; exit', "sh", PROGRAM, *map(str, MINE)]
    done = subprocess.run(wrapped, input="1 2\n", capture_output=True, text=True, timeout=120)
    assert done.stdout == run(*MINE, input="1 2\n").stdout
