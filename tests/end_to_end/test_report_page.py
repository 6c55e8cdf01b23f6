"""The HTML report, in a headless browser."""

import datetime
import hashlib
import json
import re

import pytest
from browser import assert_whole, look, needs_browser
from program import ROOT, SHARED, needs_reference_data, run
from shop import QUICK, THRESHOLDS, Shop, baskets, rules_in, write_rows

pytestmark = needs_browser

HOSTILE = "</script><img/src=x/onerror=document.title='run'><!--<script>"
REPORTS = ["--report", "report.html", "--report", "report.json"]
VERDICT = 'return [all("#verdict")[0].className, all("#verdict")[0].innerText, all(".good").length];'


def hide_in_survey(folder, secret, *options):
    (folder / "secrets.txt").write_text(secret)
    reading = "--layout table --ignore employee --carry age --min-support 5% --min-confidence 70% --rules secrets.txt"
    arguments = [ROOT / "inputs/survey.csv", *reading.split(), *QUICK, "-o", "release.csv", *REPORTS, *options]
    return run("hide", *arguments, cwd=folder)


@pytest.mark.parametrize("command", [["hide"], ["verify", "-"], ["compare", "--methods", "dsr"]], ids=lambda x: x[0])
def test_labels_stand_beside_the_codes_as_text(tmp_path, command):
    lines = ["order,code,name", "0,Z9,unlisted"]
    for order in range(1, 9):
        lines += [f"{order},K1,{HOSTILE}", f"{order},__proto__,descaler"]
    (tmp_path / "data.csv").write_text("\n".join(lines))
    (tmp_path / "secrets.txt").write_text("K1 => __proto__")
    options = "--layout long --id order --item code --label name --min-count 4 --min-confidence 0.5 --rules secrets.txt"
    options += " --literal --report report.json --report report.html"
    run(command[0], "data.csv", *command[1:], *options.split(), cwd=tmp_path, input="\n".join(lines[:6]))
    assert json.loads((tmp_path / "report.json").read_text())["labels"] == {"K1": HOSTILE, "__proto__": "descaler"}
    if command == ["hide"]:
        seen = look(tmp_path / "report.html", 'return [texts("#secrets .item"), all("img").length];')
        assert seen == [[f"K1: {HOSTILE}", "__proto__: descaler"], 0]


def test_the_page_answers_four_questions_in_the_words_of_the_summary_and_the_json(tmp_path):
    shop = Shop(tmp_path)
    summary, report = shop.hide(*REPORTS).stdout, shop.report()
    seen = look(tmp_path / "report.html", 'return [texts("h2"), texts("h1"), texts("#verdict p"), texts(".tile")];')
    questions, [headline], sentences, tiles = seen
    assert [text[:14] for text in questions[:4]] == [
        "1. May this fi",
        "2. What can th",
        "3. What did it",
        "4. What exactl",
    ]
    assert headline == report["headline"] == "Yes. The secrets are hidden."
    assert sentences[0] == report["verdict"] == summary.splitlines()[0]
    costs = [
        re.split(" {2,}", line.strip()) for line in summary.split("What it cost:\n")[1].split("\n\n")[0].splitlines()
    ]
    assert tiles == [figure + name + detail for name, figure, detail in costs]
    assert "accuracy" not in (summary + "".join(tiles)).lower()


