"""How `compare` ranks the methods, over seeds and in sweeps."""

import csv
import statistics

import pytest
from program import run
from shop import QUICK, Shop
from test_readme import follow


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)


def test_methods_are_ranked_among_their_kind_and_false_items_show(shop):
    log = shop.run("compare", "--methods", "dsr,cuckoo,isl-dsr,exact-rows", *QUICK, "--report", "report.json").stdout
    ranking = {row["method"]: row for row in shop.report()["ranking"]}
    assert {method: row["kind"] for method, row in ranking.items()} == {
        **dict.fromkeys(["dsr", "cuckoo", "exact-rows"], "removes"),
        "isl-dsr": "adds",
    }
    assert ranking["isl-dsr"]["place"] == ranking["cuckoo"]["place"] == 1
    assert f"isl-dsr ({ranking['isl-dsr']['untrue']['mean']:.0f} false items)" in log
    assert all(row["totals_moved"]["mean"] > 0 for row in ranking.values())
    assert "proved optimal in rows changed" in log


def test_a_tie_names_every_winner(tmp_path):
    shop = Shop(tmp_path, [["a", "b"]] * 20 + [["c"]] * 80, "a ==> b\n")
    assert (
        "tie for the fewest"
        in shop.run("compare", "--methods", "dsr,fhsar", "--literal", "--report", "report.json").stdout
    )
    assert [row["place"] for row in shop.report()["ranking"]] == [1, 1]
    assert all(method in shop.report()["leaders"][0] for method in ("dsr", "fhsar"))


def test_seeds_give_a_mean_and_a_spread(shop):
    log = shop.run("compare", "--methods", "dsr", "--seeds", 4, "--report", "report.json").stdout
    edits = [trial["edits"] for trial in shop.report()["trials"]]
    mean, deviation = statistics.mean(edits), statistics.stdev(edits)
    assert deviation > 0
    spread = {"mean": mean, "deviation": deviation, "least": min(edits), "greatest": max(edits)}
    assert shop.report()["ranking"][0]["edits"] == pytest.approx(spread)
    assert f"{mean:.1f} ± {deviation:.1f}" in log


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("support", ["0.05", "0.15"]),
        ("confidence", ["0.5", "0.7"]),
        ("margin", ["0.0", "0.3"]),
        ("secrets", ["1", "2"]),
    ],
)
def test_each_step_of_a_sweep_is_the_run_with_that_value(shop, name, values):
    fixed = {"support": "10%", "confidence": "60%"}

    def thresholds(given):
        return [
            f"--{'' if key == 'margin' else 'min-'}{key}={value}" for key, value in given.items() if key != "secrets"
        ]

    others = thresholds({key: value for key, value in fixed.items() if key != name})
    sweep = ["--sweep", f"{name}={','.join(values)}", "--report", "all.csv"]
    shop.run("compare", "--methods", "dsr", *sweep, thresholds=others, ranks=2)
    rows = list(csv.DictReader((shop.folder / "all.csv").read_text().splitlines()))
    assert [(row["sweep"], row["sweep_value"]) for row in rows] == [(name, value) for value in values]
    assert rows[0]["edits"] != rows[1]["edits"]
    secrets = (shop.folder / "secrets.txt").read_text().splitlines(keepends=True)
    for row, value in zip(rows, values, strict=True):
        (shop.folder / "secrets.txt").write_text("".join(secrets[: int(value) if name == "secrets" else None]))
        shop.hide("--method", "dsr", "--report", "report.json", thresholds=thresholds({**fixed, name: value}))
        assert all(int(row[figure]) == shop.report()[figure] for figure in ("lost", "ghost", "edits"))


def test_a_sweep_goes_on_where_nothing_needs_hiding(shop):
    done = shop.run("compare", "--methods", "dsr", "--sweep", "support=99%, 10%", "--report", "report.json")
    assert "nothing needs hiding at support=99%" in done.stderr
    assert [trial["edits"] > 0 for trial in shop.report()["trials"]] == [False, True]


@pytest.mark.parametrize(
    ("sweep", "cause"),
    [
        ("lift=1,2", "support, confidence"),
        ("support=0,1%", "above 0"),
        ("secrets=1,3", "has only 2"),
        ("margin=", "like"),
    ],
)
def test_a_sweep_that_cannot_be_run_is_refused(shop, sweep, cause):
    assert cause in shop.run("compare", "--sweep", sweep, status=2).stderr


def test_the_commands_of_the_page_on_reports(tmp_path):
    assert "Each method among those of its kind" in follow("docs/reports.md", tmp_path)
    assert {path.stem for path in tmp_path.glob("*.html")} == {"report", "methods", "sweep", "rules"}


def test_the_help_of_hide_has_the_common_options_first_and_the_published_methods_apart():
    groups = run("hide", "--help").stdout.split("\n\n")
    [common] = [group for group in groups if group.startswith("Options:")]
    assert all(option in common for option in ("--rules", "--min-support", "--min-confidence", "--output"))
    assert len(common.splitlines()) <= 14
    assert [group.strip().split(",")[0] for group in groups if "fhsar" in group] == ["Published methods"]
