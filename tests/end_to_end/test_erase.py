"""Erasing and swaps, judged from the written files."""

import json
import random
from collections import Counter

import pandas
import pytest
import tables
from program import run
from shop import QUICK, THRESHOLDS, Shop, baskets, rule, rules_in, tells
from ties import Baskets, totals

ORDERS = ["--layout", "long", "--id", "Order", "--item", "Item"]


def hide(folder, data, secrets, *options, **settings):
    (folder / "secrets.txt").write_text(secrets)
    release = folder / ("release" + data.suffix)
    arguments = ["--rules", folder / "secrets.txt", "-o", release, *THRESHOLDS, *QUICK, *options]
    return release, run("hide", data, *arguments, **settings)


def test_an_erased_release_passes_verify_and_a_merely_hidden_one_does_not(tmp_path):
    shop = Shop(tmp_path, baskets(900), "{bread} => {butter}\n")
    shop.hide()
    shop.run("verify", "release.dat", "--erase", status=1)
    shop.hide("--erase", "--report", "report.json")
    shop.run("verify", "release.dat", "--erase")
    assert totals(shop.release()) == totals(shop.rows)
    [tie] = shop.report()["erasures"][0]["ties"]
    assert tie["before"] == pytest.approx(Baskets(shop.rows).association("bread", "butter"), abs=0.01)
    assert tie["after"] == pytest.approx(Baskets(shop.release()).association("bread", "butter"), abs=0.01)
    assert tie["before"] > 10
    assert abs(tie["after"]) <= 2


def test_a_tie_is_erased_in_short_and_in_long_rows_alike(tmp_path):
    shop = Shop(tmp_path, baskets(4000), "{tea} => {milk}\n")
    shop.hide("--erase")
    for is_short in (True, False):
        rows = [row for row in shop.release() if (len(set(row) - {"tea", "milk"}) < 3) == is_short]
        assert abs(Baskets(rows).association("tea", "milk")) < 4


def test_an_erased_item_keeps_no_trace_of_its_partners(tmp_path):
    shop = Shop(tmp_path, baskets(2000), "{bread} => {*}\n")
    shop.hide("--erase", "--report", "report.json")
    assert max(Baskets(shop.rows).partners_of("bread").values()) > 20
    assert max(map(abs, Baskets(shop.release()).partners_of("bread").values())) < 3
    assert totals(shop.release()) == totals(shop.rows)
    assert [set(row) - {"bread"} for row in shop.release()] == [set(row) - {"bread"} for row in shop.rows]


@pytest.mark.parametrize(
    ("options", "secrets", "cause"),
    [
        (["--erase", "--method", "dsr"], "bread => butter", "cannot honour --erase"),
        (["--edits", "swap", "--method", "isl"], "bread => butter", "cannot honour --edits swap"),
        (["--erase"], "{*} => {*}", "names no item"),
        (["--within", "month", "--edits", "remove"], "bread => butter", "needs swaps"),
        (["--within", "month"], "bread => butter", "--within"),
        (["--erase"], "{colour=*} => {bread}", "no item"),
    ],
)
def test_what_cannot_be_swapped_or_erased_is_refused_with_the_cause(tmp_path, options, secrets, cause):
    assert cause in Shop(tmp_path, secrets=secrets).hide(*options, status=2).stderr


def order_lines(path):
    """Every line has a quantity of its own. Some orders are returns, some have no customer and higher prices."""
    chance = random.Random(3)
    lines = []
    for order, basket in enumerate(baskets(1200)):
        sign = -1 if order % 10 == 0 else 1
        customer = "" if order % 7 == 0 else chance.randrange(200)
        items = basket + basket[:1] * (order % 9 == 0)
        items.sort() if order % 2 else chance.shuffle(items)
        for item in items:
            price = len(item) + 20 * (customer == "")
            lines.append([order, f"2024-{1 + order // 200:02}", customer, item, sign * chance.randrange(1, 90), price])
    return tables.write(path, "Order,Month,Customer,Item,Quantity,Price", lines)


