"""Ctrl-C, threads, progress, and what a process leaves behind."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import ruleveil
import samples
from running import wait_until
from samples import SHOP, SHOP_RULES

# The search would take hours.
ENDLESS = """
import signal, sys, types, ruleveil, samples
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job inherits it as ignored
sys.modules["ipykernel"] = types.ModuleType("ipykernel")
job = dict(rules=samples.SHOP_RULES, threads=1, **samples.THRESHOLDS)
try:
    ruleveil.hide(samples.baskets(), method="coa4arh", set={"iterations": 10**5}, output="release.csv", **job)
except KeyboardInterrupt:
    print("interrupted", ruleveil.hide(samples.baskets(), **job).sound)
"""


@contextmanager
def searching():
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    with (
        open("log", "wb") as log,
        subprocess.Popen(
            [sys.executable, "-c", ENDLESS], stdout=subprocess.PIPE, stderr=log, env=environment
        ) as process,
    ):
        try:
            wait_until(lambda: b"] search [" in Path("log").read_bytes() or process.poll() is not None)
            assert process.poll() is None, Path("log").read_text()
            yield process
        finally:
            process.kill()


def test_a_search_shows_progress_and_ctrl_c_stops_it():
    with searching() as process:
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[0] == b"interrupted True\n"
    assert [path.name for path in Path().iterdir()] == ["log"]


def test_working_files_are_private_and_go_even_after_a_kill(scratch):
    with searching() as process:
        [folder] = scratch.glob("ruleveil-*")
        files = [path for path in folder.iterdir() if not path.name.startswith(".lock-")]
        assert files and all(path.stat().st_mode & 0o077 == 0 for path in [folder, *files])
        process.kill()
    wait_until(lambda: not folder.exists())


def test_python_runs_while_a_command_works():
    os.mkfifo("data.dat")
    # This thread can feed the command only if the command has let go of the GIL.
    feeder = threading.Thread(target=lambda: Path("data.dat").write_text("1 2\n1 2\n"), daemon=True)
    feeder.start()
    assert len(ruleveil.mine("data.dat", min_count=2, min_confidence=1)) == 2


def test_calls_from_several_threads():
    def release(threads):
        return ruleveil.hide(samples.baskets(), rules=SHOP_RULES, threads=threads, **SHOP).release

    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(release, [1, 2, 3])
    assert others == [first, first]
