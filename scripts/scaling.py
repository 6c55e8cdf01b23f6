#!/usr/bin/env python3
"""Runs a scaling study of `ruleveil hide`, and turns its reports into scaling.csv and scaling.png."""

import argparse
import csv
import dataclasses
import os
import shlex
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from hide_runs import Job, Run, call, draw_secrets, generated_job, launch, measure

STUDIES = """studies:
  strong     the same rows on more and more ranks
  weak       --rows for each rank
  published  the study of pbse-qp-icoa: 2 to 10 ranks on Adult, bank and 100,000 generated rows
  plot       only draws scaling.png from scaling.csv"""


PANELS = {
    "critical_seconds": "Critical seconds",
    "critical_speedup": "Speed-up by those",
    "greatest_seconds": "Wall-clock seconds",
    "bytes_sent": "Sent by a rank, MB",
    "peak_memory_bytes": "Peak memory of a rank, MB",
}


def rank_counts(text: str) -> list[int]:
    counts = sorted({int(word) for word in text.split(",")})
    if counts[0] < 1:
        raise ValueError(text)
    return counts


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog=STUDIES, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("study", choices=["strong", "weak", "published", "plot"])
    parser.add_argument("--launcher", choices=["mpirun", "srun", "sbatch"], default="mpirun", help="default: mpirun")
    parser.add_argument("--ranks", type=rank_counts, help="such as 1,2,4 (default: doubling up to the cores or tasks)")
    parser.add_argument("--threads", type=int, default=1, help="of each rank (default 1)")
    parser.add_argument("--rows", type=int, help="to generate (default 1,000,000; published: 100,000)")
    parser.add_argument("--secrets", type=int, help="how many rules to hide (default 50; published: 5)")
    parser.add_argument("--config", help="strong: your own job file, in place of generated rows")
    parser.add_argument("--adult", help="published: adult.data of the UCI repository")
    parser.add_argument("--bank", help="published: bank.csv or bank-full.csv of the UCI repository")
    parser.add_argument("--effort", help="strong and weak: passed to hide")
    parser.add_argument("--rest", type=float, default=0, help="seconds to idle before each run, so all start alike")
    parser.add_argument("--folder", type=Path, help="for the results (default study-STUDY); shared by all nodes")
    options = parser.parse_args()
    published = options.study == "published"
    if options.config and options.study != "strong":
        parser.error("--config is for a strong study")
    if (options.adult or options.bank) and not published:
        parser.error("--adult and --bank are for the published study")
    if options.launcher == "srun" and "SLURM_NTASKS" not in os.environ:
        parser.error("--launcher srun needs a SLURM allocation with a number of tasks; try --launcher sbatch")
    most = int(os.environ.get("SLURM_NTASKS", max(1, len(os.sched_getaffinity(0)) // options.threads)))
    doubling = sorted({2**power for power in range(most.bit_length())} | {most})
    options.ranks = options.ranks or ([2, 4, 6, 8, 10] if published else doubling)
    options.rows = options.rows or (100_000 if published else 1_000_000)
    options.secrets = options.secrets or (5 if published else 50)
    options.folder = options.folder or Path(f"study-{options.study}")
    return options


def submit(options: argparse.Namespace) -> None:
    """Runs this same command in one allocation, and waits for it."""
    size = [f"--ntasks={options.ranks[-1]}", f"--cpus-per-task={options.threads}", "--exclusive"]
    ranks = ",".join(map(str, options.ranks))
    again = [sys.executable, str(Path(__file__).resolve()), *sys.argv[1:], "--launcher", "srun", "--ranks", ranks]
    call("sbatch", "--wait", *size, f"--output={options.folder}/slurm.log", "--wrap", shlex.join(again))


def published_jobs(options: argparse.Namespace, scratch: Path) -> Iterator[Job]:
    # Adult's fifth column repeats its fourth as a number.
    for name, reading in {"adult": ["--no-header", "--ignore", "V5"], "bank": ["--header"]}.items():
        path = getattr(options, name)
        if path is None:
            print(f"leaving out {name}, for lack of --{name}", file=sys.stderr)
            continue
        mining = [path, "--layout", "table", *reading, "--min-support", "0.2", "--min-confidence", "0.8"]
        rules = scratch / f"{name}.rules"
        draw_secrets(rules, options.secrets, mining)
        yield Job(name, [*mining, "--rules", str(rules)])


def run_study(options: argparse.Namespace, scratch: Path) -> Iterator[Run]:
    published = options.study == "published"
    tables = list(published_jobs(options, scratch)) if published else []
    extra = ["--method", "pbse-qp-icoa", "--edits", "remove"] if published else []
    extra += ["--effort", options.effort] if options.effort else []
    for ranks in options.ranks:
        start = launch(options.launcher, ranks, options.threads)
        if options.config:
            main_job = Job(Path(options.config).stem, ["--config", options.config])
        else:
            rows = options.rows * (ranks if options.study == "weak" else 1)
            main_job = generated_job(scratch, rows, options.secrets, start)
        for job in [*tables, main_job]:
            report = options.folder / f"{job.name}-{ranks}.json"
            whole_job = dataclasses.replace(job, options=job.options + extra)
            time.sleep(options.rest)
            run = measure(whole_job, start, ranks, options.threads, report, scratch)
            seconds = f"{run.total.mean_seconds:.2f} s, {run.total.critical_seconds:.2f} s critical"
            print(f"{job.name}: {run.rows} rows on {ranks} ranks in {seconds}", flush=True)
            yield run


def write_table(runs: list[Run], path: Path) -> None:
    """Speed-up is in rows a second, taking the fewest ranks of each job as perfectly efficient."""
    lines: list[dict[str, object]] = []
    for run in runs:
        base = next(other for other in runs if other.job == run.job)
        base_phases = {phase.name: phase for phase in [*base.phases, base.total]}
        for phase in [*run.phases, run.total]:
            before = base_phases.get(phase.name, phase)
            rows_gain = base.ranks * run.rows / base.rows
            speedup = rows_gain * before.greatest_seconds / max(phase.greatest_seconds, 1e-6)
            critical_speedup = rows_gain * before.critical_seconds / max(phase.critical_seconds, 1e-6)
            costs = dataclasses.asdict(phase)
            lines.append(
                {"job": run.job, "rows": run.rows, "ranks": run.ranks, "threads": run.threads}
                | {"phase": costs.pop("name"), **costs}
                | {"speedup": round(speedup, 3), "efficiency": round(speedup / run.ranks, 3)}
                | {"critical_speedup": round(critical_speedup, 3)}
            )
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(lines[0]))
        writer.writeheader()
        writer.writerows(lines)


def plot(folder: Path) -> None:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        print(f"to draw it, run this where there is matplotlib: scaling.py plot --folder {folder}", file=sys.stderr)
        return
    with (folder / "scaling.csv").open() as file:
        lines = list(csv.DictReader(file))
    ranks = sorted({int(line["ranks"]) for line in lines})
    jobs = list(dict.fromkeys(line["job"] for line in lines))
    figure = Figure(figsize=(4 * len(PANELS), 4 * len(jobs)), layout="constrained")
    for job, row in zip(jobs, figure.subplots(len(jobs), len(PANELS), squeeze=False), strict=True):
        of_job = [line for line in lines if line["job"] == job]
        for axes, (column, title) in zip(row, PANELS.items(), strict=True):
            for phase in dict.fromkeys(line["phase"] for line in of_job):
                points = [line for line in of_job if line["phase"] == phase]
                values = [float(line[column]) / (1e6 if "bytes" in column else 1) for line in points]
                style = "ko-" if phase == "total" else ".-"
                axes.plot([int(line["ranks"]) for line in points], values, style, label=phase)
            if column == "critical_speedup":
                axes.plot(ranks, ranks, "--", color="grey")
            axes.set(title=title, xlabel="Ranks", xscale="log")
            if any(float(line[column]) > 0 for line in of_job):
                axes.set_yscale("log", nonpositive="mask")
            axes.set_xticks(ranks, labels=map(str, ranks))
            axes.set_xticks([], minor=True)
        row[0].set_ylabel(job)
        row[0].legend(fontsize="small")
    figure.savefig(folder / "scaling.png")


def main() -> None:
    options = parse_options()
    if options.study == "plot":
        return plot(options.folder)
    options.folder.mkdir(parents=True, exist_ok=True)
    if options.launcher == "sbatch":
        submit(options)
    else:
        with tempfile.TemporaryDirectory(dir=options.folder) as scratch:
            write_table(list(run_study(options, Path(scratch))), options.folder / "scaling.csv")
        plot(options.folder)
    print(f"The results are in {options.folder}")


if __name__ == "__main__":
    main()
