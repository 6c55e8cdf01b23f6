"""A release has the data's values and dtypes, and neither shows an edit."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import ruleveil
import samples
from pandas.testing import assert_frame_equal
from samples import ORDERS, SHOP, SHOP_RULES, SURVEY, SURVEY_RULES

TEXTS = ['7" pan', "a,b", "two\nlines", " padded ", "", "é", "=1+1", "NA", "007", "cr\rlf\r\n"]
TIMES = pd.to_datetime(["2024-03-01 00:00:00.000000000", "2024-03-01 10:30:00.000000001", None])
CARRIED = {
    "texts": pd.Series([*TEXTS, None], dtype=object),
    "inferred texts": pd.Series([*TEXTS, None]),
    "string": pd.Series([*TEXTS, None], dtype="string"),
    "int8": pd.Series([-128, 127, 0], dtype="int8"),
    "uint64": pd.Series([2**64 - 1, 0, 5], dtype="uint64"),
    "Int32": pd.Series([1, None, -3], dtype="Int32"),
    "floats": pd.Series([0.1 + 0.2, 1e300, 3.0, np.nan, -np.inf, 1e-7]),
    "float32": pd.Series([0.1, 2.5, np.nan], dtype="float32"),
    "Float32": pd.Series([0.1, 2.5, None], dtype="Float32"),
    "bool": pd.Series([True, False, False]),
    "boolean": pd.Series([True, None, False], dtype="boolean"),
    "times": pd.Series(TIMES),
    "zoned": pd.Series(TIMES).dt.tz_localize("Europe/Paris"),
    "spans": pd.Series(pd.to_timedelta([1, 90, None], "min")),
    "months": pd.Series(pd.period_range("2024-01", periods=3, freq="M")),
    "dates": pd.Series([datetime.date(2024, 1, 2), None, datetime.date(1999, 1, 2)]),
    "decimals": pd.Series([Decimal("1.10"), Decimal("2"), None]),
    "mixed": pd.Series([1, "a", 2.5, None]),
    "dicts": pd.Series([{"a": 1}, {"b": [2]}, None]),
    "lists": pd.Series([["x"], [], None]),
    "category": pd.Series(["b", "a", None], dtype="category"),
    "bins": pd.cut(pd.Series([1, 5, 9]), 3),
    "sparse": pd.Series([0, 0, 4], dtype=pd.SparseDtype(int, 0)),
    "empty": pd.Series([np.nan]),
}


def check_carried(values):
    """The column is the order's own, so every line that is left must still have its value."""
    lines = samples.order_lines()[["order", "item"]]
    lines["extra"] = values.iloc[lines["order"] % len(values)].reset_index(drop=True)
    release = ruleveil.hide(lines, rules=SHOP_RULES, **ORDERS, **SHOP).release
    keys = pd.MultiIndex.from_frame(lines[["order", "item"]])
    is_left = keys.isin(pd.MultiIndex.from_frame(release[["order", "item"]]))
    assert not is_left.all()
    assert_frame_equal(release, lines[is_left].reset_index(drop=True), check_exact=True)


@pytest.mark.parametrize("kind", CARRIED)
def test_a_carried_column_comes_back_as_it_was(kind):
    check_carried(CARRIED[kind])


@pytest.mark.parametrize("kind", ["inferred texts", "Int32", "float32", "boolean", "zoned", "decimals", "lists"])
def test_and_so_does_a_column_of_arrow(kind):
    pyarrow = pytest.importorskip("pyarrow")
    check_carried(pyarrow.Table.from_pandas(CARRIED[kind].to_frame("x")).to_pandas(types_mapper=pd.ArrowDtype)["x"])


@pytest.mark.parametrize("ordered", [False, True])
def test_categories_are_those_of_the_release(ordered):
    lines = samples.order_lines()
    categories = [*lines["item"].unique(), "withdrawn"]
    lines["item"] = pd.Categorical(lines["item"], categories, ordered)
    release = ruleveil.hide(lines, rules=SHOP_RULES, where="item!=mustard", **ORDERS, **SHOP).release
    left = [item for item in categories if item not in ("mustard", "withdrawn")]
    assert len(left) == len(categories) - 2
    assert list(release["item"].cat.categories) == (left if ordered else sorted(left))
    assert release["item"].cat.ordered == ordered


