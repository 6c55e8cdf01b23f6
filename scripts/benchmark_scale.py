#!/usr/bin/env python3
"""Measures how `ruleveil hide` grows with the rows, and what a second rank or thread gains. Needs two idle cores."""

import argparse
import tempfile
from pathlib import Path

from hide_runs import MEAN_LENGTH, PROGRAM, Run, generated_job, launch, measure


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000_000, help="of the large job; the small one has a tenth")
    parser.add_argument("--secrets", type=int, default=50, help="how many rules to hide")
    parser.add_argument("--format", choices=["h5", "dat"], default="h5", help="of the data and the release")
    parser.add_argument("--repeats", type=int, default=1, help="of each run, of which the fastest counts")
    parser.add_argument("--folder", help="for the data, about 100 bytes a row (default: the temporary folder)")
    return parser.parse_args()


def run_once(options: argparse.Namespace, scratch: Path, rows: int, ranks: int, threads: int) -> Run:
    job = generated_job(scratch, rows, options.secrets, [PROGRAM], options.format)
    start = launch("mpirun", ranks, threads) if ranks > 1 else [PROGRAM]
    return measure(job, start, ranks, threads, scratch / "report.json", scratch)


def seconds_of(run: Run) -> float:
    return run.total.greatest_seconds


def print_phases(runs: list[Run]) -> None:
    def print_line(title: str, cells: list[str]) -> None:
        print(f"{title:<24}" + "".join(f"{cell:>12}" for cell in cells))

    print_line("rows", [f"{run.rows:,}" for run in runs])
    print_line("ranks x threads", [f"{run.ranks} x {run.threads}" for run in runs])
    seconds = [{phase.name: phase.greatest_seconds for phase in [*run.phases, run.total]} for run in runs]
    for name in seconds[-1]:
        print_line(f"{name}, s", [f"{of_run.get(name, 0):.2f}" for of_run in seconds])
    print_line("peak of a rank, MB", [f"{run.total.peak_memory_bytes / 1e6:.0f}" for run in runs])


def share_of_memory_budget(run: Run) -> float:
    """The budget of a rank is 12 bytes for each item occurrence that it owns, plus 300 MB."""
    return run.total.peak_memory_bytes / (12 * MEAN_LENGTH * run.rows / run.ranks + 300e6)


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory(dir=options.folder) as scratch:
        shapes = [(options.rows // 10, 1, 1), (options.rows, 1, 1), (options.rows, 1, 2), (options.rows, 2, 1)]
        # The shapes take turns, so that a slow spell of the machine does not fall on one of them alone.
        rounds = [[run_once(options, Path(scratch), *shape) for shape in shapes] for _ in range(options.repeats)]
    runs = [min(repeats, key=seconds_of) for repeats in zip(*rounds, strict=True)]
    print_phases(runs)
    small, large, two_threads, two_ranks = (run.total for run in runs)
    ratios = [
        ("time, for ten times the rows", large.greatest_seconds / small.greatest_seconds, "at most 11"),
        ("memory, for ten times the rows", large.peak_memory_bytes / small.peak_memory_bytes, "at most 11"),
        ("speed-up of two threads", large.greatest_seconds / two_threads.greatest_seconds, "at least 1.6"),
        ("speed-up of two ranks", large.greatest_seconds / two_ranks.greatest_seconds, "at least 1.7"),
        ("greatest share of the memory budget", max(map(share_of_memory_budget, runs)), "at most 1"),
    ]
    print()
    for title, ratio, goal in ratios:
        print(f"{title:<36}{ratio:>6.2f}   goal: {goal}")


if __name__ == "__main__":
    main()
