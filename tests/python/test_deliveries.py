"""Delivering again, with the earlier releases in memory."""

import pandas as pd
import pytest
import ruleveil
import samples
from pandas.testing import assert_frame_equal
from samples import ORDERS, SHOP, SHOP_RULES, THRESHOLDS


def test_order_lines_that_were_sent_are_repeated():
    lines, job = samples.order_lines(), dict(rules=SHOP_RULES, **ORDERS, **SHOP)
    first = ruleveil.hide(lines[lines["order"] < 2000], **job).release
    second = ruleveil.hide(lines, sent=first, **job).release
    assert_frame_equal(second[: len(first)], first)
    increment = ruleveil.hide(lines, sent=[first], only_new=True, **job).release
    assert_frame_equal(pd.concat([first, increment], ignore_index=True), second)
    assert not samples.holds(increment.groupby("order")["item"].agg(set).tolist(), "diapers", "beer")

    lines.to_csv("data.csv", index=False)
    first.to_csv("first.csv", index=False)
    expected = samples.by_program("data.csv", SHOP_RULES, sent="first.csv", **ORDERS, **SHOP)
    assert_frame_equal(second, pd.read_csv(expected).astype(lines.dtypes))
    assert_frame_equal(ruleveil.hide(lines, sent="first.csv", **job).release, second)


@pytest.mark.parametrize("data", [samples.baskets, samples.onehot])
def test_baskets_that_were_sent_are_repeated(data):
    job = dict(rules=SHOP_RULES, **THRESHOLDS)
    first = ruleveil.hide(data()[:1000], effort=0.05, **job).release
    second = ruleveil.hide(data(), sent=[first], effort=0.05, **job).release
    assert_frame_equal(pd.DataFrame(second[:1000]), pd.DataFrame(first))
    assert ruleveil.verify(data(), [first, second], **job).sound
    unrelated = ruleveil.hide(data(), seed=2, method="dsr", **job).release
    assert not ruleveil.verify(data(), [second, unrelated], **job).sound
