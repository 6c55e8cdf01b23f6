"""`ruleveil mine`, as a user runs it."""

import csv
import io
import json
import os
import pty
import random
import subprocess

import pytest
from program import SHARED, command, needs_reference_data, run

SHOP = "a b c\na b c\na b\na c\nb d\nd\n"
EVERYTHING = ["--min-count", 1, "--min-confidence", 0]


@pytest.fixture
def data(tmp_path):
    def write(text, name="data.dat"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def table(*arguments, **options):
    return list(csv.DictReader(io.StringIO(run("mine", *arguments, **options).stdout)))


def rules(*arguments):
    return [f"{row['antecedent']} => {row['consequent']}" for row in table(*arguments)]


def itemsets(*arguments):
    return {row["itemset"]: int(row["count"]) for row in table(*arguments)}


def test_thresholds_are_exact(data):
    assert itemsets(data("a b\n" * 7 + "c\n" * 93), "--min-support", 0.07, "--itemsets", "frequent")["{a, b}"] == 7
    assert "{a} => {b}" in rules(data("a b\na b\na b\na\nc\n"), "--min-support", 0.2, "--min-confidence", 0.75)


def test_closed_and_maximal_itemsets(data):
    shop = [data(SHOP), "--min-count", 2, "--itemsets"]
    assert itemsets(*shop, "closed") == {"{a}": 4, "{b}": 4, "{d}": 2, "{a, b}": 3, "{a, c}": 3, "{a, b, c}": 2}
    assert itemsets(*shop, "maximal") == {"{d}": 2, "{a, b, c}": 2}
    assert set(itemsets(*shop, "maximal", "--max-length", 2)) == {"{d}", "{a, b}", "{a, c}", "{b, c}"}
    assert list(itemsets(*shop, "frequent", "--with", "c", "--top", 2)) == ["{c}", "{a, c}"]


def test_measures(data):
    more = ["--measures", "leverage,conviction,Jaccard,kulczynski,zhang"]
    (row,) = table(data(SHOP), *EVERYTHING, *more, "--antecedent-only", "a", "--consequent-only", "c")
    expected = {"count": 3, "support": 1 / 2, "confidence": 3 / 4, "lift": 3 / 2, "leverage": 1 / 6}
    expected |= {"conviction": 2, "jaccard": 3 / 4, "kulczynski": 7 / 8, "zhang": 1}
    assert {name: float(row[name]) for name in list(row)[2:]} == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--with", "d", "--sort", "confidence"], ["{d} => {b}", "{b} => {d}"]),
        (["--without", "b,d", "--sort", "support"], ["{a} => {c}", "{c} => {a}"]),
        (["--antecedent", "c", "--consequent-only", "a", "--sort", "count"], ["{c} => {a}", "{b, c} => {a}"]),
        (["--antecedent", "c", "--consequent-only", "a", "--drop-redundant"], ["{c} => {a}"]),
        (["--consequent", "c", "--min-lift", 1.5], ["{a} => {b, c}", "{a} => {c}"]),
        (["--consequent", "c", "--min-lift", 1.5, "--max-consequent", 1], ["{a} => {c}"]),
        (["--top", 1], ["{a} => {c}"]),
    ],
)
def test_filters_and_order(data, options, expected):
    found = rules(data(SHOP), *EVERYTHING, *options)
    assert (found if "--sort" in options else sorted(found)) == expected


def test_a_star_names_every_value_of_a_column(data):
    people = [data("age,pay\nold,high\nyoung,low\n", "people.csv"), "--layout", "table", "--header", *EVERYTHING]
    assert sorted(rules(*people, "--consequent", "pay=*")) == ["{age=old} => {pay=high}", "{age=young} => {pay=low}"]


