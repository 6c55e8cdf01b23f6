"""Results, errors, the other commands, and the examples of the manual."""

import doctest
import json
import re
import runpy
import sys
from pathlib import Path

import pandas as pd
import pytest
import ruleveil
import samples
from pandas.testing import assert_frame_equal
from program import ROOT, run
from samples import ORDERS, SHOP, SHOP_RULES, THRESHOLDS


def test_a_result(scratch, capsys):
    baskets = samples.baskets()
    result = ruleveil.hide(baskets, rules=SHOP_RULES, method="dsr", **THRESHOLDS)
    before, after = (
        set(zip(rules["antecedents"], rules["consequents"], strict=True))
        for rules in (ruleveil.mine(rows, quiet=True, **THRESHOLDS) for rows in (baskets, result.release))
    )
    lost, ghost = (
        set(zip(rules["antecedents"], rules["consequents"], strict=True)) for rules in (result.lost, result.ghost)
    )
    assert lost and lost < before - after and len(lost) == result.figures["lost"] and ghost == after - before
    assert result and result.verdict in " ".join(repr(result).split())
    assert capsys.readouterr() == ("", "".join(note + "\n" for note in result.notes))
    assert "2,000 transactions" in result.notes[0]

    result.save_report("report.json")
    result.save_report("report.html")
    assert json.loads(Path("report.json").read_text())["lost"] == len(lost)
    assert Path("report.html").stat().st_mode & 0o777 == 0o600
    assert str(scratch) not in Path("report.html").read_text() + repr(result) + str(result.notes)
    assert re.fullmatch(r'<iframe [^<>]* srcdoc="[^"<>]*diapers[^"<>]*"></iframe>', result._repr_html_())


def test_a_failed_check_is_a_result():
    baskets = samples.baskets()
    for judge in (ruleveil.verify, ruleveil.audit):
        result = judge(baskets, baskets, rules=SHOP_RULES, **THRESHOLDS)
        assert result.sound is False and not result


def test_a_failed_hide_gives_nothing():
    with pytest.raises(ruleveil.HidingError):
        ruleveil.hide(samples.baskets(), rules=SHOP_RULES, freeze=["diapers", "beer"], output="release.csv", **SHOP)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (samples.baskets(), {"rules": ["{flour} => {sugar}", "{diaper} => {beer}"]}, "rules, line 2: .*diapers"),
        (samples.baskets() + [["Beer"]], {}, "`fold_case`"),
        (samples.baskets(), {"rules": None}, "needs `rules`"),
        (samples.baskets(), {"rules": []}, "rules holds no rule"),
        (samples.baskets(), {"min_support": 5}, "`min_support` 5 is neither"),
        (samples.baskets(), {"literal": "no"}, "`literal` takes True or False"),
        (samples.baskets(), {"method": ["dsr"]}, "`method` takes one value"),
        (samples.survey(), {}, "`layout`"),
        (samples.order_lines(), {**ORDERS, "id": "invoice"}, '`id` names the column "invoice", but data has "order"'),
        (pd.DataFrame({"a": [1, 0, -1], "b": [1, 1, 0]}), {"layout": "onehot"}, 'data, row 2: "-1" in the column "a"'),
        (pd.DataFrame({"cart": [["a"], "b"]}), {}, "both lists and other values"),
        (pd.DataFrame({"a": pd.Series(["\udc80"], dtype=object)}), {"layout": "table"}, "not valid Unicode"),
        (samples.order_lines().iloc[:0], ORDERS, "data holds no transactions"),
        ([], {}, "data holds no transactions"),
        ([["a"], "b"], {}, "row 1 is a str"),
        ([["a", ["b"]]], {}, "plain list of items"),
        ({"a": 1}, {}, "not a dict"),
        (ROOT / "inputs/shop.csv", {"layout": "basket"}, "output='release.csv'"),
    ],
)
def test_a_mistake_is_named(data, options, words):
    with pytest.raises(ruleveil.InputError, match=words):
        ruleveil.hide(data, **{"rules": SHOP_RULES, **SHOP, **options})


def test_an_unknown_keyword():
    with pytest.raises(TypeError, match="did you mean min_support"):
        ruleveil.mine(samples.baskets(), min_suport=0.1)


