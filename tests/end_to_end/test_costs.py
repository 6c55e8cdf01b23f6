"""What a release costs in the recipient's terms, against a plain count of the files."""

import json
import os
import pty
import random
import re
import subprocess
from collections import Counter
from itertools import combinations

import pandas
import pytest
from program import command, run
from shop import QUICK, Shop, rule, rules_in, tells, write_rows

ORDER_LINES = "--layout long --id order --item item --rules secrets.txt --min-support 10% --min-confidence 60%".split()
TABLE = "--layout table --rules secrets.txt --min-support 5% --min-confidence 70% --literal".split()


def on_a_terminal(folder, *arguments):
    screen, terminal = pty.openpty()
    subprocess.run(command(*arguments), cwd=folder, stdout=terminal, stderr=subprocess.DEVNULL)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        return shown.read(1 << 16).decode()


def report_of(folder, *arguments, **options):
    run(*arguments, "--report", "report.json", cwd=folder, **options)
    return json.loads((folder / "report.json").read_text())


def lift(rows, left, right):
    def count(items):
        return sum(set(items) <= set(row) for row in rows)

    return count(left + right) * len(rows) / count(left) / count(right)


def test_totals_and_lifts_are_those_of_the_files(tmp_path):
    shop = Shop(tmp_path, secrets="{bread} => {butter}\n{beer} => {*}\n")
    log = shop.hide("--report", "report.json").stdout
    report, release = shop.report(), shop.release()
    before, after = (Counter(item for row in rows for item in row) for rows in (shop.rows, release))
    changes = {item: after[item] / before[item] - 1 for item in before if after[item] != before[item]}
    listed = report["totals"]["items"]
    assert [total["item"] for total in listed] == sorted(changes, key=changes.get)
    assert all(total["change"] == pytest.approx(changes[total["item"]]) for total in listed)
    assert re.search(rf"Totals moved +{len(changes)}  ", log)
    assert not any(item in log for item in before)

    def place(totals, item):
        return 1 + sum(other > totals[item] for other in totals.values())

    assert report["totals"]["top_ten_changes"]
    for total in report["totals"]["top_ten_changes"]:
        assert (
            total["place_before"] == place(before, total["item"]) != place(after, total["item"]) == total["place_after"]
        )
    assert [each["line"] for each in report["lifts"]] == [1, 2, 2, 2]
    assert {each["consequent"][0] for each in report["lifts"][1:3]} == {"crisps", "nuts"}
    for each in report["lifts"]:
        lifts = [lift(rows, each["antecedent"], each["consequent"]) for rows in (shop.rows, release)]
        assert [each["before"], each["after"]] == pytest.approx(lifts)


def test_a_swap_leaves_every_total_unchanged(tmp_path):
    shop = Shop(tmp_path, [["a", "b"]] * 10 + [["c", "d"]] * 90, "a ==> b\n")
    write_rows(tmp_path / "release.dat", [["a", "d"], *shop.rows[1:-1], ["b", "c"]])
    log = shop.run("verify", "release.dat", "--report", "report.json").stdout
    assert "every item's total is unchanged" in log
    assert re.search("Moved +2  items that went from one row to another", log)
    assert shop.report()["totals"] == {"moved": 0, "items": [], "top_ten_changes": []}


def test_the_verdict_gives_thresholds_down_to_which_nothing_is_found(tmp_path):
    shop = Shop(tmp_path)
    log = shop.hide("--method", "dsr", "--margin", "5%").stdout
    assert "nor down to support 9.5% and confidence 57%" in log
    secrets = [rule("bread", "butter"), rule("beer crisps", "nuts")]
    assert not any(tells(found, secret) for found in rules_in(shop.release(), "0.095", "0.57") for secret in secrets)


def test_each_secret_has_its_share_of_the_side_effects(tmp_path):
    rows = [list("abcde")] * 20 + [list("xyz")] * 20 + [["w"]] * 60
    shop = Shop(tmp_path, rows, "x ==> y\na ==> b\n")
    log = shop.hide("--literal", "--report", "report.json").stdout
    before, after = rules_in(rows) - {rule("x", "y"), rule("a", "b")}, rules_in(shop.release())
    shares = [sum(left <= set(items) for left, _ in before ^ after) for items in ("xyz", "abcde")]
    assert [secret["side_effects"] for secret in shop.report()["secrets"]] == shares
    assert re.search(f"{shares[1] / sum(shares):.0%}  of the lost and ghost rules are put down to line 2", log)


def test_secrets_with_a_common_item_do_not_share_each_other_s_losses(tmp_path):
    rows = [list("macde")] * 20 + [list("mx")] * 20 + [["m"]] * 60
    shop = Shop(tmp_path, rows, "x ==> m\na ==> m\n")
    shop.hide("--literal", "--method", "dsr", "--report", "report.json")
    small, large = (secret["side_effects"] for secret in shop.report()["secrets"])
    assert small + large == shop.report()["lost"] + shop.report()["ghost"]
    assert large > 2 * small


@pytest.fixture
def orders(tmp_path):
    chance = random.Random(1)
    lines = [
        f'{number};{item};{chance.randint(1, 9)};"{chance.randint(1, 30)},{chance.randint(10, 99)} €"\n'
        for number, row in enumerate(Shop(tmp_path).rows)
        for item in row
    ]
    (tmp_path / "orders.csv").write_text("order;item;Quantity;Price\n" + "".join(lines))
    return ["orders.csv", *ORDER_LINES]