def test_awkward_names_stay_text_and_can_be_read_back(data, tmp_path):
    names = ["=1+1", 'a "long" name, with a comma', "income=>50K", "two words"]
    line = ",".join('"' + name.replace('"', '""') + '"' for name in names)
    baskets = [data(f"{line}\n{line}\n", "baskets.csv"), "--layout", "basket", "--no-header"]
    outputs = [tmp_path / f"rules.{extension}" for extension in ("csv", "jsonl", "txt")]
    run("mine", *baskets, *EVERYTHING, "--measures", "conviction", *(word for path in outputs for word in ("-o", path)))
    rows = list(csv.reader(outputs[0].read_text().splitlines()))[1:]
    assert len(rows) == 50
    assert all(row[0][0] == row[1][0] == "{" for row in rows)
    objects = [json.loads(line) for line in outputs[1].read_text().splitlines()]
    assert {name for rule in objects for name in rule["antecedent"]} == set(names)
    assert objects[0]["conviction"] is None
    for path in outputs:
        assert path.stat().st_mode & 0o777 == 0o600
        assert rules(*baskets, *EVERYTHING, "--withhold", path) == []


def test_itemsets_in_each_format(data):
    one = [data("x\nx\n"), "--min-count", 1, "--itemsets", "frequent", "--format"]
    assert run("mine", *one, "csv").stdout == 'itemset,count,support\n"{x}",2,1\n'
    assert run("mine", *one, "jsonl").stdout == '{"itemset":["x"],"count":2,"support":1}\n'
    assert run("mine", *one, "txt").stdout == "x #SUP: 2\n"


def test_labels_stand_beside_codes_in_files_and_for_them_in_a_table(data):
    lines = data("order,code,name\n1,7,tea\n1,8,cake\n2,7,tea\n", "lines.csv")
    orders = [lines, "--layout", "long", "--id", "order", "--item", "code", "--label", "name", "--min-count", 1]
    (row,) = table(*orders, "--min-confidence", 1)
    assert (row["antecedent"], row["antecedent_label"], row["consequent_label"]) == ("{8}", "{cake}", "{tea}")
    assert "{cake} => {tea}" in run("mine", *orders, "--min-confidence", 1, "--format", "table").stdout
    labels = {row["itemset_label"] for row in table(*orders, "--itemsets", "frequent")}
    assert labels == {"{tea}", "{cake}", "{tea, cake}"}


def test_a_terminal_gets_only_the_best_rules(data):
    terminal, screen = pty.openpty()
    arguments = command("mine", data("a b c d e\n"), *EVERYTHING)
    done = subprocess.run(arguments, stdout=screen, stderr=subprocess.PIPE, text=True, check=True)
    os.close(screen)
    with open(terminal) as shown:
        assert shown.readline().split() == ["count", "support", "confidence", "lift", "rule"]
    assert "Found 180 rules" in done.stderr
    assert "best 20 by lift" in done.stderr


def test_withheld_rules_are_left_out_and_get_their_counters(data):
    shop = [data("a b\n" * 5 + "a\n" * 2 + "c\n" * 3), "--min-support", 0.2, "--min-confidence", 0.5]
    done = run("mine", *shop, "--withhold", data("{a} => {b}\n{a} => {c}\n", "secret.txt"), "--format", "txt")
    assert done.stdout == "b ==> a #SUP: 5 #CONF: 1\n"
    assert "line 1: hidden counter 4." in done.stderr  # 5/(7 + 3) still reaches a half
    assert "line 2 is not among those found" in done.stderr


@pytest.mark.parametrize(
    ("length", "options", "advice"),
    [
        (40, ["--itemsets", "frequent"], "--max-itemsets"),
        (18, ["--min-confidence", 0.5], "--max-rules"),
        (6, ["--min-confidence", 0.5, "--max-rules", 601], "--max-rules"),
        (22, ["--min-confidence", 0.5, "--max-memory", 50], "--max-memory"),
        (3, [], "--min-confidence"),
        (3, ["--itemsets", "open"], "frequent, closed or maximal"),
        (3, ["--itemsets", "closed", "--min-lift", 2], "--min-lift is for rules"),
        (3, ["--itemsets", "closed", "--with", "item"], "did you mean item0"),
        (3, ["--min-confidence", 0.5, "--sort", "size"], "kulczynski"),
        (3, ["--min-confidence", 0.5, "-o", "rules.xlsx"], ".jsonl"),
    ],
)
def test_refusals_say_what_to_change_and_write_nothing(data, tmp_path, length, options, advice):
    basket = data(" ".join(f"item{number}" for number in range(length)) + "\n")
    done = run("mine", basket, "--min-count", 1, "-o", "out.csv", *options, status=2, cwd=tmp_path)
    assert advice in done.stderr
    assert list(tmp_path.iterdir()) == [basket]


