"""Data that is split by columns: --join."""

import csv
import gzip
import json
import random
import re
from collections import Counter, defaultdict
from fractions import Fraction

import pytest
from program import ROOT, SHARED, needs_reference_data, run
from shop import QUICK, baskets, rule, rules_in, tells
from tables import read, write
from test_readme import follow
from text_files import save

TABLES = ["--join", "--layout", "table", "--id", "id"]
LINES = ["--join", "--id", "id", "--item", "item"]
THRESHOLDS = ["--min-support", "10%", "--min-confidence", "60%"]
PATTERN = "out-{name}.csv"


def people(count=400):
    """Miners mostly have a loan."""
    draw = random.Random(3)
    rows = []
    for number in range(1, count + 1):
        job = draw.choice(["miner", "clerk", "nurse"])
        loan = "yes" if draw.random() < (0.85 if job == "miner" else 0.25) else "no"
        town, plan = draw.choice(["Ely", "Rye"]), draw.choice(["basic", "gold"])
        rows.append(
            {"id": str(number), "job": job, "town": town, "loan": loan, "age": draw.randint(20, 59), "plan": plan}
        )
    return rows


def cut_table(folder, rows, columns, lacks=lambda name, row: False):
    """Writes a shuffled file for each entry of `columns`, and returns their names."""
    for name, own in columns.items():
        cells = [[row[column] for column in own.split(",")] for row in rows if not lacks(name, row)]
        random.Random(name).shuffle(cells)
        write(folder / f"{name}.csv", own, cells)
    return [f"{name}.csv" for name in columns]


def cut_lines(folder, orders, is_first, header="id,item", cells=lambda order, place: []):
    """Writes shuffled order lines to a.csv and b.csv."""
    lines = [
        [number, item, *cells(order, place)] for number, order in enumerate(orders) for place, item in enumerate(order)
    ]
    random.Random(1).shuffle(lines)
    write(folder / "a.csv", header, [line for line in lines if is_first(line[1])])
    write(folder / "b.csv", header, [line for line in lines if not is_first(line[1])])
    return ["a.csv", "b.csv"]


def is_early(item):
    return item < "bs"  # apples, beer and bread


def transactions(folder, names):
    """The items of each id."""
    items = defaultdict(set)
    for name in names:
        for row in read(folder / name):
            cells = {f"{column}={value}" for column, value in row.items() if column != "id"}
            items[row["id"]] |= {row["item"]} if "item" in row else cells
    return items


def holds(rows, left, right, support="0.1", confidence="0.6"):
    antecedent = sum(left in row for row in rows)
    whole = sum(left in row and right in row for row in rows)
    return whole >= Fraction(support) * len(rows) and whole >= Fraction(confidence) * antecedent


def ids_of(path):
    return [row["id"] for row in read(path)]


def outs(parts):
    return [f"out-{part}" for part in parts]


def hide(folder, parts, secrets, *options, thresholds=THRESHOLDS, output=PATTERN, **more):
    save(folder, "secrets.txt", secrets)
    effort = [] if "--method" in options else QUICK
    arguments = [*parts, *options, *thresholds, *effort, "--rules", "secrets.txt", "-o", output]
    return run("hide", *arguments, cwd=folder, **more)


def judge(folder, command, files, *options, thresholds=THRESHOLDS, **more):
    return run(command, *files, *options, *thresholds, "--rules", "secrets.txt", cwd=folder, **more)


def mined(folder, *arguments, **more):
    rules = run("mine", *arguments, cwd=folder, **more).stdout
    assert len(rules.splitlines()) > 2
    return rules


def hide_on_one_and_three_ranks(folder, parts, *arguments, **more):
    hide(folder, parts, *arguments, ranks=3, **more)
    on_three = [(folder / name).read_bytes() for name in outs(parts)]
    hide(folder, parts, *arguments, **more)
    assert [(folder / name).read_bytes() for name in outs(parts)] == on_three


def assert_nothing_written(folder):
    assert not [path.name for path in folder.iterdir() if "out-" in path.name]


