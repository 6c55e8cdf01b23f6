"""Runs the built program as a user would."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("RULEVEIL", str(ROOT / "build/release/ruleveil"))
SHARED = Path(os.environ.get("RULEVEIL_REFERENCE", ROOT.parent / "shared"))

needs_reference_data = pytest.mark.skipif(not SHARED.is_dir(), reason="the public data sets are not here")
caps_memory = pytest.mark.skipif("RULEVEIL_SANITIZED" in os.environ, reason="the sanitizer maps terabytes of memory")


def command(*arguments, ranks=1):
    launcher = ["mpirun", "--quiet", "--oversubscribe", "--bind-to", "none", "-n", str(ranks)] if ranks > 1 else []
    return [*launcher, PROGRAM, *map(str, arguments)]


def run(*arguments, ranks=1, status=0, **options):
    """Runs ruleveil and checks its exit status."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run(command(*arguments, ranks=ranks), capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == status, done.stderr
    return done
