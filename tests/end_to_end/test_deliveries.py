"""`hide --sent`, and `verify` and `audit` of several releases."""

import csv
import gzip
import json
import random
from collections import Counter, defaultdict
from itertools import chain, combinations_with_replacement
from math import ceil, sqrt
from statistics import mean, pstdev

import pytest
from program import SHARED, needs_reference_data, run
from shop import QUICK, SECRETS, THRESHOLDS, Shop, baskets, read_rows, rule, rules_in, tells, write_rows
from test_readme import follow
from text_files import save, stored_rows
from ties import Baskets

HIDDEN = [rule("bread", "butter"), rule("beer crisps", "nuts")]
MONTHS = [baskets(rows, seed) for seed, rows in enumerate([240, 120, 400])]
ORDERS = ["--id", "order", "--item", "item"]


def runs_of(deliveries):
    for first, last in combinations_with_replacement(range(len(deliveries)), 2):
        yield [row for delivery in deliveries[first : last + 1] for row in delivery]


def told_in(rows, secrets=HIDDEN):
    return [found for found in rules_in(rows) if any(tells(found, secret) for secret in secrets)]


def sent(paths):
    return [word for path in paths for word in ("--sent", path)]


class Owner:
    """Runs the commands in a folder, with one list of secrets and one way to read the data."""

    def __init__(self, folder, *options, secrets=SECRETS, thresholds=THRESHOLDS):
        self.folder = folder
        self.options = [*options, *thresholds, "--rules", save(folder, "secrets.txt", secrets).name]

    def run(self, *arguments, **options):
        return run(*arguments, *self.options, cwd=self.folder, **options)

    def hide(self, data, release, *arguments, earlier=(), **options):
        effort = [] if "--method" in arguments else QUICK
        done = self.run("hide", data, "-o", release, *sent(earlier), *effort, *arguments, **options)
        assert (self.folder / release).exists() == (done.returncode == 0)
        assert not list(self.folder.glob(".*"))
        return done

    def deliver(self, name, texts, *arguments, only_new=False, **options):
        """Saves each text in turn as the data, and delivers it."""
        releases = []
        for number, text in enumerate(texts):
            save(self.folder, name, gzip.compress(text.encode()) if name.endswith(".gz") else text)
            release = f"{number}.{name.split('.', 1)[1]}"
            increment = ["--only-new"] * (only_new and number > 0)
            self.hide(name, release, *arguments, *increment, earlier=releases, **options)
            releases.append(release)
        return releases

    def text(self, name):
        content = (self.folder / name).read_bytes()
        return (gzip.decompress(content) if name.endswith(".gz") else content).decode()

    def leaks(self, *files, command="verify", **options):
        self.run(command, *files, "--report", "report.json", **options)
        return json.loads(self.text("report.json"))["leaks"]


def so_far(months):
    return [[row for month in months[: count + 1] for row in month] for count in range(len(months))]


def as_dat(rows):
    return "".join(" ".join(row) + "\n" for row in rows)


def as_orders(rows):
    lines = [f'{number},"{item}",me,{len(item)}.50' for number, row in enumerate(rows) for item in row]
    random.Random(len(rows)).shuffle(lines)
    return "\r\n".join(["order,item,buyer,price", *lines])


def from_orders(text):
    orders = defaultdict(list)
    for line in csv.DictReader(text.splitlines()):
        orders[int(line["order"])].append(line["item"])
    return [sorted(orders[number]) for number in sorted(orders)]


def as_json(rows):
    return "".join(json.dumps({"key": key, "items": row}) + "\n" for key, row in reversed(list(enumerate(rows))))


def from_json(text):
    return [line["items"] for line in sorted(map(json.loads, text.splitlines()), key=lambda line: line["key"])]


ITEMS = sorted({item for month in MONTHS for row in month for item in row})


def as_flags(rows):
    lines = [["", *ITEMS], *([number, *(int(item in row) for item in ITEMS)] for number, row in enumerate(rows))]
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


def from_flags(text):
    lines = list(csv.DictReader(text.splitlines()))
    assert [int(line[""]) - int(lines[0][""]) for line in lines] == list(range(len(lines)))
    return [[item for item in ITEMS if line[item] == "1"] for line in lines]


LAYOUTS = {
    "plain": ("data.dat.gz", [], as_dat, lambda text: [line.split() for line in text.splitlines()]),
    "order lines": ("data.csv", [*ORDERS, "--ignore", "buyer"], as_orders, from_orders),
    "newest first": ("data.jsonl", ["--id", "key", "--item", "items"], as_json, from_json),
    "with an index": ("data.csv", ["--layout", "onehot"], as_flags, from_flags),
}


