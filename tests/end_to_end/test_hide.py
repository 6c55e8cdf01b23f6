"""The promises of `hide`."""

import gzip
import json
import os
import pty
import stat
import subprocess
import sys

import pandas
import pytest
from program import SHARED, command, needs_reference_data, run
from shop import QUICK, THRESHOLDS, Shop, baskets, rule, rules_in, tells

HIDDEN = {rule("bread", "butter"), rule("beer crisps", "nuts")}


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)


def without_costs(report):
    return {key: value for key, value in report.items() if key not in ("phases", "settings")}


def test_no_secret_holds_within_the_margin_and_side_effects_are_exact(shop):
    shop.hide("--margin", "10%", "--report", "report.json")
    release, report = shop.release(), shop.report()
    before, after = rules_in(shop.rows), rules_in(release)
    assert before >= HIDDEN
    told = {found for found in before | rules_in(release, "0.09", "0.54") if any(tells(found, one) for one in HIDDEN)}
    assert not told & rules_in(release, "0.09", "0.54")
    assert report["sensitive"] == len(told) > len(HIDDEN)
    assert (report["rules"], report["visible"]) == (len(before), 0)
    assert report["lost"] == len(before - after - told)
    assert report["ghost"] == len(after - before)
    assert len(release) == len(shop.rows)
    assert all(kept and set(kept) <= set(row) for kept, row in zip(release, shop.rows, strict=True))
    assert report["removed"] == sum(map(len, shop.rows)) - sum(map(len, release))
    assert report["accuracy"] == pytest.approx(1 - report["lost"] / len(before))


def on_a_terminal(shop, *options):
    screen, terminal = pty.openpty()
    arguments = command("hide", "data.dat", *THRESHOLDS, *QUICK, "--rules", "secrets.txt", "-o", "release.dat")
    subprocess.run([*arguments, *options], cwd=shop.folder, stdout=terminal, stderr=subprocess.DEVNULL, check=True)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        return shown.read(1 << 16).decode()


def test_a_secret_reappears_at_the_thresholds_that_the_summary_gives(shop):
    lines = [line.split("  {")[0] for line in on_a_terminal(shop, "--literal").splitlines() if "reappears at" in line]
    assert len(lines) == 2
    for number, line in enumerate(lines, 1):
        words = line.split("reappears at ")[1].replace(" and", "").split()
        given = {"support": "10%", "confidence": "60%", **dict(zip(words[::2], words[1::2], strict=True))}
        lowered = ["--min-support", given["support"], "--min-confidence", given["confidence"]]
        shop.run("verify", "release.dat", "--literal", "--report", "report.json", thresholds=lowered, status=1)
        assert shop.report()["secrets"][number - 1]["matches"][0]["holds"]


def test_thresholds_are_exact(tmp_path):
    shop = Shop(tmp_path, [["a", "b"]] * 7 + [["c"]] * 93, "a ==> b\n")
    shop.hide("--margin", "0", thresholds=["--min-support", "0.07", "--min-confidence", "0.5"])
    assert shop.release().count(["a", "b"]) == 6


@pytest.mark.parametrize(
    "rows",
    [baskets(), sorted(baskets()), [["beer", "bread", "butter", "crisps", "nuts"], ["bread", "butter", "tea"]]],
    ids=["mixed", "sorted", "more ranks than rows"],
)
def test_one_answer_on_any_ranks_and_threads(tmp_path, rows):
    shop = Shop(tmp_path, rows)
    answers = []
    for ranks, threads in [(1, 1), (1, 2), (2, 2), (3, 1), (5, 1)]:
        done = shop.hide("--threads", threads, "-o", "release.h5", "--report", "report.json", ranks=ranks)
        answers.append((done.stdout, shop.files()["release.dat"], without_costs(shop.report())))
        (tmp_path / "release.h5").rename(tmp_path / f"{len(answers)}.h5")
        subprocess.run(["h5diff", "1.h5", f"{len(answers)}.h5"], cwd=tmp_path, check=True)
    assert all(answer == answers[0] for answer in answers)


def test_a_pattern_hides_every_match(tmp_path):
    shop = Shop(tmp_path, secrets="{*} => {butter, *}\n")
    shop.hide("--literal", "--report", "report.json")
    before, after = rules_in(shop.rows), rules_in(shop.release())
    matches = {found for found in before if "butter" in found[1]}
    assert len(matches) == shop.report()["sensitive"] > 1
    assert not any("butter" in right for _, right in after)
    assert shop.report()["lost"] == len(before - after - matches)


def test_a_secret_longer_than_max_length_is_still_hidden(shop):
    assert "only those of up to 2 items are covered" in shop.hide("--max-length", "2", "--report", "report.json").stdout
    assert not HIDDEN & rules_in(shop.release())
    assert shop.report()["rules"] == sum(len(left | right) == 2 for left, right in rules_in(shop.rows))
    shop.run("verify", "data.dat", "--literal", "--max-length", "2", "--report", "report.json", status=1)
    assert shop.report()["visible"] == 2