PEOPLE = {"work": "id,job,town", "bank": "loan,id", "club": "id,age,plan"}
BINNED = [*TABLES, "--bin", "age=quantiles:2"]
LOAN = "{job=miner} => {loan=yes}"
BUTTER = "{bread} => {butter}"


@pytest.mark.parametrize("ranks", [1, 3])
def test_tables_with_missing_ids_are_mined_as_one_table_with_missing_cells(tmp_path, ranks):
    def lacks(name, row):
        return int(row["id"]) % 11 == {"bank": 0, "work": 1}.get(name)

    parts = cut_table(tmp_path, people(), PEOPLE, lacks)
    whole = [
        row | ({"loan": ""} if lacks("bank", row) else {"job": "", "town": ""} if lacks("work", row) else {})
        for row in people()
    ]
    cut_table(tmp_path, whole, {"whole": "id,job,town,loan,age,plan"})
    joined = run("mine", *parts, *BINNED, *THRESHOLDS, cwd=tmp_path, ranks=ranks)
    assert joined.stdout == mined(tmp_path, "whole.csv", *BINNED[1:], *THRESHOLDS)
    assert "Read 3 parts, joined by id into 400 transactions" in joined.stderr
    assert "work.csv lacks 37 ids, bank.csv lacks 36 ids" in joined.stderr


@pytest.mark.parametrize("ranks", [1, 3])
def test_order_lines_are_mined_as_the_whole(tmp_path, ranks):
    parts = cut_lines(tmp_path, baskets(), is_early)
    write(tmp_path / "whole.csv", None, baskets())
    whole = mined(tmp_path, "whole.csv", "--layout", "basket", *THRESHOLDS)
    assert mined(tmp_path, *parts, *LINES, *THRESHOLDS, ranks=ranks) == whole


def test_parts_without_a_header_take_the_names_of_columns(tmp_path):
    save(tmp_path, "a.csv", "1,tea,x\n2,tea,y\n3,egg,x\n")
    thresholds = ["--min-count", "2", "--min-confidence", "90%"]
    arguments = ["a.csv", "-", *LINES, "--columns", "id,item,note", "--ignore", "note", *thresholds]
    assert '"{tea}","{jam}",2,' in mined(tmp_path, *arguments, input="2,jam,x\n1,jam,y\n")


def test_each_table_is_written_back_in_its_own_shape(tmp_path):
    parts = cut_table(tmp_path, people(), PEOPLE, lambda name, row: name == "club" and row["id"].endswith("7"))
    hide_on_one_and_three_ranks(tmp_path, parts, LOAN, *BINNED, "--ignore", "town")
    assert holds(transactions(tmp_path, parts).values(), "job=miner", "loan=yes")
    assert not holds(transactions(tmp_path, outs(parts)).values(), "job=miner", "loan=yes")
    for part in parts:
        assert ids_of(tmp_path / f"out-{part}") == ids_of(tmp_path / part)
        assert all(all(row.values()) for row in read(tmp_path / f"out-{part}"))
    assert [list(read(tmp_path / name)[0]) for name in outs(parts)[:2]] == [["id", "job"], ["loan", "id"]]
    assert (tmp_path / "out-club.csv").read_bytes() == (tmp_path / "club.csv").read_bytes()


def test_the_other_commands_work_on_the_join(tmp_path):
    parts = cut_table(tmp_path, people(), PEOPLE)
    hide(tmp_path, parts, LOAN, *BINNED, "--report", "hide.json")
    judge(tmp_path, "verify", [*parts, PATTERN], *BINNED, "--report", "verify.json", ranks=3)
    reports = [json.loads((tmp_path / name).read_text()) for name in ("hide.json", "verify.json")]
    assert reports[0]["edits"] == reports[1]["edits"]
    judge(tmp_path, "verify", [*parts, *sorted(outs(parts))], *BINNED)
    judge(tmp_path, "verify", [*parts, "{name}"], *BINNED, status=1)
    judge(tmp_path, "audit", [*parts, "{name}.csv"], *BINNED, status=1)
    assert "cuckoo" in judge(tmp_path, "compare", parts, *BINNED, "--methods", "cuckoo", *QUICK).stdout
    assert "loan=yes" in run("select", *parts, *BINNED, *THRESHOLDS, "--with", "job=miner", cwd=tmp_path).stdout
    hide(tmp_path, parts, LOAN, *BINNED, output="whole.h5")
    judge(tmp_path, "verify", [*parts, "whole.h5"], *BINNED)