def test_every_lost_rule_can_be_reached_and_a_search_goes_by_whole_items(tmp_path):
    items = [HOSTILE, "97", "978", "197", "tea", "teapot", "a", "b"]
    shop = Shop(tmp_path, [items] * 6 + [items[:3]] * 3 + [items[:2]] * 2, "{a} => {b}\n")
    write_rows(tmp_path / "release.dat", [row[1:] for row in shop.rows])
    shop.run("verify", "release.dat", *REPORTS, thresholds=["--min-count", "4", "--min-confidence", "0.5"], status=1)
    queries = ["97", "TEA", "teap", "97 978", "{97} => {tea}", "9"]
    seen = look(
        tmp_path / "report.html",
        f"const queries = {json.dumps(queries)};"
        """
        const seen = {title: document.title, images: all("img").length, names: texts("#items .item"),
                      head: all("#lost tbody tr").length, crosses: all("#plot .wide .lost").length};
        seen.found = queries.map((query) => search("#lost", query));
        search("#lost", "");
        while (texts("#lost button").includes("Show 2,000 more")) press("#lost button", "Show 2,000 more");
        press("#lost button", "Show all");
        seen.listed = all("#lost tbody tr").length;
        press("#lost th button", "Confidence");
        seen.descending = texts("#lost td:last-child").map(parseFloat);
        press("#lost th button", "Confidence");
        seen.ascending = texts("#lost td:last-child").map(parseFloat);
        return seen;
        """,
    )
    report = shop.report()
    lost = [{*rule["antecedent"], *rule["consequent"]} for rule in report["lost_rules"]]
    assert seen["title"].startswith("Confidential")
    assert (seen["images"], seen["names"]) == (0, [HOSTILE])
    assert (seen["head"], seen["crosses"]) == (10, 1000)
    assert seen["listed"] == len(lost) == report["lost"] > 1000
    assert seen["ascending"] == sorted(seen["ascending"]) == seen["descending"][::-1]
    assert seen["ascending"][0] < seen["ascending"][-1]
    counts = [
        sum(wanted <= rule for rule in lost) for wanted in ({"97"}, {"tea"}, {"teapot"}, {"97", "978"}, {"97", "tea"})
    ]
    assert seen["found"] == [*(f"10 of {count:,} that match." for count in counts), "0 of 0 that match."]


def test_past_its_limit_a_list_says_that_a_search_is_partial(tmp_path):
    shop = Shop(tmp_path, [list("abcdefghijk")] * 2 + [["y", "z"]] * 2, "{y} => {z}\n")
    write_rows(tmp_path / "release.dat", [["a"], ["b"], ["y"], ["z"]])
    shop.run("verify", "release.dat", "--report", "report.html", thresholds=["--min-count", 2, "--min-confidence", 1])
    lost = 3**11 - 2**12 + 1
    limit, status = look(tmp_path / "report.html", 'return [texts("#lost p")[0], search("#lost", "a")];')
    assert limit.startswith(f"Of {lost:,}, the 100,000 with")
    assert f"The search is partial: {lost - 100_000:,} more" in status


@needs_reference_data
def test_a_search_of_the_t10_case_finds_every_lost_rule_with_the_item(tmp_path):
    options = ["--min-support", "0.003", "--min-confidence", "0.7", "--rules", SHARED / "cases/t10.rules", *REPORTS]
    run("hide", SHARED / "data/T10I4D100K.dat.gz", *options, "--literal", "--method", "fhsar", cwd=tmp_path)
    report = json.loads((tmp_path / "report.json").read_text())
    assert len(report["lost_rules"]) == report["lost"] > 1000
    counts = [
        sum(item in rule["antecedent"] + rule["consequent"] for rule in report["lost_rules"]) for item in ("274", "97")
    ]
    found = look(tmp_path / "report.html", 'return ["274", "97"].map((item) => search("#lost", item));')
    assert found == [f"10 of {count:,} that match." for count in counts]


def test_blanks_in_a_table_are_a_warning_in_the_verdict(tmp_path):
    done = hide_in_survey(tmp_path, "{department=support, overtime=yes} => {plans=leave}", "--edits", "remove")
    kind, text, _ = look(tmp_path / "report.html", VERDICT)
    assert kind == "verdict has_warnings"
    assert re.search("Warning: (.*blank cells.*)", done.stdout)[1] in text


def test_a_warning_of_the_terminal_is_in_the_verdict_even_with_quiet(tmp_path):
    shop = Shop(tmp_path, secrets="{bread} => {butter}\n")
    write_rows(tmp_path / "release.dat", [["marge" if item == "butter" else item for item in row] for row in shop.rows])
    read, warning = shop.run("verify", "release.dat").stderr.splitlines()
    assert warning in shop.run("verify", "release.dat", "--quiet", *REPORTS).stdout
    kind, text, _ = look(tmp_path / "report.html", VERDICT)
    assert kind == "verdict has_warnings"
    assert warning in text
    assert (shop.report()["warnings"], shop.report()["file_notes"]) == ([warning], [read])


def test_without_a_release_there_is_nothing_to_hand_over_or_sign(tmp_path):
    Shop(tmp_path).run("hide", *QUICK, *REPORTS)
    seen = look(
        tmp_path / "report.html", 'return [all("#verdict")[0].className, texts("h1"), all(".signature").length];'
    )
    assert seen == ["verdict no_release", ["There is no file to hand over: no release was written."], 0]