def test_kept_rules_survive_and_frozen_items_stay(shop):
    (shop.folder / "keep.txt").write_text("{jam} => {butter}\n")
    shop.hide("--keep", "keep.txt", "--freeze", "nuts,beer")
    assert rule("jam", "butter") in rules_in(shop.release())
    for kept, row in zip(shop.release(), shop.rows, strict=True):
        assert not {"nuts", "beer"} & (set(row) - set(kept))


def test_a_log_shows_no_secrets_name_or_figure_and_a_terminal_does(shop):
    done = shop.hide()
    assert not any(name in done.stdout + done.stderr for name in ("bread", "butter", "crisps", "reappears"))
    table = done.stdout.split("\n\n")[1].splitlines()[2:]
    assert [line.split() for line in table] == [["1", "hidden"], ["2", "hidden"]]
    assert "{beer, crisps} => {nuts}" in on_a_terminal(shop)


def test_reports_are_the_owners_and_inputs_are_untouched(shop):
    inputs = shop.files()
    shop.hide("--report", "report.json", "--report", "report.html", umask=0o022)
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in shop.folder.iterdir() if path.name not in inputs}
    assert modes == {"release.dat": 0o644, "report.json": 0o600, "report.html": 0o600}
    assert inputs.items() <= shop.files().items()


def test_the_reported_command_repeats_the_run(tmp_path):
    shop = Shop(tmp_path)
    odd = "-it's $(a) release.dat"
    shop.hide(f"--output={odd}", "--seed", "7", "--report", "report.json")
    first = (tmp_path / odd).read_bytes()
    (tmp_path / odd).unlink()
    line = shop.report()["settings"]["command"].removeprefix("ruleveil")
    subprocess.run(["sh", "-c", f'"$0" {line}', *command()], cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / odd).read_bytes() == first


def test_a_secret_that_does_not_hold_gets_a_note(tmp_path):
    shop = Shop(tmp_path, secrets="{bread} => {butter}\n\n{soap} => {rice}\n{soap, *} => {eggs}\n")
    assert "secrets.txt, lines 3 and 4: the rule does not hold" in shop.hide().stderr


def test_nothing_to_hide_is_an_error_unless_allowed(tmp_path):
    shop = Shop(tmp_path, secrets="{soap} => {rice}\n")
    assert "--allow-unchanged" in shop.hide(status=2).stderr
    assert "release.dat" not in shop.files()
    shop.hide("--allow-unchanged")
    assert shop.release() == shop.rows


def test_without_an_output_only_reports_are_written(shop):
    assert "needs -o" in shop.run("hide", status=2).stderr
    shop.run("hide", *QUICK, "--report", "report.json")
    assert set(shop.files()) == {"data.dat", "secrets.txt", "report.json"}