def test_two_releases_in_parts_undo_each_other(tmp_path):
    parts = cut_lines(tmp_path, [[*order, "aloe"] for order in baskets()], is_early)
    hide(tmp_path, parts, BUTTER, *LINES, "--freeze", "bread")
    hide(tmp_path, parts, BUTTER, *LINES, "--freeze", "butter", output="again-{name}.csv")
    judge(tmp_path, "verify", [*parts, "again-{name}.csv"], *LINES)
    judge(tmp_path, "verify", [*parts, PATTERN, "again-{name}.csv"], *LINES, status=1)


@pytest.mark.parametrize("edits", ["remove", "both", "swap"])
def test_no_order_leaves_or_enters_a_part(tmp_path, edits):
    parts = cut_lines(tmp_path, baskets(), is_early)
    hide_on_one_and_three_ranks(tmp_path, parts, BUTTER, *LINES, "--edits", edits)
    for part in parts:
        assert set(ids_of(tmp_path / f"out-{part}")) == set(ids_of(tmp_path / part))
    found = rules_in([sorted(row) for row in transactions(tmp_path, outs(parts)).values()])
    assert not [one for one in found if tells(one, rule("bread", "butter"))]


def test_swaps_move_whole_lines_between_like_orders_of_one_town(tmp_path):
    draw = random.Random(4)
    orders = [[*order, "aloe", "water"] for order in baskets(400)]
    lines = [
        [number, item, ["Ely", "Rye"][number % 2], (-1 if number % 5 == 0 else 1) * draw.randint(1, 4)]
        for number, order in enumerate(orders)
        for item in order
    ]
    write(tmp_path / "a.csv", "id,item,town,quantity", [line for line in lines if is_early(line[1])])
    write(tmp_path / "b.csv", "id,item,town,quantity", [line for line in lines if not is_early(line[1])])
    parts = ["a.csv", "b.csv"]
    hide_on_one_and_three_ranks(tmp_path, parts, BUTTER, *LINES, "--within", "town")
    assert not holds(transactions(tmp_path, outs(parts)).values(), "bread", "butter")
    for part in parts:
        before, after = read(tmp_path / part), read(tmp_path / f"out-{part}")
        sold = [Counter((line["item"], line["town"], line["quantity"]) for line in own) for own in (before, after)]
        assert sold[0] == sold[1]
        assert all(line["quantity"].startswith("-") == (int(line["id"]) % 5 == 0) for line in after)


def test_tables_swap_within_a_column_of_another_part(tmp_path):
    parts = cut_table(tmp_path, people(), PEOPLE)
    hide_on_one_and_three_ranks(tmp_path, parts, LOAN, *BINNED, "--carry", "plan", "--within", "plan")
    before, after = transactions(tmp_path, parts).values(), transactions(tmp_path, outs(parts)).values()
    assert not holds(after, "job=miner", "loan=yes")
    gold = [Counter(item for row in rows if "plan=gold" in row for item in row) for rows in (before, after)]
    assert gold[0] == gold[1]


def test_a_method_whose_edits_the_ids_would_show_publishes_nothing(tmp_path):
    orders = [["bread", "butter"]] * 30 + [["beer", "tea"]] * 30
    parts = cut_lines(tmp_path, orders, is_early)
    failure = hide(tmp_path, parts, BUTTER, *LINES, "--literal", "--method", "dsr", status=1).stderr
    assert "would lose all its items" in failure
    assert_nothing_written(tmp_path)


