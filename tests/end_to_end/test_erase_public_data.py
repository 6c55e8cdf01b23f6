"""Erasing and swaps on the public data sets."""

import gzip
import json
import subprocess
from collections import Counter
from itertools import combinations

import numpy
import pandas
import pytest
from program import SHARED, command, needs_reference_data, run
from scipy.stats import chi2_contingency
from shop import read_rows, write_rows
from ties import Baskets, erased_at_random, totals

pytestmark = needs_reference_data


def strongest_disjoint_pairs(rows, least):
    common = {item for item, count in totals(rows).items() if count >= least}
    pairs = Counter(pair for row in rows for pair in combinations(sorted(common.intersection(row)), 2))
    baskets = Baskets(rows)
    chosen = []
    for pair in sorted((pair for pair in pairs if pairs[pair] >= least), key=lambda pair: -baskets.association(*pair)):
        if len(chosen) < 5 and not any(set(pair) & set(other) for other in chosen):
            chosen.append(pair)
    return chosen


@pytest.mark.parametrize(("name", "support", "confidence"), [("groceries.csv", 0.005, 0.3), ("retail.dat", 0.002, 0.5)])
def test_erasing_costs_half_of_what_random_swaps_do(tmp_path, name, support, confidence):
    with gzip.open(SHARED / f"data/{name}.gz", "rt") as lines:
        cells = (line.strip().split("," if name.endswith(".csv") else " ") for line in lines)
        rows = [["_".join(cell.split()) for cell in row if cell] for row in cells]
    pairs = strongest_disjoint_pairs(rows, support * len(rows))
    write_rows(tmp_path / "data.dat", rows)
    write_rows(tmp_path / "random.dat", erased_at_random(rows, pairs, 1))
    (tmp_path / "secrets.txt").write_text("".join(f'{{"{one}"}} => {{"{other}"}}\n' for one, other in pairs))
    job = ["--rules", "secrets.txt", "--erase", "--min-support", support, "--min-confidence", confidence]
    run("hide", "data.dat", *job, "-o", "release.dat", "--report", "ours.json", cwd=tmp_path)
    release = read_rows(tmp_path / "release.dat")
    assert totals(release) == totals(rows)
    baskets = Baskets(release)
    assert all(abs(baskets.association(*pair)) <= 2 for pair in pairs)
    # A later pair may take an earlier one a little past its bound, so this verdict may go either way.
    verify = command("verify", "data.dat", "random.dat", *job, "--report", "random.json")
    assert subprocess.run(verify, cwd=tmp_path, capture_output=True, check=False).returncode in (0, 1)
    ours, at_random = (json.loads((tmp_path / f"{side}.json").read_text()) for side in ("ours", "random"))
    assert 2 * (ours["lost"] + ours["ghost"]) <= at_random["lost"] + at_random["ghost"]


def test_three_products_lose_their_partners_and_keep_their_revenue(tmp_path):
    data = SHARED / "data/OnlineRetail.csv.gz"
    products = ["85099B", "22423", "20725"]
    (tmp_path / "secrets.txt").write_text("".join(f"{{{product}}} => {{*}}\n" for product in products))
    job = ["--id", "InvoiceNo", "--item", "StockCode", "--min-support", "1%", "--min-confidence", "50%"]
    run(
        "hide",
        data,
        *job,
        "--encoding",
        "latin-1",
        "--rules",
        "secrets.txt",
        "--erase",
        "-o",
        "release.csv",
        cwd=tmp_path,
    )
    before, after = (
        pandas.read_csv(path, encoding="latin-1", dtype={"InvoiceNo": str}) for path in (data, tmp_path / "release.csv")
    )
    baskets = Baskets(list(after.groupby("InvoiceNo").StockCode.agg(list)))
    for product in products:
        assert max(baskets.partners_of(product).values()) <= 3
    own = ["StockCode", "Quantity", "UnitPrice"]
    assert numpy.array_equal(before[own].sort_values(own), after[own].sort_values(own))
    of_order = ["InvoiceNo", "InvoiceDate", "CustomerID", "Country"]
    orders = [set(lines[of_order].fillna(0).itertuples(index=False)) for lines in (before, after)]
    assert orders[1] <= orders[0]
    assert (after.InvoiceNo != after.InvoiceNo.shift()).sum() <= (before.InvoiceNo != before.InvoiceNo.shift()).sum()
    assert (after[after.InvoiceNo.str.startswith("C")].Quantity < 0).all()


def test_two_columns_of_the_bank_become_independent_and_the_rest_hardly_moves(tmp_path):
    before = pandas.read_csv(SHARED / "data/bank-full.csv.gz", sep=";").select_dtypes(object)
    before.to_csv(tmp_path / "bank.csv", index=False)
    (tmp_path / "secrets.txt").write_text("{marital=*} => {loan=*}\n")
    job = ["--layout", "table", "--min-support", "10%", "--min-confidence", "80%", "--rules", "secrets.txt"]
    run("hide", "bank.csv", *job, "--erase", "-o", "release.csv", cwd=tmp_path)
    after = pandas.read_csv(tmp_path / "release.csv")
    assert chi2_contingency(pandas.crosstab(before.marital, before.loan))[1] < 1e-9
    assert chi2_contingency(pandas.crosstab(after.marital, after.loan))[1] > 0.01
    assert all(sorted(before[column]) == sorted(after[column]) for column in before)
    moved = {
        pair: before.value_counts(list(pair)).sub(after.value_counts(list(pair)), fill_value=0).abs().sum()
        for pair in combinations(before, 2)
    }
    assert moved.pop(("marital", "loan")) >= 2 * max(moved.values())
