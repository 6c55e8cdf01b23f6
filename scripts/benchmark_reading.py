#!/usr/bin/python3
"""Times the reading of N and of 10 N rows in each layout, on one thread: benchmark_reading.py [PROGRAM [N]]."""

import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

REPEATS = 3
COLUMNS = [f"c{column}" for column in range(10)]


@dataclass
class Layout:
    name: str
    header: str
    row: Callable[[list[int]], str]  # from ten numbers below 1,000; ID stands for the row's number
    options: tuple[str, ...] = ()


def cells(values: list[int], limit: int) -> str:
    return ",".join(str(value % limit) for value in values) + "\n"


LAYOUTS = [
    Layout("dat", "", lambda values: " ".join(map(str, sorted(values))) + "\n"),
    Layout("basket", "", lambda values: ",".join(f"item {value}" for value in values) + "\n", ("--no-header",)),
    Layout("table", ",".join(COLUMNS) + "\n", lambda values: cells(values, 20)),
    Layout("onehot", ",".join(COLUMNS) + "\n", lambda values: cells(values, 2)),
    Layout(
        "long",
        "order,item\n",
        lambda values: "".join(f"ID,{value}\n" for value in values),
        ("--id", "order", "--item", "item"),
    ),
    Layout("arff", "".join(f"@attribute {name} numeric\n" for name in COLUMNS) + "@data\n", lambda row: cells(row, 20)),
]


def cpu_seconds(program: str, layout: Layout, rows: int, path: Path) -> float:
    """The least of some runs that mine at full support, so that reading is nearly all of the work."""
    draw = random.Random(1)
    texts = [layout.row(draw.sample(range(1000), 10)) for _ in range(10_000)]
    with path.open("w") as file:
        file.write(layout.header)
        file.writelines(draw.choice(texts).replace("ID", str(row)) for row in range(rows))
    command = [program, "mine", str(path), "--layout", layout.name, *layout.options, "--min-support", "100%"]
    command += ["--itemsets", "frequent", "--threads", "1", "--quiet"]
    times: list[float] = []
    for _ in range(REPEATS):
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        if status != 0:
            sys.exit(f"{' '.join(command)} failed")
        times.append(usage.ru_utime + usage.ru_stime)
    return min(times)


def main() -> None:
    program = sys.argv[1] if len(sys.argv) > 1 else "build/release/ruleveil"
    rows = int(sys.argv[2]) if len(sys.argv) > 2 else 200_000
    print(f"| Layout | {rows:,} rows | {10 * rows:,} rows | Ratio | MB/s |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rows.txt"
        for layout in LAYOUTS:
            start, small, large = (cpu_seconds(program, layout, count, path) for count in (10, rows, 10 * rows))
            small, large = small - start, large - start
            speed = path.stat().st_size / 1e6 / large
            print(f"| {layout.name} | {small:.3f} s | {large:.2f} s | {large / small:.1f} | {speed:.0f} |", flush=True)


if __name__ == "__main__":
    main()
