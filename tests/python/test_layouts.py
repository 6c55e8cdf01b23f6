"""In each form, the release is the program's for the same rows and seed."""

import csv
import json

import numpy as np
import pandas as pd
import pytest
import ruleveil
import samples
from pandas.testing import assert_frame_equal
from program import ROOT
from samples import ORDERS, SHOP, SHOP_RULES, SURVEY, SURVEY_RULES, THRESHOLDS, by_program
from scipy import sparse

EDITS = pytest.mark.parametrize("edits", ["remove", "both"])


def hidden(data, rules=SHOP_RULES, **options):
    """The release, once it has been verified."""
    release = ruleveil.hide(data, rules=rules, **options).release
    judging = {name: value for name, value in options.items() if name not in ("effort", "edits", "method")}
    assert ruleveil.verify(data, release, rules=rules, **judging).sound
    return release


def expected_baskets(**options):
    path = by_program(ROOT / "inputs/shop.csv", SHOP_RULES, layout="basket", **SHOP, **options)
    rows = list(csv.reader(path.read_text().splitlines()))
    assert samples.holds(samples.baskets(), "diapers", "beer") and not samples.holds(rows, "diapers", "beer")
    return rows


def expected_frame(frame, rules=SHOP_RULES, dates=False, **options):
    frame.to_csv("data.csv", index=False)
    return pd.read_csv(by_program("data.csv", rules, **options), parse_dates=dates)


@EDITS
def test_a_list_of_lists(edits):
    assert hidden(samples.baskets(), **SHOP, edits=edits) == expected_baskets(edits=edits)


@pytest.mark.parametrize("container", [tuple, set, frozenset, np.array])
def test_a_series_of_other_containers(container):
    data = pd.Series([container(row) for row in samples.baskets()], name="cart")
    release = hidden(data, **SHOP)
    assert release.name == "cart" and set(map(type, release)) == {type(data[0])}
    assert list(map(set, release)) == list(map(set, expected_baskets()))


@EDITS
def test_order_lines(edits):
    lines = samples.order_lines()
    lines.index = lines.index * 2
    before = lines.copy(deep=True)
    release = hidden(lines, **ORDERS, **SHOP, edits=edits)
    expected = expected_frame(lines, dates=["day"], **ORDERS, **SHOP, edits=edits)
    assert_frame_equal(release, expected.astype(lines.dtypes), check_index_type=True)
    assert_frame_equal(lines, before)


def test_a_table():
    release = hidden(samples.survey(), SURVEY_RULES, **SURVEY)
    assert_frame_equal(release, expected_frame(samples.survey(), SURVEY_RULES, **SURVEY))
    assert "employee" not in release


@pytest.mark.parametrize("dtype", [bool, "uint8", "boolean", pd.SparseDtype(bool, False), pd.SparseDtype(int, 0)])
def test_a_onehot_frame(dtype):
    frame = samples.onehot()
    release = hidden(frame.astype(int).astype(dtype), layout="onehot", **SHOP, edits="both")
    expected = expected_frame(frame, layout="onehot", **SHOP, edits="both")
    assert_frame_equal(release, expected.astype(int).astype(dtype))
    if isinstance(dtype, pd.SparseDtype):
        assert all(column.sparse.sp_values.all() for _, column in release.items())


def test_a_onehot_frame_with_ids_and_a_total():
    frame = samples.onehot()
    frame = frame.assign(Total=frame.sum(axis=1), visit=[f"v{row}" for row in frame.index])
    release = hidden(frame, layout="onehot", id="visit", **SHOP)
    assert_frame_equal(release, expected_frame(frame, layout="onehot", id="visit", **SHOP))
    assert "Total" not in release


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array, sparse.coo_matrix])
@pytest.mark.parametrize("largest", [1, 3])
def test_a_sparse_matrix(kind, largest):
    frame = samples.onehot()
    frame = frame * np.random.default_rng(1).integers(1, largest + 1, frame.shape)
    release = hidden(kind(frame.to_numpy()), columns=frame.columns, **SHOP)
    assert type(release) is kind and release.dtype == frame.dtypes.iloc[0] and release.data.all()
    assert (release.toarray() == expected_frame(frame, layout="onehot", **SHOP).to_numpy()).all()


