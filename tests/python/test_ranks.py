import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from program import LAUNCHER

pytestmark = pytest.mark.skipif(not find_spec("mpi4py"), reason="mpi4py is not installed")
needs_pyarrow = pytest.mark.skipif(not find_spec("pyarrow"), reason="pyarrow is not installed")


@pytest.mark.parametrize(
    ("scenario", "ranks"),
    [
        ("no_communicator", 2),
        ("layouts", 1),
        ("layouts", 3),
        pytest.param("parquet", 3, marks=needs_pyarrow),
        ("failures", 3),
        ("separate_temporary_folders", 3),
    ],
)
def test_on_ranks(scenario, ranks):
    script = [Path(__file__).with_name("on_ranks.py"), scenario]
    # With this, a failed assertion ends all the ranks.
    aborting = [] if scenario == "no_communicator" else ["-m", "mpi4py"]
    done = subprocess.run(
        [*LAUNCHER, "-n", str(ranks), sys.executable, *aborting, *script],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