def test_a_missed_margin_gives_one_signal(tmp_path):
    shop = Shop(tmp_path, [["a", "b"]] * 20 + [["c"]] * 180, "a ==> b\n")
    write_rows(tmp_path / "release.dat", [["a"], *shop.rows[1:]])
    shop.run("verify", "release.dat", "--literal", "--margin", "10%", *REPORTS, status=1)
    kind, text, green = look(tmp_path / "report.html", VERDICT)
    assert (kind, green) == ("verdict unsound", 0)
    assert "down to support 9% and confidence 54%, but 1 sensitive rule can be" in text
    assert "visible" not in assert_whole(tmp_path / "report.html")


def test_a_lost_rule_to_keep_is_spelled_out(tmp_path):
    shop = Shop(tmp_path, secrets="{bread} => {butter}\n")
    (tmp_path / "keep.txt").write_text("{beer} => {crisps}\n{jam} => {butter}\n")
    write_rows(tmp_path / "release.dat", [[item for item in row if item != "butter"] for row in shop.rows])
    assert "jam" not in shop.run("verify", "release.dat", "--keep", "keep.txt", *REPORTS, status=1).stdout
    _, text, _ = look(tmp_path / "report.html", VERDICT)
    assert "No. A rule that had to be kept is lost." in text
    assert "Line 2 of the rules to keep: {jam} => {butter}" in text
    assert re.search(r"Confidence [\d.]+% → 0%", text)


def test_a_pattern_has_one_count_and_a_cell_counts_once(tmp_path):
    done = hide_in_survey(tmp_path, "{overtime=yes, *} => {plans=leave}")
    report = json.loads((tmp_path / "report.json").read_text())
    text = assert_whole(tmp_path / "report.html")
    assert re.findall(r"cover\w* (\d+) rule", text) == [str(report["sensitive"])]
    assert re.search(rf"Changed +{report['added']}  cells", done.stdout)
    assert f"{report['added']}\nChanged" in text
    assert not re.search(rf"\b{report['edits']}\s+edits", text + done.stdout, re.IGNORECASE)


def test_an_erasure_shows_each_association_before_and_after(tmp_path):
    shop = Shop(tmp_path, secrets="{bread} => {butter}\n{tea} => {*}\n")
    log = shop.hide("--erase", *REPORTS).stdout
    report, text = shop.report(), assert_whole(tmp_path / "report.html", width=390)
    assert log.startswith("Erased: ")
    assert not re.search("bread|butter|tea", log)
    assert "The secrets are erased" in text
    assert [(erasure["line"], erasure["exposed"]) for erasure in report["erasures"]] == [(1, 0), (2, 0)]
    [tie] = report["erasures"][0]["ties"]
    assert (tie["antecedent"], tie["consequent"]) == (["bread"], ["butter"])
    assert abs(tie["after"]) <= 2 < tie["before"]
    assert f"{tie['before']:.1f} → {tie['after']:.1f}" in text
    assert sum(erasure["side_effects"] for erasure in report["erasures"]) == report["lost"] + report["ghost"]
    assert "NOT ERASED" in shop.run("verify", "data.dat", "--erase", *REPORTS, status=1).stdout
    assert "No. The secrets are not erased." in assert_whole(tmp_path / "report.html")


def test_a_leak_fails_the_verdict(tmp_path):
    shop = Shop(tmp_path)
    for seed in (1, 2):
        shop.run("hide", *QUICK, "--seed", seed, "-o", f"{seed}.dat")
    log = shop.run("verify", "1.dat", "2.dat", *REPORTS, status=1).stdout
    kind, text, _ = look(tmp_path / "report.html", VERDICT)
    assert kind == "verdict unsound"
    assert shop.report()["leaks"]
    for leak in shop.report()["leaks"]:
        assert leak["how"].rstrip(".") in text
        assert all(re.search(f"{line}  LEAKS", log) for line in leak["lines"])


def test_a_later_delivery_is_signed_with_what_was_sent(tmp_path):
    Shop(tmp_path).run("hide", *QUICK, "-o", "first.dat")
    shop = Shop(tmp_path, baskets() + baskets(seed=2))
    shop.hide("--sent", "first.dat", *REPORTS)
    assert hashlib.sha256((tmp_path / "first.dat").read_bytes()).hexdigest() in assert_whole(tmp_path / "report.html")
    assert shop.report()["outcome"] == "passes"