def survey(folder):
    lines = ["grade,level,pay,town"]
    for number in range(300):
        grade = number % 3
        pay = "high" if grade == 0 and number % 10 < 8 else ("low", "fair", "high")[number // 3 % 3]
        lines.append(f"{'ABC'[grade]},{grade},{pay},{'NSEW'[number // 7 % 4]}")
    (folder / "survey.csv").write_text("\n".join(lines) + "\n")
    (folder / "secrets.txt").write_text("{grade=A} => {pay=high}\n")
    return [
        "hide",
        "survey.csv",
        "--layout",
        "table",
        "--rules",
        "secrets.txt",
        *THRESHOLDS,
        *QUICK,
        "-o",
        "release.csv",
    ]


def test_a_table_says_how_many_cells_are_no_longer_true(tmp_path):
    done = run(*survey(tmp_path), "--ignore", "level", "--report", "report.json", cwd=tmp_path)
    before, after = (pandas.read_csv(tmp_path / name) for name in ("survey.csv", "release.csv"))
    untrue = (before[after.columns] != after).to_numpy().sum()
    assert not after.isna().to_numpy().any()
    assert json.loads((tmp_path / "report.json").read_text())["untrue"] == untrue > 0
    assert f" {untrue}  cells that are no longer true" in done.stdout


def test_a_column_that_would_betray_the_edits_is_refused(tmp_path):
    assert "--ignore level" in run(*survey(tmp_path), cwd=tmp_path, status=2).stderr
    assert not (tmp_path / "release.csv").exists()


def test_a_frozen_column_stays_and_new_blanks_are_pointed_out(tmp_path):
    done = run(*survey(tmp_path), "--ignore", "level", "--freeze", "pay=*", "--edits", "remove", cwd=tmp_path)
    before, after = (pandas.read_csv(tmp_path / name) for name in ("survey.csv", "release.csv"))
    assert before["pay"].equals(after["pay"])
    assert f" {after.isna().to_numpy().sum()}  more than in the data: they show" in done.stdout


def test_another_letter_case_cannot_shelter_a_secret(tmp_path):
    shop = Shop(tmp_path, [*baskets(), *[["Bread", "butter"]] * 20])
    error = shop.hide("--quiet", status=2).stderr
    assert "line 1" in error and "--fold-case" in error and "bread" not in error.lower()
    shop.hide("--match-case")
    shop.hide("--fold-case")
    assert not HIDDEN & rules_in([[item.lower() for item in row] for row in shop.release()])
    (tmp_path / "release.dat").write_text((tmp_path / "data.dat").read_text().replace("nuts", "Nuts"))
    assert "line 2: release.dat also spells" in shop.run("verify", "release.dat", "--match-case", status=2).stderr
    shop.run("verify", "release.dat", "--fold-case", status=1)


BAD_RUNS = [
    ({"data.dat": None}, [], 2, "data.dat"),
    ({"data.dat": b""}, [], 2, "data.dat"),
    ({"data.dat": gzip.compress(b"bread butter\n" * 999)[:-9]}, [], 2, "cut short"),
    ({"secrets.txt": None}, [], 2, "secrets.txt"),
    ({"secrets.txt": b"# none yet\n"}, [], 2, "holds no rule"),
    ({"secrets.txt": b"\n{bread} => {buter}\n"}, [], 2, "line 2: the data has no item buter; did you mean butter?"),
    ({"secrets.txt": b"{bread, *} => {butter}\n"}, ["--max-length", "2"], 2, "drop --max-length"),
    ({"keep.txt": b"{soap} => {rice}\n"}, ["--keep", "keep.txt"], 2, "keep.txt, line 1"),
    ({"keep.txt": b"{bread} => {butter}\n"}, ["--keep", "keep.txt"], 1, "keep"),
    ({}, ["--freeze", "bread,butter"], 1, "line 1"),
    ({}, ["--freeze", "bred"], 2, "did you mean bread"),
    ({}, ["-o", "data.dat"], 2, "would destroy the input"),
    ({}, ["-o", "./release.dat"], 2, "twice"),
    ({}, ["-o", "absent/release.h5"], 2, "absent/release.h5"),
    ({}, ["--report", "report.pdf"], 2, ".json or .html"),
    ({}, ["--margin", "2"], 2, "--margin 2"),
    ({}, ["--margin", "100%"], 2, "--margin 100%"),
    ({}, ["--method", "magic"], 2, "choose one of cuckoo"),
    ({}, ["--method", "dsr", "--effort", "2"], 2, "cannot honour --effort"),
    ({}, ["--edits", "all"], 2, "remove, swap, replace or both"),
    ({}, ["--set", "agents"], 2, "NAME=VALUE"),
    ({}, ["--max-rules", "3"], 2, "--max-rules"),
]


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize(("files", "options", "status", "cause"), BAD_RUNS)
def test_a_failed_run_says_why_once_and_changes_nothing(shop, files, options, status, cause, ranks):
    (shop.folder / "release.dat").write_text("an older release\n")
    for name, content in files.items():
        (shop.folder / name).unlink() if content is None else (shop.folder / name).write_bytes(content)
    before = shop.files()
    done = shop.hide("--report", "report.json", "--quiet", *options, ranks=ranks, status=status)
    assert cause in done.stderr
    assert done.stderr.count("ruleveil:") == 1
    assert shop.files() == before


@pytest.mark.parametrize(
    ("thresholds", "cause"),
    [
        (["--min-support", "5", "--min-confidence", "0.6"], "neither a fraction"),
        (["--min-support", "5%"], "--min-confidence"),
        (["--min-confidence", "0.6"], "--min-support"),
    ],
)
def test_bad_thresholds(shop, thresholds, cause):
    assert cause in shop.hide(thresholds=thresholds, status=2).stderr


@needs_reference_data
@pytest.mark.parametrize(("name", "method"), [("groceries", "cuckoo"), ("groceries", "isl-dsr"), ("chess", "dsr")])
def test_the_report_equals_an_independent_judge(tmp_path, name, method):
    sys.path.append(str(SHARED / "referee"))
    import yardstick

    case = next(case for case in yardstick.cases(SHARED / "cases") if case["case"] == name)
    data, rules = yardstick.numbered(case["data"]), SHARED / f"cases/{name}.rules"
    release, report = tmp_path / "release.dat", tmp_path / "report.json"
    options = ["--min-support", case["support"], "--min-confidence", case["confidence"], "--rules", rules]
    options.append("--literal")
    run(
        "hide",
        data,
        *options,
        "-o",
        release,
        "--report",
        report,
        "--method",
        method,
        *QUICK * (method == "cuckoo"),
        ranks=2,
    )
    figures = yardstick.judge(data, case["support"], case["confidence"], rules, release)
    assert figures.items() <= json.loads(report.read_text()).items()