@pytest.mark.parametrize("only_new", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_run_of_deliveries_holds_a_secret_and_no_sent_line_changes(tmp_path, layout, only_new):
    name, options, write, read = LAYOUTS[layout]
    owner = Owner(tmp_path, *options)
    releases = owner.deliver(name, map(write, so_far(MONTHS)), only_new=only_new)
    texts = [owner.text(release) for release in releases]
    deliveries = [read(text)[0 if only_new else -len(month) :] for text, month in zip(texts, MONTHS, strict=True)]
    assert only_new or (texts[2].startswith(texts[1]) and texts[1].startswith(texts[0]))
    assert "buyer" not in texts[-1]
    for delivery, month in zip(deliveries, MONTHS, strict=True):
        assert told_in(month)
        assert all(row and set(row) <= set(true) for row, true in zip(delivery, month, strict=True))
    assert not any(map(told_in, runs_of(deliveries)))
    assert owner.leaks(name, *releases) == []


@pytest.mark.parametrize("layout", ["plain", "order lines", "newest first"])
def test_a_delivery_is_the_same_on_any_ranks(tmp_path, layout):
    name, options, write, _ = LAYOUTS[layout]
    owner = Owner(tmp_path, *options)
    first, second, third = owner.deliver(name, map(write, so_far(MONTHS)))
    owner.hide(name, "on3-" + third, earlier=[first, second], ranks=3)
    assert owner.text("on3-" + third) == owner.text(third)


def test_hdf5_is_delivered_as_text_is(tmp_path):
    owner = Owner(tmp_path)
    owner.deliver("data.dat", map(as_dat, so_far(MONTHS[:2])))
    run("convert", "data.dat", "-o", "data.h5", cwd=tmp_path)
    run("convert", "0.dat", "-o", "0.h5", cwd=tmp_path)
    owner.hide("data.h5", "1.h5", earlier=["0.h5"], ranks=2)
    assert stored_rows(tmp_path / "1.h5") == list(map(set, read_rows(tmp_path / "1.dat")))
    assert "0.h5 has another layout" in owner.hide("data.dat", "2.dat", earlier=["0.h5"], status=2).stderr
    owner.hide("data.dat", "2.dat", "--only-new", earlier=["0.h5"])
    assert owner.text("0.dat") + owner.text("2.dat") == owner.text("1.dat")


def staff(rows, seed, questions=3):
    chance = random.Random(seed)
    made = []
    for _ in range(rows):
        team = chance.choice(["sales", "support", "stores"])
        plan = "leave" if chance.random() < (0.8 if team == "support" else 0.2) else "stay"
        made.append(
            [f"team={team}", f"plan={plan}", *(f"q{number}={chance.choice('abc')}" for number in range(questions))]
        )
    return made


def as_table(rows):
    lines = [[cell.split("=")[0] for cell in rows[0]], *([cell.split("=")[1] for cell in row] for row in rows)]
    return "".join(",".join(line) + "\n" for line in lines)


def from_table(text):
    return [[f"{column}={value}" for column, value in line.items()] for line in csv.DictReader(text.splitlines())]


@pytest.mark.parametrize("edits", [[], ["--edits", "replace"], ["--within", "q0"]])
def test_a_table_is_delivered_again(tmp_path, edits):
    months = [staff(300, seed) for seed in range(3)]
    owner = Owner(tmp_path, "--layout", "table", secrets="{team=support} => {plan=leave}\n")
    releases = owner.deliver("data.csv", map(as_table, so_far(months)), *edits, only_new=True)
    deliveries = [from_table(owner.text(release)) for release in releases]
    assert not any(told_in(rows, [rule("team=support", "plan=leave")]) for rows in runs_of(deliveries))
    assert all(not cell.endswith("=") for delivery in deliveries for row in delivery for cell in row)
    assert owner.leaks("data.csv", *releases, command="audit") == []


@pytest.mark.parametrize("layout", ["order lines", "table"])
def test_a_secret_stays_erased_in_every_run(tmp_path, layout):
    if layout == "table":
        months, sides = [staff(300, seed, 7) for seed in range(4)], ("team=support", "plan=leave")
        options, write, read = ["--layout", "table"], as_table, from_table
    else:
        months, sides = [baskets(300, seed) for seed in range(4)], ("bread", "butter")
        _, options, write, read = LAYOUTS[layout]
    owner = Owner(tmp_path, "--erase", *options, secrets=" => ".join(f"{{{side}}}" for side in sides))
    releases = owner.deliver("data.csv", map(write, so_far(months)), only_new=True)
    deliveries = [read(owner.text(release)) for release in releases]
    assert all(Baskets(month).association(*sides) > 4 for month in months)
    assert all(abs(Baskets(rows).association(*sides)) <= 2 for rows in runs_of(deliveries))
    assert owner.leaks("data.csv", *releases) == []
    printed = owner.run("audit", "data.csv", *releases).stdout
    assert printed.startswith("Passed: every secret is erased") and "thresholds" not in printed
    plain = Owner(tmp_path, "--literal", *options, secrets=owner.text("secrets.txt"))
    assert "still meet" not in plain.run("audit", "data.csv", *releases).stdout
    owner.hide("data.csv", "anew.csv")
    assert owner.leaks("data.csv", *releases, "anew.csv", status=1)
    save(tmp_path, "true.csv", write(months[0]))
    assert "already out" in owner.hide("data.csv", "new.csv", "--only-new", earlier=["true.csv"], status=1).stderr


def test_swaps_keep_the_totals_of_each_delivery(tmp_path):
    owner = Owner(tmp_path, *ORDERS)
    releases = owner.deliver("data.csv", map(as_orders, so_far(MONTHS)), "--edits", "swap", only_new=True)
    deliveries = [from_orders(owner.text(release)) for release in releases]
    for delivery, month in zip(deliveries, MONTHS, strict=True):
        assert Counter(chain(*delivery)) == Counter(chain(*month))
    assert not any(map(told_in, runs_of(deliveries)))


def mixed(both, left, rest, seed=0):
    rows = [["a", "b"]] * both + [["a"]] * left + [[]] * rest
    chance = random.Random(seed)
    return chance.sample([[*row, f"x{chance.randrange(30)}"] for row in rows], len(rows))


# One month lacks the confidence and the next lacks the support, but together they have both.
UNSURE, RARE = mixed(270, 230, 500), mixed(80, 0, 920, seed=1)


@pytest.fixture
def literal(tmp_path):
    return Owner(tmp_path, "--literal", secrets="# one secret\n{a} => {b}\n")


@pytest.mark.parametrize("options", [[], ["--method", "dsr"], ["--edits", "both"]])
def test_months_that_hide_a_secret_in_different_ways_do_not_add_up_to_it(literal, options):
    quiet = mixed(0, 0, 3000, seed=2)
    for name, rows in {"0.dat": quiet, "1.dat": UNSURE, "2.dat": RARE, "data.dat": quiet + UNSURE + RARE}.items():
        write_rows(literal.folder / name, rows)
    assert [rule("a", "b") in rules_in(rows) for rows in runs_of([quiet, UNSURE, RARE])].count(True) == 1
    [leak] = literal.leaks("data.dat", "0.dat", "1.dat", "2.dat", "--allow-unchanged", status=1)
    assert leak["lines"] == [2] and "1.dat to 2.dat" in leak["how"]
    literal.hide("data.dat", "new.dat", "--only-new", *options, earlier=["0.dat", "1.dat"])
    new = read_rows(literal.folder / "new.dat")
    assert not any(rule("a", "b") in rules_in(rows) for rows in runs_of([quiet, UNSURE, new]))


def test_verify_takes_one_growing_file_from_another(literal):
    months = [mixed(0, 0, 2000), mixed(150, 0, 350)]
    for name, rows in zip(["0.dat", "1.dat"], so_far(months), strict=True):
        write_rows(literal.folder / name, rows)
    literal.run("verify", "1.dat", "1.dat", "--allow-unchanged")
    for files in (["0.dat", "1.dat"], ["1.dat", "0.dat"]):
        [leak] = literal.leaks("1.dat", *files, "--allow-unchanged", status=1)
        assert "1.dat" in leak["how"]


def test_a_count_is_kept_to_in_all_the_deliveries_together(tmp_path):
    owner = Owner(tmp_path, "--literal", secrets="a => b\n", thresholds=["--min-count", 50, "--min-confidence", "60%"])
    months = [mixed(20, 0, 80, seed) for seed in range(4)]
    releases = owner.deliver("data.dat", map(as_dat, so_far(months)), "--allow-unchanged")
    counts = [sum(row[:2] == ["a", "b"] for row in read_rows(tmp_path / release)) for release in releases]
    assert counts[0] == 20 and 25 <= counts[-1] <= 43


def test_a_secret_that_was_sent_is_out(literal):
    for name, rows in {"0.dat": UNSURE, "1.dat": RARE, "data.dat": UNSURE + RARE + UNSURE}.items():
        write_rows(literal.folder / name, rows)
    message = literal.hide("data.dat", "new.dat", earlier=["0.dat", "1.dat"], status=1).stderr
    assert "already out" in message and "secrets.txt, line 2 in the deliveries 0.dat to 1.dat" in message


def test_too_few_new_rows_publish_nothing(literal):
    near = mixed(99, 0, 901)
    write_rows(literal.folder / "0.dat", near)
    write_rows(literal.folder / "data.dat", near + mixed(3, 0, 2))
    message = literal.hide("data.dat", "new.dat", earlier=["0.dat"], status=1).stderr
    assert "too few" in message and "line 2" in message
    write_rows(literal.folder / "data.dat", near + mixed(30, 0, 300))
    literal.hide("data.dat", "new.dat", earlier=["0.dat"])


def test_a_few_long_rows_are_delivered_although_they_cannot_be_mined(tmp_path):
    long_row = ["bread", "butter", *(f"x{item}" for item in range(60))]
    owner = Owner(tmp_path)
    owner.deliver("data.dat", map(as_dat, so_far([MONTHS[0], [long_row, *MONTHS[1][:4]]])), only_new=True)
    new = read_rows(tmp_path / "1.dat")
    assert len(new) == 5 and len(new[0]) == 61
    assert not any({"bread", "butter"} <= set(row) for row in new)
    save(tmp_path, "secrets.txt", "{x1, *} => {*}\n")
    assert "too few" in owner.hide("data.dat", "2.dat", earlier=["0.dat"], status=1).stderr


def test_each_secret_stays_near_a_depth_of_its_own(tmp_path):
    pairs = [[f"a{number}", f"b{number}"] for number in range(12)]
    chance = random.Random(1)
    months = [[[*chance.choice(pairs), f"x{chance.randrange(30)}"] for _ in range(6000)] for _ in range(7)]
    thresholds = ["--min-support", "5%", "--min-confidence", "60%"]
    owner = Owner(tmp_path, secrets="".join(f"{a} => {b}\n" for a, b in pairs), thresholds=thresholds)
    releases = owner.deliver("data.dat", map(as_dat, so_far(months)), "--edits", "remove", only_new=True)
    depths = defaultdict(list)
    for release in releases[1:]:
        rows = Counter(tuple(row[:2]) for row in read_rows(tmp_path / release))
        for a, b in pairs:
            depths[a].append((300 - rows[a, b]) / sqrt(300 * 0.95))
    assert all(0.1 < max(own) - min(own) < 1.2 and min(own) >= 1 for own in depths.values())
    # Fresh draws would leave the means within about a quarter of each other.
    assert pstdev(map(mean, depths.values())) > 0.35


@pytest.fixture
def delivered(tmp_path):
    """An owner who has sent one month, and has a second."""
    owner = Owner(tmp_path)
    owner.deliver("data.dat", [as_dat(MONTHS[0])])
    write_rows(tmp_path / "data.dat", MONTHS[0] + MONTHS[1])
    return owner


def test_the_summary_ends_by_saying_how_to_deliver_again(delivered):
    for earlier in ([], ["0.dat"]):
        done = delivered.hide("data.dat", "new.dat", earlier=earlier)
        assert "Keep the release" in done.stdout.splitlines()[-1] and "--sent" in done.stdout.splitlines()[-1]
    assert "120 new rows" in done.stdout


def test_a_month_may_have_nothing_to_hide(delivered):
    write_rows(delivered.folder / "data.dat", MONTHS[0] + [["tea", "rice"]] * 2000)
    delivered.hide("data.dat", "new.dat", "--only-new", earlier=["0.dat"])
    assert delivered.text("new.dat") == "tea rice\n" * 2000


def test_a_rule_is_kept_in_the_whole_although_the_new_rows_lack_it(delivered):
    save(delivered.folder, "keep.txt", "{milk} => {tea}\n")
    write_rows(delivered.folder / "data.dat", MONTHS[0] + [row for row in MONTHS[1] if "milk" not in row])
    delivered.hide("data.dat", "new.dat", "--keep", "keep.txt", earlier=["0.dat"])
    assert rule("milk", "tea") in rules_in(read_rows(delivered.folder / "new.dat"))


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_sent_file_that_does_not_fit_is_refused_with_its_first_such_row(delivered, ranks):
    rows = read_rows(delivered.folder / "0.dat")

    def refusal(changed):
        write_rows(delivered.folder / "bad.dat", changed)
        return delivered.hide("data.dat", "new.dat", earlier=["bad.dat"], status=2, ranks=ranks).stderr

    assert "row 200 has an item that the data lacks" in refusal([*rows[:199], ["caviar"], *rows[200:]])
    assert "row 361 lies beyond" in refusal(rows + MONTHS[1] + MONTHS[2])
    named = int(refusal(rows[:100] + rows[101:]).split("bad.dat cannot be a release of this data: row ")[1].split()[0])
    assert 101 <= named <= 105


def test_sent_files_must_make_sense_together(delivered):
    def refusal(*earlier, options=()):
        return delivered.hide("data.dat", "new.dat", *options, earlier=earlier, status=2).stderr

    delivered.hide("data.dat", "1.dat", earlier=["0.dat"])
    delivered.hide("data.dat", "anew.dat")
    assert "nothing to deliver" in refusal("0.dat", "1.dat")
    assert "the oldest first" in refusal("1.dat", "0.dat")
    assert "in another form" in refusal("0.dat", "anew.dat")
    assert "--only-new needs --sent" in refusal(options=["--only-new"])
    assert "cannot honour --sent" in refusal("0.dat", options=["--method", "extend"])
    assert (
        "would destroy the input"
        in delivered.run("hide", "data.dat", "-o", "0.dat", "--sent", "0.dat", status=2).stderr
    )


def test_an_order_that_has_changed_stays_as_it_was_sent_and_one_that_is_gone_is_named(tmp_path):
    owner = Owner(tmp_path, *ORDERS)
    owner.deliver("data.csv", [as_orders(MONTHS[0])])
    rows = MONTHS[0] + MONTHS[1]
    longest = rows.index(max(MONTHS[0], key=len))
    rows[longest] = rows[longest][1:]
    rows[7] = [*rows[7], "late"]
    save(tmp_path, "data.csv", as_orders(rows))
    owner.hide("data.csv", "1.csv", earlier=["0.csv"])
    assert from_orders(owner.text("1.csv"))[:240] == from_orders(owner.text("0.csv"))
    rows[7] = []
    save(tmp_path, "data.csv", as_orders(rows))
    assert 'the order "7" is not in the data' in owner.hide("data.csv", "2.csv", earlier=["0.csv"], status=2).stderr
    save(tmp_path, "data.csv", as_orders(MONTHS[0] + MONTHS[1]))
    assert "other columns" in owner.hide("data.csv", "2.csv", "--ignore", "buyer", earlier=["0.csv"], status=2).stderr


@pytest.mark.parametrize("command", ["verify", "audit"])
@pytest.mark.parametrize("layout", ["plain", "order lines", "table"])
def test_two_independent_releases_fail_together(tmp_path, command, layout):
    if layout == "table":
        name, text = "data.csv", as_table(staff(600, 1))
        owner = Owner(tmp_path, "--layout", "table", secrets="{team=support} => {plan=leave}\n")
    else:
        name, options, write, _ = LAYOUTS[layout]
        name, text, owner = name.removesuffix(".gz"), write(MONTHS[2]), Owner(tmp_path, *options)
    save(tmp_path, name, text)
    files = [f"{seed}-{name}" for seed in (1, 2)]
    for seed, release in enumerate(files, 1):
        owner.hide(name, release, "--seed", seed)
        assert owner.leaks(name, release, release, command=command) == []
    leaks = owner.leaks(name, *files, command=command, status=1)
    assert any("differs from an earlier release" in leak["how"] and 1 in leak["lines"] for leak in leaks)
    assert owner.leaks(name, *files, command=command, status=1, ranks=3) == leaks
    assert command == "verify" or "hide --sent" in owner.text("report.json")


def test_the_union_of_two_versions_is_mined(literal):
    rows = mixed(200, 0, 800)
    write_rows(literal.folder / "data.dat", rows)
    for dropped in "ab":
        write_rows(literal.folder / f"{dropped}.dat", [[item for item in row if item != dropped] for row in rows])
    assert any("union" in leak["how"] for leak in literal.leaks("data.dat", "a.dat", "b.dat", status=1))
    assert "data.dat" in literal.leaks("data.dat", "data.dat", "a.dat", status=1)[0]["how"]
    write_rows(literal.folder / "shuffled.dat", sorted(read_rows(literal.folder / "a.dat")))
    assert "cannot be a release" in literal.run("verify", "data.dat", "a.dat", "shuffled.dat", status=2).stderr


def test_hiding_the_same_secret_deeper_points_at_it(delivered):
    delivered.hide("0.dat", "deeper.dat", "--margin", "70%")
    [leak] = delivered.leaks("data.dat", "0.dat", "deeper.dat", status=1)
    assert "differs from an earlier release" in leak["how"]


@pytest.mark.parametrize("seed", range(4))
def test_a_second_recipient_gets_a_release_of_the_first_release(tmp_path, seed):
    shop = Shop(tmp_path, baskets(1000, seed), "{bread} => {butter}\n")
    shop.hide("--seed", seed)
    further = ["--rules", save(tmp_path, "both.txt", SECRETS), *THRESHOLDS, *QUICK, "--seed", seed]
    run("hide", "release.dat", "-o", "second.dat", *further, cwd=tmp_path)
    first, second = shop.release(), read_rows(tmp_path / "second.dat")
    assert not told_in(second)
    assert not told_in([sorted({*one, *other}) for one, other in zip(first, second, strict=True)], HIDDEN[:1])
    differing = {item for one, other in zip(first, second, strict=True) for item in set(one) ^ set(other)}
    assert differing and not differing & {"bread", "butter"}
    shop.run("verify", "release.dat", "second.dat")
    run("hide", "data.dat", "-o", "from-raw.dat", *further, cwd=tmp_path)
    shop.run("verify", "release.dat", "from-raw.dat", status=1)


@needs_reference_data
@pytest.mark.parametrize("only_new", [False, True])
def test_online_retail_month_by_month(tmp_path, only_new):
    _, *lines = gzip.decompress((SHARED / "data/OnlineRetail.csv.gz").read_bytes()).splitlines(True)
    months = defaultdict(list)
    for line in lines:
        invoice, code, *_, date, _, _, _ = line.split(b",")
        months[date[6:10], date[3:5]].append(b"%s,%s,%s\n" % (invoice, code, date))
    secrets = [("22697", "22699"), ("22386", "85099B"), ("22726", "22727"), ("20725", "22384")]
    owner = Owner(
        tmp_path,
        *["--id", "InvoiceNo", "--item", "StockCode", "--where", "InvoiceNo!=C*", "--fold-case"],
        secrets="".join(f"{left} => {right}\n" for left, right in secrets),
        thresholds=["--min-support", "2%", "--min-confidence", "50%"],
    )
    data, releases, deliveries, before = b"InvoiceNo,StockCode,InvoiceDate\n", [], [], ""
    for number, month in enumerate(sorted(months)):
        data += b"".join(months[month])
        save(tmp_path, "data.csv", data)
        owner.hide("data.csv", f"{number}.csv", *["--only-new"] * (only_new and number > 0), earlier=releases)
        releases.append(f"{number}.csv")
        text = owner.text(releases[-1])
        assert text.startswith(before)
        orders = defaultdict(set)
        for line in text.removeprefix(before or "InvoiceNo,StockCode,InvoiceDate\n").splitlines():
            orders[line.split(",")[0]].add(line.split(",")[1].upper())
        deliveries.append(list(orders.values()))
        before = "" if only_new else text
    assert sum(map(len, deliveries)) == 22_064
    for rows in runs_of(deliveries):
        for left, right in secrets:
            both = [row for row in rows if left in row and right in row]
            assert len(both) < ceil(0.02 * len(rows)) or not holds_with_more(rows, both, left, right)


def holds_with_more(rows, both, left, right):
    """Whether a rule holds at 2% and 50% that has one of the two items on each side, and any others."""
    least = ceil(0.02 * len(rows))

    def holds_from(extra, holders):
        for side in (left, right):
            if 2 * len(holders) >= sum(side in row and extra <= row for row in rows):
                return True
        counts = Counter(item for row in holders for item in row - {left, right} if item > max(extra, default=""))
        frequent = [item for item, count in counts.items() if count >= least]
        return any(holds_from(extra | {item}, [row for row in holders if item in row]) for item in frequent)

    return holds_from(set(), both)


def test_the_commands_of_the_manual(tmp_path):
    assert follow("docs/deliveries.md", tmp_path).count("Hidden") == 6
    january, february, march = ((tmp_path / f"{month}.csv").read_text() for month in ("january", "february", "march"))
    assert february.startswith(january)
    assert [text.count("\n") for text in (january, february, march)] == [1200, 1600, 400]