def test_it_reads_on_a_phone(tmp_path):
    Shop(tmp_path).hide(*REPORTS)
    assert "reappears at" in assert_whole(tmp_path / "report.html", width=390)
    heights = 'return shown("#secrets .item").map((node) => node.getBoundingClientRect().height);'
    assert max(look(tmp_path / "report.html", heights, width=390)) < 25


@pytest.mark.parametrize("ranks", [1, 3])
def test_the_printed_sheets_have_every_secret_and_say_what_is_signed(tmp_path, ranks):
    pairs = [[f"a{number}", f"b{number}"] for number in range(72)]
    shop = Shop(tmp_path, pairs * 5, "".join(f"{left} => {right}\n" for left, right in pairs))
    thresholds = ["--min-count", 5, "--min-confidence", "60%"]
    shop.hide("--method", "dsr", "--literal", "-o", "release.dat.gz", *REPORTS, thresholds=thresholds, ranks=ranks)
    seen = look(
        tmp_path / "report.html",
        """
        search("#secrets", "a7");
        const onScreen = shown("#secrets tbody tr").length;
        asPrinted();
        const top = (selector) => shown(selector)[0].getBoundingClientRect().top;
        return {secrets: [onScreen, shown("#secrets tbody tr").length], signing: all("#signing")[0].innerText,
                tops: ["#signing table", ".signature", "#phases"].map(top), margin: all("style")[1].textContent};
        """,
    )
    assert seen["secrets"] == [1, 72]
    assert seen["tops"] == sorted(seen["tops"])
    sums = {
        name: hashlib.sha256(text).hexdigest()
        for name, text in (
            (name, (tmp_path / name).read_bytes())
            for name in ("data.dat", "secrets.txt", "release.dat", "release.dat.gz")
        )
    }
    settings = shop.report()["settings"]
    assert {file["path"]: file["sha256"] for file in settings["files"]} == sums
    assert all(checksum in seen["signing"] for checksum in sums.values())
    assert sums["release.dat"][:16] in seen["margin"]
    assert run("--version").stdout.strip() in seen["signing"]
    assert settings["date"][:10] in seen["signing"]
    made = datetime.datetime.strptime(settings["date"], "%Y-%m-%dT%H:%M:%S%z")
    assert abs(made.timestamp() - (tmp_path / "release.dat").stat().st_mtime) < 600


def test_a_comparison_ranks_like_with_like(tmp_path):
    shop = Shop(tmp_path)
    shop.run("compare", "--methods", "dsr,cuckoo,isl-dsr,extend", "--freeze", "eggs", *QUICK, *REPORTS)
    text = assert_whole(tmp_path / "report.html", width=390)
    assert all(sentence in text for sentence in shop.report()["leaders"])
    assert "Methods that only remove items" in text
    assert "Methods that put in false items" in text
    assert "failed: --method extend cannot honour --freeze" in text


def test_a_sweep_has_a_curve_for_each_method(tmp_path):
    Shop(tmp_path).run("compare", "--methods", "dsr,fhsar", "--sweep", "margin=0,5%,20%", "--seeds", 2, *REPORTS)
    assert "±" in assert_whole(tmp_path / "report.html")
    points = 'return shown("#sweep-side_effects .series").map((curve) => curve.querySelectorAll("title").length);'
    assert look(tmp_path / "report.html", points) == [3, 3]


def test_a_comparison_without_a_sound_trial_says_so(tmp_path):
    Shop(tmp_path, [["a", "b", "c"]] * 10, "a ==> b\n").run("compare", "--methods", "isl", *REPORTS, status=1)
    assert "No method hid the sensitive rules" in assert_whole(tmp_path / "report.html")


def test_mine_gives_a_plot_and_a_list_to_search(tmp_path):
    shop = Shop(tmp_path)
    run("mine", "data.dat", *THRESHOLDS, "--format", "table", "--report", "rules.html", cwd=tmp_path, ranks=2)
    rules = rules_in(shop.rows)
    assert f"{len(rules)} rules in 240 rows" in assert_whole(tmp_path / "rules.html", width=390)
    seen = look(tmp_path / "rules.html", 'return [all("#plot .wide title").length, search("#rules", "jam")];')
    with_jam = sum("jam" in left | right for left, right in rules)
    assert len(rules) > 20
    assert seen == [len(rules), f"{with_jam} of {with_jam} that match."]
