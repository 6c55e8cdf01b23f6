"""Rules as DataFrames, and the forms in which secrets are given."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import ruleveil
import samples
from pandas.testing import assert_frame_equal
from program import SHARED, needs_reference_data
from samples import ORDERS, SHOP, THRESHOLDS
from scipy import sparse

SIDES = ["antecedents", "consequents"]


def by_sides(rules):
    return rules.set_index(
        pd.Index([str([sorted(side) for side in rule]) for rule in rules[SIDES].to_numpy()])
    ).sort_index()


def test_the_figures_of_a_rule():
    baskets = [["tea", "jam"]] * 3 + [["tea"]] + [["jam"]] * 2 + [[]] * 4
    rule = ruleveil.mine(baskets, min_support=0.3, min_confidence=0.7).iloc[0].to_dict()
    assert (rule.pop("antecedents"), rule.pop("consequents")) == ({"tea"}, {"jam"})
    assert list(rule.values()) == pytest.approx([0.4, 0.5, 0.3, 0.75, 1.5, 1, 0.1, 2, 5 / 9, 0.5, 0.5, 0.675, 3])


def test_every_form_gives_the_same_rules():
    expected = ruleveil.mine(samples.baskets(), **THRESHOLDS)
    onehot = samples.onehot()
    assert len(expected) > 10
    for data, options in [
        (onehot, {}),
        (pd.DataFrame(np.ascontiguousarray(onehot), columns=onehot.columns), {}),
        (onehot.astype(pd.SparseDtype(bool, False)), {}),
        (sparse.csr_matrix(onehot * 3), {"columns": onehot.columns}),
        (samples.order_lines(), ORDERS),
        (pd.DataFrame({"cart": samples.baskets()}), {}),
        (samples.ROOT / "inputs/shop.csv", {"layout": "basket"}),
    ]:
        assert_frame_equal(ruleveil.mine(data, **THRESHOLDS, **options), expected)


def test_items_keep_their_values():
    rules = ruleveil.mine([[1, "tea "], [1, "tea "], [2]], min_support=0.5, min_confidence=1)
    assert set(rules["antecedents"]) == {frozenset([1]), frozenset(["tea "])}
    assert (rules["conviction"] == np.inf).all()


def test_a_float_is_its_decimal():
    baskets = [["tea", "jam"]] * 7 + [["bun"]] * 93
    assert 0.07 * 100 > 7
    assert len(ruleveil.mine(baskets, min_support=0.07, min_confidence=1)) == 2
    assert len(ruleveil.mine(baskets, min_support=1 / 9835, min_confidence=np.float32(0.1))) == 2


def test_no_rules_and_itemsets_have_their_columns():
    some, none = (ruleveil.mine(samples.baskets(), min_support=share, min_confidence=0.6) for share in (0.02, 0.9))
    assert_frame_equal(none, some.iloc[:0], check_index_type=False)
    itemsets = ruleveil.mine([["a", "b"], ["a"]], min_count=2, itemsets="frequent")
    assert itemsets.to_dict("records") == [{"support": 1, "itemsets": {"a"}, "count": 2}]


def test_keywords_take_lists_and_mappings():
    baskets = [["nuts, salted", "beer"], ["nuts, salted", "beer"], ["tea", "jam"], ["tea", "jam"]]
    assert len(ruleveil.mine(baskets, min_count=2, min_confidence=1, with_=["nuts, salted"])) == 2
    itemsets = ruleveil.mine(
        pd.DataFrame({"age": [20, 50]}), layout="table", bin={"age": [30]}, min_count=1, itemsets="frequent"
    )
    assert set().union(*itemsets["itemsets"]) == {"age=(-inf..30]", "age=(30..inf)"}
    labelled = ruleveil.mine(
        baskets, min_count=2, min_confidence=1, with_="tea", labels={"tea": "Assam", "jam": "Plum"}
    )
    assert set().union(*labelled["antecedent_label"]) == {"Assam", "Plum"}


def test_every_form_of_a_secret_gives_the_same_release():
    baskets = samples.baskets()
    rules = ruleveil.mine(baskets, **THRESHOLDS)
    rows = rules[(rules["antecedents"] == {"diapers"}) & (rules["consequents"] == {"beer"})]
    Path("secrets.txt").write_text("{diapers} => {beer}\n")
    expected = ruleveil.hide(baskets, rules="secrets.txt", **SHOP).release
    assert not samples.holds(expected, "diapers", "beer")
    for secrets in [
        "diapers -> beer",
        [({"diapers"}, ["beer"])],
        Path("secrets.txt"),
        rows,
        rows.iloc[0],
        rows.itertuples(),
    ]:
        assert ruleveil.hide(baskets, rules=secrets, **SHOP).release == expected


@pytest.mark.parametrize("rules", [({"diapers"}, {"beer"}), (["a", "b"], ["c", "d"]), pd.DataFrame({"a": [1]}), 3])
def test_what_is_no_list_of_rules_is_refused(rules):
    with pytest.raises(ruleveil.InputError, match="give a list of rules"):
        ruleveil.hide(samples.baskets(), rules=rules, **SHOP)


def test_positions_of_columns_are_not_taken_for_items():
    baskets = [[1, 2]] * 40 + [[1, 0], [2, 0]] * 20 + [[0]] * 20
    job = dict(min_support=0.2, min_confidence=0.3)
    rules = ruleveil.mine(baskets, **job)
    rule = rules[(rules["antecedents"] == {1}) & (rules["consequents"] == {2})]
    assert ruleveil.hide(baskets, rules=rule, **job).sound
    with pytest.raises(ruleveil.InputError, match="use_colnames"):
        ruleveil.hide(baskets, rules=rule.assign(antecedents=[frozenset({0})]), **job)


def groceries():
    return pd.read_csv(SHARED / "data/groceries.csv.gz", sep="\t", header=None)[0].str.get_dummies(",").astype(bool)


@pytest.mark.parametrize("data", [samples.onehot, pytest.param(groceries, marks=needs_reference_data)])
def test_the_rules_are_those_of_mlxtend(data):
    patterns = pytest.importorskip("mlxtend.frequent_patterns")
    frame = data()
    # No rule lies on the edge of these.
    support, confidence = 0.00501, 0.30001
    theirs = patterns.association_rules(patterns.fpgrowth(frame, support, use_colnames=True), min_threshold=confidence)
    ours = ruleveil.mine(frame, min_support=support, min_confidence=confidence)
    assert len(ours) > 100
    assert_frame_equal(by_sides(ours).drop(columns="count"), by_sides(theirs))
    assert ruleveil.hide(
        frame, rules=theirs.nlargest(1, "lift"), min_support=support, min_confidence=confidence, effort=0.1
    ).sound
