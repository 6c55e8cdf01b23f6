"""The sample data in each form, and the program's release of it."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
from program import ROOT, run

SHOP_RULES = ["{diapers} => {beer}", "{flour} => {sugar}"]
SHOP = dict(min_support=0.02, min_confidence=0.6, effort=0.05, seed=7)
THRESHOLDS = dict(min_support=0.02, min_confidence=0.6)
ORDERS = dict(layout="long", id="order", item="item")
SURVEY_RULES = ["{department=support, overtime=yes} => {plans=leave}"]
SURVEY = dict(layout="table", ignore="employee", bin="age=30,45", min_support=0.05, min_confidence=0.7)


def baskets():
    return list(csv.reader((ROOT / "inputs/shop.csv").read_text().splitlines()))


def survey():
    return pd.read_csv(ROOT / "inputs/survey.csv")


def onehot():
    rows = baskets()
    return pd.DataFrame({item: [item in row for row in rows] for item in sorted(set().union(*rows))})


def order_lines():
    lines = pd.DataFrame([(1000 + order, item) for order, row in enumerate(baskets()) for item in row])
    lines.columns = ["order", "item"]
    lines["quantity"] = np.random.default_rng(1).integers(1, 5, len(lines))
    lines["price"] = lines["item"].str.len() * 0.25
    lines["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(lines["order"] // 50, "D")
    return lines


def arguments(options):
    for name, value in options.items():
        yield "--" + name.replace("_", "-")
        if value is not True:
            yield value


def by_program(data, rules, output="expected.csv", **options):
    Path("secrets.txt").write_text("\n".join(rules))
    run("hide", data, "--rules", "secrets.txt", "-o", output, *arguments(options))
    return Path(output)


def holds(rows, antecedent, consequent, min_support=0.02, min_confidence=0.6):
    with_antecedent = [row for row in rows if antecedent in row]
    with_both = sum(consequent in row for row in with_antecedent)
    return with_both >= min_support * len(rows) and with_both >= min_confidence * len(with_antecedent)