def revenue(path):
    lines = pandas.read_csv(path, sep=";")
    prices = lines["Price"].str.strip(" €").str.replace(",", ".").astype(float)
    return (lines["Quantity"] * prices).groupby(lines["item"]).sum()


def test_value_sums_a_product_of_columns_in_both_files(tmp_path, orders):
    value = ["--value", "quantity * Price"]
    made = report_of(tmp_path, "hide", *orders, *value, *QUICK, "-o", "release.csv")["value"]
    before, after = revenue(tmp_path / "orders.csv"), revenue(tmp_path / "release.csv")
    assert not made["is_estimate"]
    assert [made["before"], made["after"]] == pytest.approx([before.sum(), after.sum()])
    moved = after[(after - before).abs() > 0.001]
    assert {total["item"]: total["after"] for total in made["items"]} == pytest.approx(moved.to_dict())
    assert report_of(tmp_path, "verify", *orders, "release.csv", *value, ranks=3)["value"] == made
    assert f"{made['items'][0]['before']:,.2f}" in on_a_terminal(tmp_path, "verify", *orders, "release.csv", *value)


@pytest.mark.parametrize("output", [["-o", "release.h5"], ["-o", "release.csv", "--ignore", "Price"], []])
def test_value_is_estimated_where_the_release_has_no_amounts(tmp_path, orders, output):
    report = report_of(tmp_path, "hide", *orders, "--value", "Price", "--method", "dsr", *output)
    changes = [{total["item"]: total["change"] for total in report[part]["items"]} for part in ("value", "totals")]
    assert report["value"]["is_estimate"]
    assert changes[0] == pytest.approx(changes[1])
    assert report["value"]["after"] < report["value"]["before"]


@pytest.mark.parametrize(("value", "cause"), [("Cost", "--value names the column"), ("item", "line 2")])
def test_a_value_that_is_no_column_of_amounts_is_refused(tmp_path, orders, value, cause):
    assert cause in run("hide", *orders, "--value", value, *QUICK, "-o", "release.csv", cwd=tmp_path, status=2).stderr
    assert not (tmp_path / "release.csv").exists()


def staff():
    """Pay follows the job, and the job follows sex, but within a job the sexes are paid alike."""
    chance = random.Random(1)
    rows = []
    for _ in range(2000):
        sex = chance.choice("fm")
        job = "clerk" if chance.random() < (0.85 if sex == "f" else 0.3) else "boss"
        pay = "low" if chance.random() < (0.85 if job == "clerk" else 0.3) else "high"
        rows.append({"sex": sex, "job": job, "pay": pay, "town": chance.choice(["Ely", "Rye", "Wem", ""])})
    return pandas.DataFrame(rows)


def test_two_way_tables_and_reversed_groups_are_those_of_the_files(tmp_path):
    data = staff()
    release = data.copy()
    release.loc[data.query("sex == 'f' and job == 'clerk' and pay == 'low'").index[:150], "pay"] = "high"
    release.loc[data.query("town == 'Ely'").index[:20], "town"] = ""
    data.to_csv(tmp_path / "data.csv", index=False)
    release.to_csv(tmp_path / "release.csv", index=False)
    (tmp_path / "secrets.txt").write_text("{sex=f} => {pay=low}")
    arguments = ["verify", "data.csv", "release.csv", *TABLE]
    report, on_ranks = (report_of(tmp_path, *arguments, ranks=ranks) for ranks in (1, 3))
    assert all(report[part] == on_ranks[part] for part in ("two_way_tables", "reversals", "lifts", "totals"))

    def distance(columns):
        return (
            data[columns].value_counts().sub(release[columns].value_counts(), fill_value=0).abs().sum() / 2 / len(data)
        )

    distances = {pair: distance(list(pair)) for pair in combinations(data.columns, 2) if distance(list(pair)) > 0}
    assert {tuple(table["columns"]): table["distance"] for table in report["two_way_tables"]} == pytest.approx(
        distances
    )
    [reversal] = report["reversals"]
    clerks = release[release["job"] == "clerk"]
    assert (reversal["group"], reversal["rows"]) == ("job=clerk", len(clerks))
    assert reversal["after"] == pytest.approx(
        (clerks["sex"] == "f").corr(clerks["pay"] == "low") * (len(clerks) - 1) ** 0.5
    )
    assert "job=clerk" in on_a_terminal(tmp_path, *arguments)
    log = run(*arguments, cwd=tmp_path).stdout
    assert "reversed in 1 group" in log
    assert not re.search("clerk|sex|pay|town", log)


def test_a_wide_table_is_measured_in_part_and_says_so(tmp_path):
    chance = random.Random(1)
    data = pandas.DataFrame({f"c{column}": chance.choices("abcdefghi", k=100) for column in range(80)})
    data.loc[:29, ["c78", "c79"]] = "z"
    data.to_csv(tmp_path / "data.csv", index=False)
    data.loc[:19, "c79"] = "a"
    data.to_csv(tmp_path / "release.csv", index=False)
    (tmp_path / "secrets.txt").write_text("{c78=z} => {c79=z}")
    options = "--layout table --rules secrets.txt --min-count 25 --min-confidence 70%".split()
    report = report_of(tmp_path, "verify", "data.csv", "release.csv", *options)
    assert len(report["two_way_tables"]) == 79
    assert any("of 3,160 were measured" in cost["detail"] for cost in report["costs"])
