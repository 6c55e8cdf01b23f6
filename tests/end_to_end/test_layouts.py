"""Whole jobs on tables and order lines, in the forms in which they are published."""

import csv
import gzip
import random

import pytest
from program import SHARED, needs_reference_data, run
from text_files import save

THRESHOLDS = ["--min-support", "10%", "--min-confidence", "60%"]


def is_less_some_lines(release, original):
    lines = iter(original.splitlines(keepends=True))
    return len(release) < len(original) and all(line in lines for line in release.splitlines(keepends=True))


def staff(folder):
    """A table in which `level` and `school` determine each other, and the other columns only seem to."""
    draw = random.Random(2)
    lines = ["id,school,level,job,planet\n"]
    for number in range(200):
        level = draw.randrange(3)
        job = "cook" if level == 0 and draw.random() < 0.8 else draw.choice(["cook", "nurse", "vet"])
        lines.append(f"{number},{'ABC'[level]},{level},{job},Earth\n")
    return save(folder, "staff.csv", "".join(lines)), save(folder, "rules.txt", "{school=A} => {job=cook}\n")


def test_columns_that_determine_each_other_are_refused(tmp_path):
    data, rules = staff(tmp_path)
    hide = ["hide", data, "--layout", "table", "--carry", "id", *THRESHOLDS, "--rules", rules]
    release = tmp_path / "release.csv"
    for options in [[], ["--carry", "level"]]:
        message = run(*hide, "-o", release, *options, status=2, ranks=2).stderr
        assert all(words in message for words in ['"school"', '"level"', "--ignore level"])
    assert not release.exists()
    run(*hide, "-o", tmp_path / "release.h5", "--carry", "level")
    run(*hide, "-o", release, "--ignore", "level")
    assert release.read_text().startswith("id,school,job,planet\n0,")


def test_a_carried_value_that_implies_a_secret_item_is_refused(tmp_path):
    lines = [
        f"{'ABC'[row % 3]},{'cook' if row % 3 == 0 else row % 5},{row % 7 if row % 3 else -1}" for row in range(90)
    ]
    lines[1] = "A,cook,1"
    data = save(tmp_path, "a.csv", "school,job,days\n" + "\n".join(lines) + "\nB,cook,2\n")
    rules = save(tmp_path, "rules.txt", "{school=A} => {job=cook}\n")
    options = ["--layout", "table", "--carry", "days", *THRESHOLDS, "--rules", rules, "-o", tmp_path / "b.csv"]
    assert "--ignore days" in run("hide", data, *options, status=2).stderr


def test_verify_of_a_headerless_release_asks_for_the_ignored_columns(tmp_path):
    files = save(tmp_path, "a.csv", "1,x,y\n2,x,y\n"), save(tmp_path, "b.csv", "x,z\nz,y\n")
    options = ["--layout", "table", "--no-header", *THRESHOLDS, "--rules", save(tmp_path, "r.txt", "{V2=x} => {V3=y}")]
    assert "--ignore" in run("verify", *files, *options, status=2).stderr


def test_verify_reads_a_release_that_another_tool_saved(tmp_path):
    data = save(tmp_path, "a.csv", "id;age;job\n" + "".join(f"{age};{age};{'ab'[age > 5]}\n" for age in range(1, 11)))
    rules = save(tmp_path, "rules.txt", "{age=(-inf..5]} => {job=a}\n")
    options = ["--layout", "table", "--ignore", "id", "--bin", "age=quantiles:2", *THRESHOLDS, "--rules", rules]
    same = save(tmp_path, "b.csv", ",JOB,age\n" + "".join(f"{age},{'ab'[age > 5]},{age}\n" for age in range(1, 11)))
    run("verify", data, same, *options, status=1)
    # Under its own quantiles, the younger half of this release would still all have job a.
    older = save(tmp_path, "c.csv", "age;job\n" + "".join(f"{age + 5};{'ab'[age > 5]}\n" for age in range(1, 11)))
    run("verify", data, older, *options)
    assert (
        "none of the data's items"
        in run("verify", data, save(tmp_path, "d.csv", "p;q\nx;y\n"), *options, status=2).stderr
    )


def test_verify_sees_rows_that_a_filter_would_leave_out(tmp_path):
    data = save(tmp_path, "a.csv", "order,item\n1,a\n1,b\n2,c\n")
    release = save(tmp_path, "b.csv", "order,item\nC1,a\nC1,b\n2,c\n")
    rules = save(tmp_path, "rules.txt", "{a} => {b}\n")
    run(
        "verify",
        data,
        release,
        "--id",
        "order",
        "--item",
        "item",
        "--where",
        "order!=C*",
        *THRESHOLDS,
        "--rules",
        rules,
        status=1,
    )


@needs_reference_data
def test_the_published_rules_of_adult(tmp_path):
    columns = "age,workclass,fnlwgt,education,education-num,marital-status,occupation,relationship,race,sex,"
    columns += "capital-gain,capital-loss,hours,native-country,income"
    bins = ["age=25,45,65", "hours=25,40,60", "capital-gain=0,7298", "capital-loss=0,1887"]
    run(
        "mine",
        SHARED / "data/adult.data.gz",
        SHARED / "data/adult.test.gz",
        "--layout",
        "table",
        "--columns",
        columns,
        "--ignore",
        "fnlwgt,education-num,income",
        *(f"--bin={cuts}" for cuts in bins),
        "--min-support",
        "0.6",
        "--min-confidence",
        "0.9",
        "--max-consequent",
        "1",
        "-o",
        tmp_path / "rules.csv",
    )
    rules = {
        (row["antecedent"], row["consequent"]): row["count"] for row in csv.DictReader((tmp_path / "rules.csv").open())
    }
    assert len(rules) == 24
    assert rules["{race=White}", "{native-country=United-States}"] == "38493"


@needs_reference_data
def test_online_retail_comes_back_less_some_lines(tmp_path):
    data = SHARED / "data/OnlineRetail.csv.gz"
    options = [data, "--layout", "long", "--id", "InvoiceNo", "--item", "StockCode", "--min-support", "1%"]
    assert "25,900 transactions" in run("mine", *options, "--itemsets", "frequent", "-o", tmp_path / "sets.csv").stderr
    assert len((tmp_path / "sets.csv").read_text().splitlines()) == 1 + 1087
    rules = save(tmp_path, "rules.txt", "{22698} => {22697}\n")
    run(
        "hide", *options, "--min-confidence", "0.6", "--rules", rules, "--effort", "0.1", "-o", tmp_path / "release.csv"
    )
    assert is_less_some_lines((tmp_path / "release.csv").read_bytes(), gzip.decompress(data.read_bytes()))


@needs_reference_data
@pytest.mark.parametrize(
    ("name", "options", "rows", "items"),
    [
        ("BMS1.dat", [], 59602, 497),
        ("bank.csv", ["--layout", "table"], 4521, 3720),
        ("tic-tac-toe.data", ["--layout", "table", "--no-header"], 958, 29),
        ("shuttle.tst", ["--layout", "table", "--no-header"], 14500, 698),
        ("porto_taxi_test.csv", ["--layout", "table"], 320, None),
        ("groceries.csv", ["--layout", "basket"], 9835, 169),
        ("Market_Basket_Optimisation.csv", ["--layout", "basket"], 7501, 119),
    ],
)
def test_published_files_are_read_as_they_are(name, options, rows, items):
    notes = run("mine", SHARED / f"data/{name}.gz", *options, "--min-support", "0.9", "--itemsets", "frequent").stderr
    assert f"{rows:,} transactions and {f'{items:,}' if items else ''}" in notes