def test_a_dictionary_of_arrow_holds_only_the_release():
    pyarrow = pytest.importorskip("pyarrow")
    lines = samples.order_lines()
    lines["item"] = pd.arrays.ArrowExtensionArray(pyarrow.array(lines["item"].tolist()).dictionary_encode())
    release = ruleveil.hide(lines, rules=SHOP_RULES, where="item!=mustard", **ORDERS, **SHOP).release
    assert release["item"].dtype == lines["item"].dtype
    assert set(pyarrow.array(release["item"]).dictionary.to_pylist()) == set(lines["item"]) - {"mustard"}


def test_totals_and_numbers_of_lines_are_brought_up_to_date():
    lines = samples.order_lines()
    lines["total"] = (lines["quantity"] * lines["price"]).groupby(lines["order"]).transform("sum")
    lines["line"] = (lines.groupby("order").cumcount() + 1).astype("int8")
    lines.attrs["lines"] = len(lines)
    release = ruleveil.hide(lines, rules=SHOP_RULES, **ORDERS, **SHOP).release
    assert (release.dtypes == lines.dtypes).all() and release.attrs == {}
    assert (
        release["total"] == (release["quantity"] * release["price"]).groupby(release["order"]).transform("sum")
    ).all()
    assert (release["line"] == release.groupby("order").cumcount() + 1).all()


def test_a_column_that_would_show_the_edits_is_refused():
    lines = samples.order_lines()
    lines["running"] = lines.groupby("order")["quantity"].cumsum()
    with pytest.raises(ruleveil.InputError, match="`ignore` running"):
        ruleveil.hide(lines, rules=SHOP_RULES, **ORDERS, **SHOP)


def test_a_removed_cell_is_missing_like_any_other():
    people = samples.survey()
    people["plans"] = (people["plans"] == "leave").astype("int8")
    people["overtime"] = pd.Series([None, np.nan, *people["overtime"][2:]], dtype=object)
    job = dict(rules=[SURVEY_RULES[0].replace("leave", "1")], **SURVEY)
    release = ruleveil.hide(people, edits="remove", freeze=["department", "overtime"], **job).release
    assert release["plans"].dtype == "Int8" and release["plans"].isna().any()
    release = ruleveil.hide(people, edits="remove", freeze=["department", "plans"], **job).release
    gaps = release["overtime"][release["overtime"].isna()]
    assert len(gaps) > 2 and set(map(type, gaps)) == {type(None)}


def test_a_release_cannot_pass_by_turning_integers_into_floats():
    people = samples.survey()
    people["plans"] = (people["plans"] == "leave").astype(int)
    rules = [SURVEY_RULES[0].replace("leave", "1")]
    assert not ruleveil.verify(people, people.astype({"plans": float}), rules=rules, **SURVEY).sound


def test_a_level_of_the_index_that_an_option_names_is_a_column():
    lines = samples.order_lines()
    job = dict(rules=SHOP_RULES, **ORDERS, **SHOP)
    assert_frame_equal(ruleveil.hide(lines.set_index("order"), **job).release, ruleveil.hide(lines, **job).release)


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("times", {"2024-03-01", "2024-03-01 10:30:00.000000001"}),
        ("zoned", {"2024-03-01 00:00:00+01:00", "2024-03-01 10:30:00.000000001+01:00"}),
        ("spans", {"0 days 00:01:00", "0 days 01:30:00"}),
        ("months", {"2024-01", "2024-02", "2024-03"}),
        ("float32", {"0.1", "2.5"}),
        ("Float32", {"0.1", "2.5"}),
    ],
)
def test_an_item_is_named_by_the_text_of_its_value(kind, texts):
    frame = CARRIED[kind].to_frame("x")
    itemsets = ruleveil.mine(frame, layout="table", min_count=1, itemsets="frequent")
    assert set().union(*itemsets["itemsets"]) == {f"x={text}" for text in texts}
