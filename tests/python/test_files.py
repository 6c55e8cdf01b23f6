"""Paths as data and as outputs."""

import sys
from pathlib import Path

import pandas as pd
import pytest
import ruleveil
import samples
from pandas.testing import assert_frame_equal
from program import ROOT, run
from samples import ORDERS, SHOP, SHOP_RULES, THRESHOLDS

FORMATS = {"parquet": ("pyarrow", "parquet"), "feather": ("pyarrow", "feather"), "xlsx": ("openpyxl", "excel")}
JOB = dict(rules=SHOP_RULES, **ORDERS, **SHOP)
CHECK = dict(rules=SHOP_RULES, **ORDERS, **THRESHOLDS)


def test_a_text_file_gives_the_programs_file():
    data = ROOT / "inputs/shop.csv"
    release = ruleveil.hide(data, rules=SHOP_RULES, layout="basket", output="release.csv", **SHOP).release
    assert release.read_bytes() == samples.by_program(data, SHOP_RULES, layout="basket", **SHOP).read_bytes()


@pytest.mark.parametrize(("data", "options"), [(samples.order_lines, ORDERS), (samples.onehot, {"layout": "onehot"})])
def test_frames_and_text_files_go_together(data, options):
    job = dict(rules=SHOP_RULES, **options, **THRESHOLDS)
    release = ruleveil.hide(data(), output="release.csv", effort=0.05, **job).release
    assert_frame_equal(pd.read_csv("release.csv").astype(release.dtypes), release)
    data().to_csv("data.csv", sep=";", index=False)
    assert ruleveil.verify(data(), "release.csv", **job).sound and ruleveil.verify("data.csv", release, **job).sound
    assert not ruleveil.verify("data.csv", data(), **job).sound


@pytest.mark.parametrize("extension", FORMATS)
def test_a_format_of_pandas(extension):
    package, name = FORMATS[extension]
    pytest.importorskip(package)
    lines = samples.order_lines()[:3000]
    data, output = f"data.{extension}", f"release.{extension}"
    getattr(lines, f"to_{name}")(data, **({} if name == "feather" else {"index": False}))
    ruleveil.hide(data, output=output, **JOB)
    assert_frame_equal(getattr(pd, f"read_{name}")(output), ruleveil.hide(lines, **JOB).release)
    assert ruleveil.verify(data, output, **CHECK).sound

    assert "Python package" in run("mine", data, *samples.arguments(THRESHOLDS), status=2).stderr

    before = Path(data).read_bytes()
    with pytest.raises(ruleveil.InputError, match="would destroy the input"):
        ruleveil.hide(data, output=f"./{data}", **JOB)
    assert Path(data).read_bytes() == before
    Path(data).write_bytes(before[:100])
    with pytest.raises(ruleveil.InputError, match=f"cannot read .*{data}"):
        ruleveil.hide(data, **JOB)


def test_text_in_a_sheet_stays_text():
    openpyxl = pytest.importorskip("openpyxl")
    people = pd.DataFrame({"age": range(40), "note": ["=1+1", "007", "#REF!", "+2"] * 10})
    ruleveil.anonymize(people, quasi="age", output="release.xlsx")
    assert {cell.data_type for cell in openpyxl.load_workbook("release.xlsx").active["B"]} == {"s"}
    itemsets = ruleveil.mine("release.xlsx", layout="table", ignore="age", min_count=10, itemsets="frequent")
    assert set().union(*itemsets["itemsets"]) == set("note=" + people["note"])


def test_lists_and_rules_in_parquet():
    pytest.importorskip("pyarrow")
    release = ruleveil.hide(samples.baskets(), rules=SHOP_RULES, output="release.parquet", **SHOP).release
    assert list(map(list, pd.read_parquet("release.parquet")["items"])) == release
    rules = ruleveil.mine("release.parquet", output=["rules.parquet", "rules.csv"], **THRESHOLDS)
    assert_frame_equal(rules, ruleveil.mine(release, **THRESHOLDS))
    assert len(pd.read_parquet("rules.parquet")) == len(pd.read_csv("rules.csv")) == len(rules)
    assert Path("rules.parquet").stat().st_mode & 0o777 == 0o600


def test_a_missing_extra_is_named_before_the_work(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    monkeypatch.setitem(sys.modules, "openpyxl.workbook", None)
    with pytest.raises(ruleveil.InputError, match="without the package openpyxl"):
        ruleveil.hide(samples.order_lines(), output="release.xlsx", **JOB)
    assert capsys.readouterr().err == ""