@EDITS
def test_baskets_in_padded_columns(edits):
    frame = pd.DataFrame(samples.baskets())
    release = hidden(frame, layout="basket", **SHOP, edits=edits)
    assert list(release.columns) == list(frame.columns)
    assert [[item for item in row if pd.notna(item)] for row in release.to_numpy()] == expected_baskets(edits=edits)


def test_padded_lists_lose_their_padding_in_every_row():
    padded = [row + [None, np.nan, "nan", ""] for row in samples.baskets()]
    assert hidden(padded, **SHOP) == expected_baskets()


@EDITS
def test_a_column_of_lists(edits):
    rows = [*samples.baskets(), [], []]
    frame = pd.DataFrame({"visit": range(len(rows)), "cart": rows, "size": list(map(len, rows))})
    frame.to_json("data.jsonl", orient="records", lines=True)
    expected = by_program("data.jsonl", SHOP_RULES, "expected.jsonl", item="cart", **SHOP, edits=edits)
    release = hidden(frame, **SHOP, edits=edits)
    assert_frame_equal(release, pd.DataFrame(map(json.loads, expected.read_text().splitlines())))
    assert (release["size"] == release["cart"].map(len)).all() and frame["cart"].tolist() == rows


@pytest.mark.parametrize("cell", [list, "|".join])
def test_order_lines_with_lists(cell):
    frame = pd.DataFrame({"order": range(2000), "item": list(map(cell, samples.baskets()))})
    release = hidden(frame, **ORDERS, **SHOP, **({} if cell is list else {"split": "|"}))
    text = frame.assign(item=list(map("|".join, samples.baskets())))
    expected = expected_frame(text, **ORDERS, **SHOP, split="|")["item"]
    assert release["item"].tolist() == [cell(row.split("|")) for row in expected]


def test_a_method_that_makes_up_rows():
    expected = expected_baskets_of_extend()
    assert hidden(samples.baskets(), **THRESHOLDS, method="extend") == expected
    release = hidden(samples.onehot(), **THRESHOLDS, method="extend")
    assert [list(release.columns[row]) for row in release.to_numpy()] == expected


def expected_baskets_of_extend():
    path = by_program(ROOT / "inputs/shop.csv", SHOP_RULES, layout="basket", method="extend", **THRESHOLDS)
    return list(csv.reader(path.read_text().splitlines()))


def test_several_frames_are_one_database():
    lines = samples.order_lines()
    assert_frame_equal(
        ruleveil.hide([lines[:3000], lines[3000:]], rules=SHOP_RULES, **ORDERS, **SHOP).release,
        hidden(lines, **ORDERS, **SHOP),
    )


@pytest.mark.parametrize("option", [{"erase": True}, {"edits": "swap"}])
def test_swaps_keep_the_totals(option):
    lines, job = samples.order_lines(), dict(**ORDERS, **SHOP, **option)
    release = hidden(lines, **job)
    assert_frame_equal(release, expected_frame(lines, dates=["day"], **job).astype(lines.dtypes))
    assert release["item"].value_counts().to_dict() == lines["item"].value_counts().to_dict()


def test_parts_that_are_joined():
    people = samples.survey()
    parts = [people[["employee", "age", "department"]], people[["employee", "overtime", "plans"]][::-1]]
    job = {name: value for name, value in SURVEY.items() if name != "ignore"} | {"id": "employee", "join": True}
    releases = ruleveil.hide(parts, rules=SURVEY_RULES, **job).release
    for name, part in zip("ab", parts, strict=True):
        part.to_csv(f"{name}.csv", index=False)
    paths = ruleveil.hide(["a.csv", "b.csv"], rules=SURVEY_RULES, output="out-{name}.csv", **job).release
    for release, path in zip(releases, paths, strict=True):
        assert_frame_equal(release, pd.read_csv(path))
    assert ruleveil.verify(parts, releases, rules=SURVEY_RULES, **job).sound
    assert not ruleveil.verify(parts, parts, rules=SURVEY_RULES, **job).sound
    assert ruleveil.verify(people, pd.merge(*releases), rules=SURVEY_RULES, **SURVEY).sound
