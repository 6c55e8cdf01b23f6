"""A search that is stopped and resumed gives the release of an unbroken one."""

import signal

import pytest
from program import run
from running import prepare_job, running


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    folder = tmp_path_factory.mktemp("job")
    return folder, prepare_job(folder, 30000) + ["--set", "usual-work=450000000"]


def stop_before_the_search(job, checkpoint, release, ranks=1):
    folder, options = job
    with running("hide", "-", *options, "-o", release, "--checkpoint", checkpoint, ranks=ranks) as hide:
        hide.stall_in_reading((folder / "data.dat").read_text())
        hide.signal_rank(ranks - 1, signal.SIGUSR1)
        assert hide.finish() == 75, hide.log()


@pytest.mark.parametrize(
    ("search", "ranks_before", "ranks_after"),
    [
        pytest.param([], 1, 3, id="cuckoo"),
        pytest.param(["--method", "gsa"], 2, 1, id="gsa"),
        pytest.param(["--effort", 2], 2, 4, id="in teams"),
    ],
)
def test_a_search_resumes_on_other_ranks(job, tmp_path, search, ranks_before, ranks_after):
    folder, options = job
    checkpoint, release = tmp_path / "search.checkpoint", tmp_path / "release.dat"
    unbroken = ["hide", folder / "data.dat", *options, *search]
    resumable = [*unbroken, "-o", release, "--checkpoint", checkpoint]
    with running(*resumable, ranks=ranks_before) as hide:
        hide.wait_for(checkpoint.exists)
        hide.process.send_signal(signal.SIGUSR1)
        assert hide.finish() == 75, hide.log()
    assert list(tmp_path.iterdir()) == [checkpoint]
    assert checkpoint.stat().st_mode & 0o777 == 0o600

    assert "resumed" in run(*resumable, ranks=ranks_after).stderr
    assert list(tmp_path.iterdir()) == [release]
    run(*unbroken, "-o", tmp_path / "unbroken.dat")
    assert release.read_bytes() == (tmp_path / "unbroken.dat").read_bytes()


def test_one_early_signal_to_one_rank_stops_them_all(job, tmp_path):
    folder, options = job
    checkpoint, release = tmp_path / "search.checkpoint", tmp_path / "release.h5"
    stop_before_the_search(job, checkpoint, release, ranks=2)
    assert "resumed" in run("hide", folder / "data.h5", *options, "-o", release, "--checkpoint", checkpoint).stderr


def test_a_checkpoint_of_another_job_or_a_damaged_one_is_refused(job, tmp_path):
    folder, options = job
    checkpoint, release = tmp_path / "search.checkpoint", tmp_path / "release.dat"
    stop_before_the_search(job, checkpoint, release)
    saved = checkpoint.read_bytes()

    def refusal(data, *more, content=saved):
        checkpoint.write_bytes(content)
        error = run("hide", data, *options, *more, "-o", release, "--checkpoint", checkpoint, status=2).stderr
        assert checkpoint.read_bytes() == content and not release.exists()
        return error

    data = folder / "data.dat"
    first, second, *rest = data.read_text().splitlines(keepends=True)
    (tmp_path / "swapped.dat").write_text("".join([second, first, *rest]))
    assert "other data" in refusal(tmp_path / "swapped.dat")
    for setting in (["--seed", 2], ["--margin", "1%"], ["--method", "gsa"], ["--max-length", 5]):
        assert "other rules or settings" in refusal(data, *setting)
    assert "damaged" in refusal(data, content=saved[:-1])
    assert "damaged" in refusal(data, content=saved[:40] + bytes([saved[40] ^ 1]) + saved[41:])
    assert "not a ruleveil checkpoint" in refusal(data, content=b"someone's notes")