def test_a_job_file_serves_a_frame():
    Path("secrets.txt").write_text("\n".join(SHOP_RULES))
    options = {**ORDERS, **SHOP, "rules": "secrets.txt", "separator": ";", "encoding": "latin1", "data": "absent.csv"}
    Path("job.toml").write_text("".join(f"{name.replace('_', '-')} = {value!r}\n" for name, value in options.items()))
    lines = samples.order_lines().assign(town="Besançon")
    expected = ruleveil.hide(lines, rules=SHOP_RULES, **ORDERS, **SHOP).release
    assert_frame_equal(ruleveil.hide(lines, config="job.toml").release, expected)


def test_select_and_compare():
    baskets = samples.baskets()
    secrets = ruleveil.select(baskets, count=2, **THRESHOLDS)
    trials = ruleveil.compare(baskets, rules=secrets, methods=["cuckoo", "dsr"], seeds=2, **SHOP).trials
    assert len(secrets) == 2 and len(trials) == 4 and trials["sound"].all()
    chosen = trials[(trials["method"] == "cuckoo") & (trials["seed"] == SHOP["seed"])]
    assert chosen["edits"].item() == ruleveil.hide(baskets, rules=secrets, **SHOP).figures["edits"]


def test_anonymize():
    people = samples.survey()
    result = ruleveil.anonymize(people, quasi=["age", "department"], k=20, drop="employee")
    assert result.release.groupby(["age", "department"]).size().min() == result.figures["smallest_class"] >= 20
    assert sorted(result.release["plans"]) == sorted(people["plans"])
    with pytest.raises(ruleveil.InputError, match="employee"):
        ruleveil.anonymize(people, quasi="age")


def test_randomize_keeps_the_form():
    people = samples.survey().drop(columns=["employee", "age"]).astype("category")
    assert_frame_equal(ruleveil.randomize(people, layout="table", keep=1).release, people)
    assert ruleveil.randomize([[1, 2], [], [2]], keep=1).release == [[1, 2], [], [2]]
    onehot = samples.onehot()
    assert 0.08 < (ruleveil.randomize(onehot, keep=0.9).release != onehot).to_numpy().mean() < 0.12
    flags = pd.DataFrame({"tea": ["y", None] * 3, "jam": ["y"] * 6})
    assert ruleveil.randomize(flags, layout="table", keep=1).release == [["jam=y", "tea=y"], ["jam=y"]] * 3


def test_perturb_gives_the_copies_of_the_program():
    job = dict(numeric="age", drop="employee", key="owner.key")
    copies = ruleveil.perturb(samples.survey(), levels=[0.25, 1], bounds={"age": (25, None)}, **job).copies
    run(
        "perturb",
        ROOT / "inputs/survey.csv",
        "--layout",
        "table",
        "--levels",
        "1",
        "-o",
        "1.csv",
        *samples.arguments(job),
    )
    assert_frame_equal(copies[1], pd.read_csv("1.csv"))
    assert copies[0.25]["age"].min() >= 25 and not copies[0.25].equals(copies[1])
    assert_frame_equal(ruleveil.perturb(samples.survey(), levels=1, **job).release, copies[1])


@pytest.mark.parametrize("module", [ruleveil, ruleveil.commands, ruleveil.results])
def test_the_examples_in_docstrings(module):
    failed, tried = doctest.testmod(module, extraglobs={"ruleveil": ruleveil, "pd": pd})
    assert failed == 0 and tried > 0


def test_the_example_script(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["example", str(ROOT / "inputs/order-lines.csv")])
    runpy.run_path(str(ROOT / "examples/python/order_lines.py"))
    assert capsys.readouterr().out.endswith("Sound: True\n")
    orders = pd.read_csv("release.csv").groupby("Invoice")["Description"].agg(set).tolist()
    assert len(orders) > 50 and not samples.holds(orders, "Kettle", "Descaler", 0.1)


def test_the_version_is_the_programs():
    assert run("--version").stdout.split() == ["ruleveil", ruleveil.__version__]
    assert f'version = "{ruleveil.__version__}"' in (ROOT / "pyproject.toml").read_text()


def test_the_example_of_the_manual():
    Path("inputs").symlink_to(ROOT / "inputs")
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    exec(example, {})
    orders = pd.read_csv("release.csv").groupby("Invoice")["Description"].agg(set).tolist()
    assert len(orders) > 50 and not samples.holds(orders, "Kettle", "Descaler", 0.1)