@pytest.mark.parametrize("options", [["--erase"], ["--edits", "swap"], ["--erase", "--within", "month"]])
def test_an_order_line_moves_with_its_amounts_to_an_order_of_its_kind(tmp_path, options):
    data = order_lines(tmp_path / "orders.csv")
    release, _ = hide(tmp_path, data, "{bread} => {butter}\n", *ORDERS, *options)
    text = release.read_bytes()
    before, after = (pandas.read_csv(path, keep_default_na=False) for path in (data, release))

    def lines(frame, columns):
        return Counter(frame[columns].itertuples(index=False))

    assert lines(after, ["Order", "Item"]) != lines(before, ["Order", "Item"])
    kept = ["Item", "Quantity", "Price", *["Month"] * ("--within" in options)]
    assert lines(after, kept) == lines(before, kept)
    assert set(lines(after, ["Order", "Month", "Customer"])) == set(lines(before, ["Order", "Month", "Customer"]))
    assert after.Order.is_monotonic_increasing
    assert ((after.Quantity < 0) == (after.Order % 10 == 0)).all()
    assert ((after.Price > 20) == (after.Customer == "")).all()
    sorted_orders = [items for order, items in after.groupby("Order").Item if order % 2 and len(items) > 5]
    assert sum(items.is_monotonic_increasing for items in sorted_orders) == len(sorted_orders)
    hide(tmp_path, data, "{bread} => {butter}\n", *ORDERS, *options, ranks=3)
    assert release.read_bytes() == text


def test_within_needs_a_column_of_the_order(tmp_path):
    data = order_lines(tmp_path / "orders.csv")
    _, done = hide(tmp_path, data, "{bread} => {butter}\n", *ORDERS, "--within", "Quantity", status=2)
    assert "describes the order" in done.stderr


def staff(path, size=1500):
    chance = random.Random(5)
    rows = []
    for _ in range(size):
        sex = chance.choice(["f", "m"])
        pay = chance.randrange(20, 50) if chance.random() < (0.8 if sex == "f" else 0.3) else chance.randrange(51, 99)
        rows.append([sex, pay, chance.choice(["north", "south", "east"]), chance.choice(["day", "night"])])
    return tables.write(path, "sex,pay,site,shift", rows)


TABLE = [*tables.TABLE, "--bin", "pay=50"]


def test_a_table_is_swapped_by_default_and_its_other_tables_stay(tmp_path):
    data = staff(tmp_path / "staff.csv")
    release, _ = hide(tmp_path, data, "{sex=f} => {pay=(-inf..50]}\n", *TABLE, "--freeze", "sex")
    before, after = (pandas.read_csv(path) for path in (data, release))
    assert (after[after.sex == "f"].pay <= 50).mean() < 0.6
    for other in ("site", "shift"):
        moved = pandas.crosstab(after.pay <= 50, after[other]) - pandas.crosstab(before.pay <= 50, before[other])
        assert moved.abs().max().max() <= 2
    assert sorted(after.pay) == sorted(before.pay)


def test_two_columns_are_untied_within_a_third(tmp_path):
    data = staff(tmp_path / "staff.csv")
    release, _ = hide(tmp_path, data, "{Sex=*} => {pay=*}\n", *TABLE, "--erase", "--within", "site", ranks=3)
    before, after = (pandas.read_csv(path) for path in (data, release))
    assert abs((after.sex == "f").corr(after.pay <= 50)) * len(after) ** 0.5 < 2.01
    for column in ("sex", "pay"):
        assert sorted(zip(after.site, after[column], strict=True)) == sorted(
            zip(before.site, before[column], strict=True)
        )