def test_the_budget_of_rules_may_be_used_in_full(data):
    basket = data("a b c d e f g h i\n")
    assert len(table(basket, *EVERYTHING, "--max-rules", 3**9 - 2**10 + 1)) == 3**9 - 2**10 + 1


def test_a_long_basket_has_one_closed_itemset(data):
    assert len(itemsets(data(" ".join(map(str, range(100))) + "\n"), "--min-count", 1, "--itemsets", "closed")) == 1


@pytest.mark.parametrize("wanted", [["--itemsets", "frequent"], ["--min-confidence", 0.8, "--max-length", 4]])
def test_one_output_on_any_ranks_and_threads(data, tmp_path, wanted):
    draws = random.Random(1)
    rows = sorted(sorted(draws.sample(range(20), draws.randint(8, 19))) for _ in range(200))
    job = ["mine", data("".join(" ".join(map(str, row)) + "\n" for row in rows)), "--min-count", 50, *wanted]
    expected = run(*job, "--threads", 1).stdout
    assert expected.count("\n") > 1000
    assert run(*job, "--threads", 2, ranks=2).stdout == expected
    run(*job, "-o", tmp_path / "out.csv", ranks=5)
    assert (tmp_path / "out.csv").read_text() == expected


@needs_reference_data
@pytest.mark.parametrize(
    ("name", "support", "count"),
    [("chess", 0.6, 254_944), ("mushroom", 0.1, 574_431), ("retail", 0.001, 7_589), ("T10I4D100K", 0.001, 27_532)],
)
def test_published_itemset_counts(name, support, count):
    done = run("mine", SHARED / f"data/{name}.dat.gz", "--min-support", support, "--itemsets", "frequent")
    assert done.stdout.count("\n") - 1 == count


@needs_reference_data
def test_published_rules_of_adult():
    columns = (
        "age,workclass,fnlwgt,education,education-num,marital-status,occupation,relationship,race,sex,"
        "capital-gain,capital-loss,hours-per-week,native-country,income"
    )
    cuts = ["age=25,45,65", "hours-per-week=25,40,60", "capital-gain=0,7298", "capital-loss=0,1887"]
    files = [SHARED / "data/adult.data.gz", SHARED / "data/adult.test.gz"]
    reading = ["--layout", "table", "--columns", columns, "--ignore", "fnlwgt,education-num,income"]
    reading += [word for cut in cuts for word in ("--bin", cut)]
    found = table(*files, *reading, "--min-support", 0.6, "--min-confidence", 0.9, "--max-consequent", 1)
    counts = {(row["antecedent"], row["consequent"]): row["count"] for row in found}
    assert len(counts) == 24
    assert counts["{race=White}", "{native-country=United-States}"] == "38493"


@pytest.mark.parametrize("items", [20, 128, 129])
@pytest.mark.parametrize("extension", ["txt", "csv", "jsonl"])
def test_whole_lists_of_itemsets_are_spelled_as_sorted_ones_are(tmp_path, items, extension):
    names = [f"{'long name ' * (number % 3) * 2}{number}" for number in range(items)]
    rows = [names[:15], names[3:14], *([name, names[7 * place % items]] for place, name in enumerate(names))]
    (tmp_path / "data.csv").write_text("".join(",".join(row) + "\n" for row in rows))
    mine = [
        "mine",
        tmp_path / "data.csv",
        "--layout",
        "basket",
        "--no-header",
        "--min-count",
        1,
        "--itemsets",
        "frequent",
    ]
    whole = run(*mine, "--format", extension, "--threads", 3).stdout.splitlines()
    ordered = run(*mine, "--format", extension, "--sort", "support").stdout.splitlines()
    assert len(whole) > 2**15 and sorted(whole) == sorted(ordered)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--report", "rules.json"], "end the name in .html"),
        (["--report", "a.html", "--itemsets", "closed"], "for rules"),
    ],
)
def test_a_page_that_cannot_be_made_is_refused(tmp_path, options, cause):
    done = run("mine", "-", "--min-count", 1, "--min-confidence", 1, *options, input="a b", cwd=tmp_path, status=2)
    assert cause in done.stderr
    assert not list(tmp_path.iterdir())
