"""The batch scripts on a real SLURM. scripts/test_slurm.sh starts the cluster and runs these."""

import csv
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from program import PROGRAM, ROOT, run
from running import prepare_job, process_with, wait_until

SMALL_STUDY = ["--rows", 20000, "--secrets", 3, "--effort", 0.02]

pytestmark = pytest.mark.skipif("PRIVATE_SLURM" not in os.environ, reason="these submit jobs to a private cluster only")


@pytest.fixture(autouse=True)
def in_a_checkout(tmp_path, monkeypatch):
    """The jobs run as they stand, in a folder that looks like the checkout."""
    for name in ("inputs", "jobs", "scripts"):
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "build/release").mkdir(parents=True)
    (tmp_path / "build/release/ruleveil").symlink_to(PROGRAM)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")  # a Python with matplotlib
    yield
    print(logs())
    call("scancel", "--me")


def call(*words):
    return subprocess.run(list(map(str, words)), check=True, stdout=subprocess.PIPE, text=True, timeout=300).stdout


def logs():
    return "".join(path.read_text() for path in [*Path().glob("slurm-*.out"), *Path().glob("*/slurm.log")])


def submit(*arguments):
    return call("sbatch", "--parsable", *arguments).strip()


def wait_for_state(job, state):
    """Gives SLURM's record of the job once all its parts are in that state."""

    def arrived():
        states = set(call("squeue", "--noheader", "--states=all", "--format=%T", "--jobs", job).split())
        assert states <= {state, "PENDING", "RUNNING", "COMPLETING", "COMPLETED"}
        return states == {state}

    wait_until(arrived, seconds=300, pause=0.2)
    return call("scontrol", "show", "job", job)


def totals_of(study):
    assert Path(study, "scaling.png").read_bytes().startswith(b"\x89PNG")
    lines = csv.DictReader(Path(study, "scaling.csv").read_text().splitlines())
    return [(int(line["ranks"]), int(line["rows"])) for line in lines if line["phase"] == "total"]


def test_the_hide_job_gives_the_release_of_one_process():
    assert "NumNodes=2" in wait_for_state(submit("jobs/hide.sbatch"), "COMPLETED")
    run("hide", "--config", "inputs/shop.toml", "-o", "alone.csv")
    assert Path("shop-release.csv").read_bytes() == Path("alone.csv").read_bytes()


def test_the_hide_job_requeues_itself_and_resumes(tmp_path):
    options = ["data.h5", *prepare_job(tmp_path, 30000), "--effort", 0.3]
    job = submit("jobs/hide.sbatch", *options, "-o", "release.h5")
    checkpoint = Path(f"ruleveil-{job}.checkpoint")
    wait_until(checkpoint.exists)
    call("scancel", "--signal=USR1", job)
    wait_for_state(job, "PENDING")
    # A requeued job would wait for two minutes. The nodes refuse one that restarts in the second of its end.
    call("scontrol", "update", f"jobid={job}", "StartTime=now+3")
    assert "Restarts=1" in wait_for_state(job, "COMPLETED")
    assert "resumed" in logs() and not checkpoint.exists()
    run("hide", *options, "-o", "unbroken.h5")
    call("h5diff", "release.h5", "unbroken.h5")


def test_a_killed_rank_fails_the_hide_job(tmp_path):
    job = submit("jobs/hide.sbatch", "data.h5", *prepare_job(tmp_path, 30000), "--effort", 1000, "-o", "release.h5")
    wait_until(Path(f"ruleveil-{job}.checkpoint").exists)
    in_the_cluster = [int(path.name) for path in Path("/proc").glob("[0-9]*")]  # it has its own process namespace
    os.kill(process_with(in_the_cluster, f"SLURM_JOB_ID={job}", "PMIX_RANK=3"), signal.SIGKILL)
    wait_for_state(job, "FAILED")
    assert "Killed" in logs() and not Path("release.h5").exists()


def test_the_job_array_writes_reports_only(monkeypatch):
    monkeypatch.setenv("METHODS", "cuckoo dsr")
    wait_for_state(submit("jobs/seeds.sbatch"), "COMPLETED")
    reports = sorted(Path("study-seeds").iterdir())
    assert [report.name for report in reports] == ["cuckoo-1.json", "cuckoo-2.json", "dsr-1.json", "dsr-2.json"]
    assert all(json.loads(report.read_text())["rows"] == 2000 for report in reports)
    assert not Path("shop-release.csv").exists()


@pytest.mark.parametrize(("study", "rows"), [("strong", [20000] * 3), ("weak", [20000, 40000, 80000])])
def test_the_scaling_jobs(study, rows):
    wait_for_state(submit(f"jobs/{study}_scaling.sbatch", *SMALL_STUDY), "COMPLETED")
    assert totals_of(f"study-{study}") == list(zip([1, 2, 4], rows, strict=True))


def test_a_study_submits_itself():
    call("scripts/scaling.py", "strong", "--launcher", "sbatch", "--ranks", "1,3", "--threads", 4, *SMALL_STUDY)
    assert totals_of("study-strong") == [(1, 20000), (3, 20000)]
