"""Run by test_ranks.py under mpirun: each function is a scenario. All ranks must come to the same end."""

import os
import signal
import sys
import tempfile
import threading

import mpi4py
import pandas as pd
import pytest
import ruleveil
import samples
from pandas.testing import assert_frame_equal
from samples import ORDERS, SHOP, SHOP_RULES, SURVEY, SURVEY_RULES, THRESHOLDS

mpi4py.rc.initialize = sys.argv[1] != "no_communicator"
from mpi4py import MPI  # noqa: E402

COMM = MPI.COMM_WORLD


def own(data):
    """Uneven parts, of which the first is empty."""
    cuts = [0, len(data)] if COMM.size == 1 else [0, 0, len(data) // 5, len(data)]
    return data[cuts[COMM.rank] : cuts[COMM.rank + 1]]


def whole(part):
    parts = COMM.allgather(part)
    return sum(parts, []) if isinstance(part, list) else pd.concat(parts, ignore_index=True)


def no_communicator():
    assert ruleveil.hide(samples.baskets(), rules=SHOP_RULES, **SHOP).sound and not MPI.Is_initialized()


def layouts():
    lines = samples.order_lines().astype({"item": "category"})
    for data, job in [
        (lines, dict(rules=SHOP_RULES, **ORDERS, **SHOP, edits="both")),
        (samples.survey(), dict(rules=SURVEY_RULES, **SURVEY)),
        (samples.onehot(), dict(rules=SHOP_RULES, **SHOP)),
        (samples.baskets(), dict(rules=SHOP_RULES, **SHOP, edits="both")),
        (pd.DataFrame(samples.baskets()), dict(rules=SHOP_RULES, layout="basket", **SHOP)),
        (pd.DataFrame({"cart": samples.baskets(), "visit": range(2000)}), dict(rules=SHOP_RULES, **SHOP)),
    ]:
        alone, shared = ruleveil.hide(data, **job), ruleveil.hide(own(data), comm=COMM, **job)
        assert shared.figures == alone.figures and shared.summary == alone.summary
        assert data is lines or len(shared.release) == len(own(data))
        assert_frame_equal(pd.DataFrame(whole(shared.release)), pd.DataFrame(alone.release))
        judging = {name: value for name, value in job.items() if name not in ("edits", "effort")}
        assert ruleveil.verify(own(data), shared.release, comm=COMM, **judging).sound
    assert_frame_equal(
        ruleveil.mine(own(lines), comm=COMM, **ORDERS, **THRESHOLDS), ruleveil.mine(lines, **ORDERS, **THRESHOLDS)
    )
    people = ruleveil.anonymize(own(samples.survey()), comm=COMM, quasi="age", drop="employee").release
    assert whole(people).groupby("age").size().min() >= 10 and len(whole(people)) == 600


def parquet():
    lines, job = samples.order_lines(), dict(rules=SHOP_RULES, **ORDERS, **SHOP)
    if COMM.rank == 0:
        lines.to_parquet("lines.parquet", row_group_size=1000)
        lines.to_feather("lines.feather")
        os.mkdir("folder")
        lines[:3000].to_parquet("folder/0.parquet")
        lines[3000:].to_parquet("folder/1.parquet")
    COMM.barrier()
    expected = ruleveil.hide(lines, **job).release
    for path in ["lines.parquet", "folder", "lines.feather"]:
        assert_frame_equal(whole(ruleveil.hide(path, comm=COMM, **job).release), expected)


def failures():
    baskets, job = own(samples.baskets()), dict(rules=SHOP_RULES, comm=COMM, **THRESHOLDS)
    is_last = COMM.rank == COMM.size - 1
    with pytest.raises(ruleveil.InputError, match="is a str"):
        ruleveil.hide(baskets + ["tea"] * is_last, **job)
    with pytest.raises(ruleveil.InputError, match="differ in their options"):
        ruleveil.hide(baskets, seed=COMM.rank, **job)
    with pytest.raises(ruleveil.HidingError):
        ruleveil.hide(baskets, freeze=["diapers", "beer"], **job)

    def interrupt():
        while not any(thread.name.startswith("ruleveil") for thread in threading.enumerate()):
            threading.Event().wait(0.05)
        os.kill(os.getpid(), signal.SIGINT)

    if is_last:
        threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        ruleveil.hide(baskets, method="coa4arh", set={"iterations": 10**5}, **job)
    assert ruleveil.hide(baskets, **job).sound


def separate_temporary_folders():
    """As on several hosts: the other ranks cannot see what rank 0 makes in its TMPDIR."""
    is_folder, temporary = os.path.isdir, tempfile.gettempdir()
    if COMM.rank > 0:
        os.path.isdir = lambda path: not str(path).startswith(temporary) and is_folder(path)
    result = ruleveil.hide(own(samples.baskets()), rules=SHOP_RULES, comm=COMM, **SHOP)
    assert not samples.holds(whole(result.release), "diapers", "beer")
    assert os.listdir() == []


globals()[sys.argv[1]]()
