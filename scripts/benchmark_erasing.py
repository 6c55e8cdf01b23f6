#!/usr/bin/env python3
"""Measures how `ruleveil hide --erase` grows with the rows, on generated baskets."""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

from hide_runs import PROGRAM, generated_job, measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5_000_000, help="of the large job; the small one has a tenth")
    parser.add_argument("--secrets", type=int, default=10, help="how many rules to erase")
    options = parser.parse_args()
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for rows in (options.rows // 10, options.rows):
            job = generated_job(scratch, rows, options.secrets, [PROGRAM])
            job = replace(job, options=[*job.options, "--erase"])
            run = measure(job, [PROGRAM], 1, 1, scratch / "report.json", scratch)
            phases = ", ".join(f"{phase.name} {phase.critical_seconds:.1f}" for phase in run.phases)
            print(f"{rows:,} rows: {run.total.critical_seconds:.1f} s of processor time ({phases})")
            seconds.append(run.total.critical_seconds)
    print(f"Ten times the rows take {seconds[1] / seconds[0]:.1f} times as long.")


if __name__ == "__main__":
    main()