def test_cells_are_replaced_where_no_swap_can_hide_a_secret(tmp_path):
    chance = random.Random(2)
    rows = [["yes" if chance.random() < 0.85 else "no", "a" if chance.random() < 0.85 else "b"] for _ in range(800)]
    data = tables.write(tmp_path / "answers.csv", "agrees,group", rows)
    _, done = hide(tmp_path, data, "{group=a} => {agrees=yes}\n", *tables.TABLE, "--edits", "swap", status=1)
    assert "no swaps can hide" in done.stderr
    _, done = hide(tmp_path, data, "{group=a} => {agrees=yes}\n", *tables.TABLE, "--report", tmp_path / "report.json")
    assert "totals moved" in done.stdout + done.stderr
    assert "totals moved" in json.dumps(json.loads((tmp_path / "report.json").read_text()))


@pytest.mark.parametrize("layout", ["basket", "onehot", "list"])
def test_items_are_swapped_in_other_layouts(tmp_path, layout):
    rows = baskets(500)
    names = sorted(totals(rows))
    data = tmp_path / "data.csv"
    if layout == "basket":
        tables.write(data, "", rows)
    elif layout == "onehot":
        tables.write(data, ",".join(names), [[int(name in row) for name in names] for row in rows])
    else:
        tables.write(data, "id,items", [[number, "|".join(row)] for number, row in enumerate(rows)])
    options = ["--id", "id", "--item", "items", "--split", "|"] if layout == "list" else ["--layout", layout]
    release, _ = hide(tmp_path, data, "{bread} => {butter}\n", *options, "--edits", "swap")
    run("convert", release, *options, "-o", tmp_path / "plain.dat")
    swapped = [line.split() for line in (tmp_path / "plain.dat").read_text().splitlines()]
    assert totals(swapped) == totals(rows)
    assert not any(tells(found, rule("bread", "butter")) for found in rules_in(swapped))


def test_baskets_of_only_the_two_items_give_the_tie_up_too(tmp_path):
    rows = [*baskets(1500), *[["milk", "tea"]] * 150, *[["tea"]] * 30, *[["milk"]] * 30]
    shop = Shop(tmp_path, rows, "{tea} => {milk}\n")
    shop.hide("--erase")
    assert shop.release().count(["milk", "tea"]) < 90
    assert abs(Baskets(shop.release()).association("tea", "milk")) <= 2


def test_two_new_products_need_removals_to_stay_erased_over_the_months(tmp_path):
    def without_tea(row):
        return [item for item in row if item not in ("tea", "milk")] or ["eggs"]

    first = [row if number % 8 == 0 else without_tea(row) for number, row in enumerate(baskets(3000))]
    shop = Shop(tmp_path, first, "{tea} => {milk}\n")
    shop.hide("--erase")
    (tmp_path / "release.dat").rename(tmp_path / "first.dat")
    shop = Shop(tmp_path, first + baskets(1000, 2), "{tea} => {milk}\n")
    assert "--edits remove" in shop.hide("--erase", "--sent", "first.dat", status=1).stderr
    shop.hide("--erase", "--sent", "first.dat", "--edits", "remove")
    assert abs(Baskets(shop.release()).association("tea", "milk")) <= 2
    assert abs(Baskets(shop.release()[3000:]).association("tea", "milk")) <= 2


def test_a_delivery_after_an_erased_one_must_say_whether_it_erases(tmp_path):
    Shop(tmp_path, baskets(900), "{tea} => {milk}\n").hide("--erase")
    (tmp_path / "release.dat").rename(tmp_path / "first.dat")
    shop = Shop(tmp_path, baskets(900) + baskets(400, 2), "{tea} => {milk}\n")
    assert "give --erase again" in shop.hide("--sent", "first.dat", status=2).stderr
    assert not (tmp_path / "release.dat").exists()
    shop.hide("--sent", "first.dat", "--stop-erasing")
    shop.hide("--sent", "first.dat", "--erase")


def test_erasing_by_removal_shares_the_loss_between_the_two_sides(tmp_path):
    shop = Shop(tmp_path, baskets(1500), "{tea} => {milk}\n")
    shop.hide("--erase", "--edits", "remove")
    before, after = totals(shop.rows), totals(shop.release())
    tea, milk = (before[item] - after[item] for item in ("tea", "milk"))
    assert 0.6 < tea / milk < 1.6
    assert after["milk"] > before["milk"] / 2
