#!/usr/bin/env python3
"""Delivers UCI's Online Retail month by month, and sets that beside one release of the whole year."""

import argparse
import gzip
import json
import tempfile
from collections import defaultdict
from pathlib import Path

from hide_runs import PROGRAM, Phase, call, draw_secrets

READING = ["--id", "InvoiceNo", "--item", "StockCode", "--encoding", "latin-1", "--fold-case"]
SALES = ["--where", "InvoiceNo!=C*"]
FIGURES = ["rules", "lost", "ghost", "edits"]


class Retailer:
    def __init__(self, folder: Path, source: Path, support: str, secrets: int) -> None:
        self.data, self.rules, self.folder = folder / "data.csv", folder / "secrets.rules", folder
        self.header, *lines = gzip.decompress(source.read_bytes()).splitlines(keepends=True)
        by_month: dict[bytes, list[bytes]] = defaultdict(list)
        for line in lines:
            date = line.rsplit(b",", 4)[1]
            by_month[date[6:10] + date[3:5]].append(line)
        self.months = [b"".join(by_month[month]) for month in sorted(by_month)]
        self.options = [str(self.data), *READING, *SALES, "--min-support", support, "--min-confidence", "50%"]
        self.data.write_bytes(self.header + b"".join(self.months))
        draw_secrets(self.rules, secrets, self.options)

    def hide(self, name: str, months: list[bytes], sent: list[Path], *more: str) -> Path:
        """Prints a row of the table, and gives the release."""
        self.data.write_bytes(self.header + b"".join(months))
        release, report = self.folder / f"{name}.csv", self.folder / "report.json"
        earlier = [word for path in sent for word in ("--sent", path)]
        outputs = ["-o", release, "--report", report]
        call(
            PROGRAM, "hide", *self.options, "--rules", self.rules, *earlier, *more, *outputs, "--threads", 1, "--quiet"
        )
        figures = json.loads(report.read_text())
        seconds = {phase.name: phase.critical_seconds for phase in (Phase(**phase) for phase in figures["phases"])}
        times = [f"{seconds['search']:.1f}", f"{sum(seconds.values()):.1f}"]
        print(name, *(figures[figure] for figure in FIGURES), *times, sep="\t", flush=True)
        return release


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="OnlineRetail.csv.gz, with dates as DD-MM-YYYY")
    parser.add_argument("--min-support", default="1.5%")
    parser.add_argument("--secrets", type=int, default=10)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        retailer = Retailer(Path(folder), given.source, given.min_support, given.secrets)
        months = retailer.months
        print("release", *FIGURES, "search seconds", "all seconds", sep="\t")
        retailer.hide("whole year", months, [])
        first = retailer.hide("first month", months[:1], [])
        for kind in ("growing", "increment"):
            more = ["--only-new"] if kind == "increment" else []
            sent = [first]
            for count in range(2, len(months) + 1):
                sent.append(retailer.hide(f"{kind} {count}", months[:count], sent, *more))
        october = retailer.hide("October alone", months[-3:-2], [])
        retailer.hide("November after October alone", months[-3:-1], [october], "--only-new")


if __name__ == "__main__":
    main()