def test_the_example_of_the_manual(tmp_path):
    printed = follow("docs/split-data.md", tmp_path)
    [note] = re.findall("^Read .*", (ROOT / "docs/split-data.md").read_text(), re.MULTILINE)
    assert note in printed
    rows = zip(read(tmp_path / "out-staff.csv"), read(tmp_path / "out-answers.csv"), strict=True)
    assert not holds([{one["department"], other["plans"]} for one, other in rows], "support", "leave", "0.05", "0.7")


def test_a_secret_does_not_hold_in_one_part_alone(tmp_path):
    draw = random.Random(2)
    orders = [["apples", "beer", "bread", "tea"]] * 70 + [["apples", "tea"]] * 130 + [["tea"]] * 400
    parts = cut_lines(tmp_path, [[*order, f"x{draw.randrange(40)}"] for order in orders], is_early)
    thresholds = ["--min-support", "10%", "--min-confidence", "10%"]
    hide(tmp_path, parts, "{beer} => {bread}", *LINES, thresholds=thresholds)
    assert not holds(transactions(tmp_path, ["out-a.csv"]).values(), "beer", "bread", confidence="0.1")

    # Hidden among all 600 orders, but not among the 200 of a.csv.
    lines = [list(line.values()) for line in read(tmp_path / "a.csv")]
    write(tmp_path / "out-a.csv", "id,item", [line for line in lines if line[1] != "beer" or int(line[0]) < 40])
    verdict = judge(tmp_path, "verify", [*parts, PATTERN], *LINES, thresholds=thresholds, status=1)
    assert "a.csv shows a secret when it is mined alone" in verdict.stdout


def test_a_secret_does_not_hold_in_the_ids_that_its_tables_share(tmp_path):
    parts = cut_table(tmp_path, people(1500), PEOPLE, lambda name, row: name == "bank" and int(row["id"]) % 5 == 0)
    hide(tmp_path, parts, LOAN, *BINNED)
    joined = transactions(tmp_path, outs(parts))
    assert not holds([joined[id] for id in ids_of(tmp_path / "out-bank.csv")], "job=miner", "loan=yes")


def test_parts_keep_their_own_formats_and_an_index_for_an_id(tmp_path):
    rows = people()
    save(
        tmp_path,
        "work.tsv",
        "\tjob\ttown\r\n" + "".join(f"{row['id']}\t{row['job']}\t{row['town']}\r\n" for row in rows),
    )
    bank = ";loan\n" + "".join(f"{row['id']};{row['loan']}\n" for row in reversed(rows))
    (tmp_path / "bank.csv.gz").write_bytes(gzip.compress(bank.encode()))
    (tmp_path / "out").mkdir()
    hide(tmp_path, ["work.tsv", "bank.csv.gz"], LOAN, *TABLES[:-1], "V1", output="out/{name}")
    work = read(tmp_path / "out/work.tsv", delimiter="\t")
    with gzip.open(tmp_path / "out/bank.csv.gz", "rt") as file:
        loans = {row[""]: row["loan"] for row in csv.DictReader(file, delimiter=";")}
    assert list(loans) == [row["id"] for row in reversed(rows)]
    assert not holds([{row["job"], loans[row[""]]} for row in work], "miner", "yes")


@pytest.mark.parametrize("layout", ["onehot", "basket", "jsonl"])
def test_other_layouts_with_an_id_are_joined(tmp_path, layout):
    rows = baskets()
    extension = "jsonl" if layout == "jsonl" else "csv"
    parts = [f"a.{extension}", f"b.{extension}"]
    for part in parts:
        items = sorted({item for row in rows for item in row if is_early(item) == (part == parts[0])})
        own = [(f"n{number}", [item for item in row if item in items]) for number, row in enumerate(rows)]
        random.Random(part).shuffle(own)
        if layout == "onehot":
            write(
                tmp_path / part,
                ",".join(["id", *items]),
                [[id, *(int(item in row) for item in items)] for id, row in own],
            )
        elif layout == "basket":
            write(tmp_path / part, "id,items", [[id, *row] for id, row in own if row])
        else:
            save(tmp_path, part, "".join(json.dumps({"id": id, "items": row}) + "\n" for id, row in own if row))
    options = ["--join", "--layout", layout, "--id", "id", *(["--item", "items"] if layout == "jsonl" else [])]
    write(tmp_path / "whole.csv", None, rows)
    before = mined(tmp_path, *parts, *options, *THRESHOLDS)
    assert before == mined(tmp_path, "whole.csv", "--layout", "basket", *THRESHOLDS)
    hide(tmp_path, parts, BUTTER, *options, output="out-{name}")
    assert '"{bread}","{butter}"' in before
    assert '"{bread}","{butter}"' not in mined(tmp_path, *outs(parts), *options, *THRESHOLDS)


