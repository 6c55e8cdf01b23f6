#!/usr/bin/env python3
"""Times the Python package against mlxtend and against the program, on one thread, by processor time.

Usage: benchmark_python.py PROGRAM GROCERIES.csv ONLINE_RETAIL.csv
"""

import csv
import functools
import gc
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import pandas as pd  # noqa: E402
import ruleveil  # noqa: E402
from mlxtend.frequent_patterns import association_rules, fpgrowth  # noqa: E402
from mlxtend.preprocessing import TransactionEncoder  # noqa: E402

ROUNDS = 9
CONFIDENCE = 0.5


def processor_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def race(title: str, first: Callable[[], Any], second: Callable[[], Any]) -> list[Any]:
    """Runs the two in turn, prints the medians, and gives their last results."""
    seconds: list[list[float]] = [[], []]
    results: list[Any] = [None, None]
    for _ in range(ROUNDS):
        for place, work in enumerate((first, second)):
            gc.collect()  # or one would pay for the other's garbage
            start = processor_seconds()
            results[place] = work()
            seconds[place].append(processor_seconds() - start)
    ratios = [one / other for one, other in zip(*seconds, strict=True)]
    medians = " s against ".join(f"{statistics.median(own):.3f}" for own in seconds)
    print(f"{title}: {medians} s; ratio {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")
    return results


def onehot(baskets: list[list[str]]) -> pd.DataFrame:
    encoder = TransactionEncoder()
    return pd.DataFrame(encoder.fit_transform(baskets), columns=encoder.columns_)


def sides(rules: pd.DataFrame) -> list[tuple[frozenset[str], frozenset[str]]]:
    return list(zip(rules["antecedents"], rules["consequents"], strict=True))


def compare_mining(name: str, frame: pd.DataFrame, support: float) -> None:
    theirs, ours = race(
        f"{name} at {support:.1%}, mlxtend against mine",
        lambda: association_rules(fpgrowth(frame, support, use_colnames=True), min_threshold=CONFIDENCE),
        lambda: ruleveil.mine(frame, min_support=support, min_confidence=CONFIDENCE, quiet=True),
    )
    differing = set(sides(theirs)) ^ set(sides(ours))
    on_edge = (ours["confidence"] == CONFIDENCE) | (ours["support"] == support)
    print(f"  {len(theirs)} and {len(ours)} rules; {len(differing - set(sides(ours[on_edge])))} differ off the edge")


def compare_hiding(program: str, path: Path, lines: pd.DataFrame, folder: Path) -> None:
    job: dict[str, Any] = dict(layout="long", id="InvoiceNo", item="StockCode", min_support=0.01)
    job.update(min_confidence=CONFIDENCE, fold_case=True, quiet=True)
    ruleveil.select(lines, count=5, output=folder / "secrets.txt", **job)
    job["rules"] = folder / "secrets.txt"
    options = [f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}") for name, value in job.items()]
    command = [program, "hide", str(path), "--encoding=latin1", "-o", str(folder / "release.csv"), *options]
    result, _ = race(
        "Online Retail, hide on a frame against the program",
        functools.partial(ruleveil.hide, lines, **job),
        functools.partial(subprocess.run, command, check=True, stdout=subprocess.DEVNULL),
    )
    print(f"  the releases are equal: {result.release.equals(pd.read_csv(folder / 'release.csv', encoding='latin1'))}")


def main(program: str, groceries: str, retail: str) -> None:
    print(f"pandas {pd.__version__}")
    baskets = onehot(list(csv.reader(Path(groceries).read_text().splitlines())))
    compare_mining("groceries", baskets, 0.001)
    lines = pd.read_csv(retail, encoding="latin1")
    compare_mining("Online Retail", onehot(lines.groupby("InvoiceNo")["StockCode"].agg(list).tolist()), 0.01)
    with tempfile.TemporaryDirectory() as folder:
        compare_hiding(program, Path(retail), lines, Path(folder))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
