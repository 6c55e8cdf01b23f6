"""Runs the built program as a user would."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("RULEVEIL", str(ROOT / "build/release/ruleveil"))
SHARED = Path(os.environ.get("RULEVEIL_REFERENCE", ROOT.parent / "shared"))

needs_reference_data = pytest.mark.skipif(not SHARED.is_dir(), reason="the public data sets are not here")
caps_memory = pytest.mark.skipif("RULEVEIL_SANITIZED" in os.environ, reason="the sanitizer maps terabytes of memory")

# Open MPI 4 can be told not to comment on a failed job. Version 5 cannot, but puts its comments between rules.
QUIET_LAUNCHER = "OMPI_MCA_orte_execute_quiet=1"
LAUNCHER = ["env", QUIET_LAUNCHER, "mpirun", "--oversubscribe", "--bind-to", "none"]
LAUNCHER_COMMENT = re.compile(r"^-{74}\n.*?^-{74}\n", re.DOTALL | re.MULTILINE)


def command(*arguments, ranks=1):
    launcher = [*LAUNCHER, "-n", str(ranks)] if ranks > 1 else []
    return [*launcher, PROGRAM, *map(str, arguments)]


def run(*arguments, ranks=1, status=0, **options):
    """Runs ruleveil and checks its exit status."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run(command(*arguments, ranks=ranks), capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == status, done.stderr
    done.stderr = LAUNCHER_COMMENT.sub("", done.stderr)
    return done