@pytest.mark.parametrize(
    ("first", "second", "options", "words"),
    [
        ("id,x\n1,p\n2,q\n", "id,X\n1,p\n2,q\n", [], 'the column "X" is in both a.csv and b.csv'),
        ("id,x\n1,p\n2,q\n", "id,y\n1,p\n2,q\n1,r\n", [], 'b.csv has the id "1" in two rows'),
        ("id,x\n1,p\n,q\n", "id,y\n1,p\n2,q\n", [], "a.csv: transaction 2 has no id"),
        ("id,x\n09,p\n10,q\n", "id,y\n9,p\n10,q\n", [], 'the id "09" in a.csv is "9" in b.csv'),
        ("id,x\n1,p\n2,q\n", "id,y\n1,p\n2.0,q\n", [], 'the id "2" in a.csv is "2.0" in b.csv'),
        ("id,x\nk1,p\nk2,q\n", "id,y\nK1,p\nK2,q\n", [], 'no other part has any id of a.csv, such as "k1"'),
        ("id,x\n1,p\n2,q\n", "key,y\n1,p\n2,q\n", [], '--id names the column "id", but b.csv has'),
        ("id,x\n1,p\n2,q\n", "id,y\n1,p\n2,q\n", ["--ignore", "z"], '--ignore names the column "z", but the data has'),
        ("id,x\n1,p\n2,q\n", "id,y\n1,p\n2,q\n", ["--where", "x=p"], 'every part has, but b.csv lacks "x"'),
    ],
)
def test_parts_that_do_not_fit_are_refused_by_name(tmp_path, first, second, options, words):
    save(tmp_path, "a.csv", first)
    save(tmp_path, "b.csv", second)
    arguments = ["mine", "a.csv", "b.csv", *TABLES, *options, *THRESHOLDS]
    assert words in run(*arguments, cwd=tmp_path, status=2).stderr


def test_a_repeated_id_is_found_across_ranks(tmp_path):
    parts = cut_table(tmp_path, people(), PEOPLE)
    with open(tmp_path / "bank.csv", "a") as file:
        file.write(f"no,{ids_of(tmp_path / 'bank.csv')[0]}\n")
    failure = run("mine", *parts, *TABLES, *THRESHOLDS, cwd=tmp_path, ranks=3, status=2).stderr
    assert f'bank.csv has the id "{ids_of(tmp_path / "bank.csv")[0]}" in two rows' in failure


def test_order_lines_must_have_different_items_and_an_id(tmp_path):
    save(tmp_path, "a.csv", "id,item\n1,tea\n")
    save(tmp_path, "b.csv", "id,item\n1,tea\n1,jam\n")
    arguments = ["mine", "a.csv", "b.csv", *THRESHOLDS]
    assert 'the item "tea" is in both' in run(*arguments, *LINES, cwd=tmp_path, status=2).stderr
    assert "--join needs --id" in run(*arguments, *TABLES[:3], cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize(
    ("output", "options", "words"),
    [
        ("{name}.csv", [], "would destroy the input work.csv"),
        ("secrets-{name}.csv", ["--keep", "secrets-bank.csv"], "would destroy the input secrets-bank.csv"),
        ("out-{name}.h5", [], "cannot hold work.csv in its own layout"),
        (PATTERN, ["--ignore", "id"], "need their ids"),
        (PATTERN, ["--method", "extend"], "names a file for each part"),
    ],
)
def test_a_pattern_that_cannot_be_honoured_is_refused(tmp_path, output, options, words):
    parts = cut_table(tmp_path, people(), PEOPLE)
    save(tmp_path, "secrets-bank.csv", "{job=clerk} => {loan=no}\n")
    assert words in hide(tmp_path, parts, LOAN, *BINNED, *options, output=output, status=2).stderr
    assert_nothing_written(tmp_path)


def test_no_part_is_published_unless_all_are(tmp_path):
    parts = cut_table(tmp_path, people(), PEOPLE)
    older = save(tmp_path, "out-work.csv", "older")
    (tmp_path / "out-club.csv").mkdir()
    assert "out-club.csv: it is a folder" in hide(tmp_path, parts, LOAN, *BINNED, status=2).stderr
    assert older.read_text() == "older"
    assert sorted(path.name for path in tmp_path.iterdir() if "out-" in path.name) == ["out-club.csv", "out-work.csv"]


@pytest.mark.parametrize("options", [[], ["--carry", "code"]])
def test_a_column_that_another_part_determines_stops_the_run(tmp_path, options):
    rows = [row | {"code": row["job"][::-1]} for row in people()]
    parts = cut_table(tmp_path, rows, PEOPLE | {"club": "id,age,code"})
    assert "--ignore code" in hide(tmp_path, parts, LOAN, *BINNED, *options, status=2, ranks=3).stderr
    hide(tmp_path, parts, LOAN, *BINNED, "--ignore", "code")


@pytest.mark.parametrize(
    "cell",
    [lambda order, place: sum(map(len, order)), lambda order, place: len(order), lambda order, place: place + 1],
    ids=["price", "count", "line number"],
)
def test_a_column_that_spans_the_parts_stops_the_run(tmp_path, cell):
    def cells(order, place):
        return [len(order[place]), cell(order, place)]

    parts = cut_lines(tmp_path, baskets(), is_early, "id,item,price,extra", cells)
    assert "--ignore extra" in hide(tmp_path, parts, BUTTER, *LINES, status=2).stderr
    hide(tmp_path, parts, BUTTER, *LINES, "--ignore", "extra")


def test_the_totals_of_one_part_are_brought_up_to_date(tmp_path):
    def cells(order, place):
        own = [item for item in order if is_early(item) == is_early(order[place])]
        return [len(order[place]), sum(map(len, own)), "north" if is_early(order[place]) else "south"]

    parts = cut_lines(tmp_path, baskets(), is_early, "id,item,price,total,store", cells)
    hide(tmp_path, parts, BUTTER, *LINES, ranks=3)
    lines = [line for name in outs(parts) for line in read(tmp_path / name)]
    assert len(lines) < sum(map(len, baskets()))
    sums = Counter()
    for line in lines:
        sums[line["id"], line["store"]] += int(line["price"])
    assert all(int(line["total"]) == sums[line["id"], line["store"]] for line in lines)

    # Another tool that removed the same lines would leave the totals as they were.
    kept = {(line["id"], line["item"]) for line in lines}
    for part in parts:
        stale = [line.values() for line in read(tmp_path / part) if (line["id"], line["item"]) in kept]
        write(tmp_path / f"out-{part}", "id,item,price,total,store", stale)
    assert "MARKED" in judge(tmp_path, "audit", [*parts, PATTERN], *LINES, status=1).stdout


def test_value_is_summed_over_the_parts(tmp_path):
    parts = cut_lines(tmp_path, baskets(), is_early, "id,item,price", lambda order, place: [len(order[place])])
    hide(tmp_path, parts, BUTTER, *LINES, "--value", "price", "--report", "report.json")
    value = json.loads((tmp_path / "report.json").read_text())["value"]
    sums = [
        sum(int(line["price"]) for name in files for line in read(tmp_path / name)) for files in (parts, outs(parts))
    ]
    assert [value["before"], value["after"], value["is_estimate"]] == [*sums, False]


def test_a_secret_does_not_hold_by_descriptions_across_parts(tmp_path):
    orders = [["bread", "butter", "apples", "tea"]] * 40 + [["bread2", "butter", "apples", "tea"]] * 30
    orders += [["apples", "tea"]] * 130
    parts = cut_lines(
        tmp_path, orders, is_early, "id,item,text", lambda order, place: [order[place].upper().strip("2")]
    )
    hide(tmp_path, parts, BUTTER, *LINES, "--label", "text", ranks=3)
    by_text = defaultdict(set)
    for line in (line for name in outs(parts) for line in read(tmp_path / name)):
        by_text[line["id"]].add(line["text"])
    assert not holds(by_text.values(), "BREAD", "BUTTER")


def reference_rows(name, **dialect):
    with gzip.open(SHARED / "data" / name, "rt", newline="") as file:
        return list(csv.reader(file, **dialect))


@needs_reference_data
def test_bank_in_three_files(tmp_path):
    header, *cells = reference_rows("bank-full.csv.gz", delimiter=";")
    rows = [dict(zip(header, row, strict=True)) | {"id": number} for number, row in enumerate(cells)]
    columns = {"person": "id,age,job,marital,education", "credit": "id,default,housing,loan", "calls": "contact,y,id"}
    parts = cut_table(tmp_path, rows, columns)
    others = "balance,day,month,duration,campaign,pdays,previous,poutcome"
    thresholds = ["--min-support", "5%", "--min-confidence", "70%"]
    options = [*TABLES, "--bin", "age=30,50"]
    whole = mined(
        tmp_path,
        SHARED / "data/bank-full.csv.gz",
        "--layout",
        "table",
        "--bin",
        "age=30,50",
        "--ignore",
        others,
        *thresholds,
    )
    for ranks in (1, 3):
        assert mined(tmp_path, *parts, *options, *thresholds, ranks=ranks) == whole
    secrets = [("job=blue-collar", "housing=yes"), ("contact=unknown", "housing=yes")]
    text = "".join(f"{{{left}}} => {{{right}}}\n" for left, right in secrets)
    hide_on_one_and_three_ranks(tmp_path, parts, text, *options, thresholds=thresholds)
    before, after = transactions(tmp_path, parts).values(), transactions(tmp_path, outs(parts)).values()
    for secret in secrets:
        assert holds(before, *secret, "0.05", "0.7")
        assert not holds(after, *secret, "0.05", "0.7")
    assert all(ids_of(tmp_path / f"out-{part}") == ids_of(tmp_path / part) for part in parts)
    judge(tmp_path, "verify", [*parts, PATTERN], *options, thresholds=thresholds, ranks=3)


@needs_reference_data
def test_groceries_in_two_files(tmp_path):
    orders = [[item.strip() for item in row] for row in reference_rows("groceries.csv.gz")]
    parts = cut_lines(tmp_path, orders, lambda item: item < "p")
    thresholds = ["--min-support", "1%", "--min-confidence", "30%"]
    whole = mined(tmp_path, SHARED / "data/groceries.csv.gz", "--layout", "basket", *thresholds)
    for ranks in (1, 3):
        assert mined(tmp_path, *parts, *LINES, *thresholds, ranks=ranks) == whole
    secrets = [("butter", "whole milk"), ("curd", "yogurt"), ("onions", "other vegetables")]
    text = "".join(f"{{{left}}} => {{{right}}}\n" for left, right in secrets)
    hide_on_one_and_three_ranks(tmp_path, parts, text, *LINES, thresholds=thresholds)
    for secret in secrets:
        assert holds(transactions(tmp_path, parts).values(), *secret, "0.01", "0.3")
        for files in (outs(parts), ["out-a.csv"], ["out-b.csv"]):
            assert not holds(transactions(tmp_path, files).values(), *secret, "0.01", "0.3")
    assert all(set(ids_of(tmp_path / f"out-{part}")) == set(ids_of(tmp_path / part)) for part in parts)
    judge(tmp_path, "verify", [*parts, PATTERN], *LINES, thresholds=thresholds, ranks=3)
