"""Having a server mine substituted and padded data."""

import gzip
import shutil
from collections import Counter
from pathlib import Path

import pytest
from program import SHARED, needs_reference_data, run

STORED = Path(__file__).parent / "stored"
BASKETS = (
    "apple,bread\napple,bread\napple,bread,dates\napple,eggs\napple\n"
    "apple,dates\nbread,cream\ncream,dates\ncream,figs\nbread,eggs\n"
)
ITEMSETS = ("--itemsets", "frequent", "--sort", "support")
KEY = ("--key", "owner.key")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("shop.csv").write_text(BASKETS)


def encrypt(*more, key="owner.key", output="server.dat", **options):
    return run(
        "outsource", "encrypt", "shop.csv", "--layout", "basket", "-k", 2, "--key", key, "-o", output, *more, **options
    )


def serve(*batches, count):
    run("mine", *batches, "--min-count", count, "--itemsets", "frequent", "-o", "found.txt")


def decrypt(*query, **options):
    return run("outsource", "decrypt", "found.txt", *KEY, *query, **options)


def fewest_look_alikes(*batches):
    counts = Counter(label for batch in batches for label in Path(batch).read_text().split())
    return min(Counter(counts.values()).values())


@pytest.mark.parametrize("ranks", [1, 3])
def test_rules_equal_those_of_plain_mining(ranks):
    summary = encrypt(ranks=ranks).stdout
    assert "10 real rows get 5 fakes (+50.0%)" in summary and "at least 2 items" in summary
    assert all(label.isdigit() for label in Path("server.dat").read_text().split())
    assert Path("owner.key").stat().st_mode & 0o777 == 0o600
    assert "--min-count 2\n" in run("outsource", "status", *KEY, "--min-support", "15%").stdout
    serve("server.dat", count=2)
    query = ("--min-support", "15%", "--min-confidence", 0.3, "--sort", "lift")
    assert decrypt(*query, ranks=ranks).stdout == run("mine", "shop.csv", "--layout", "basket", *query).stdout


def test_the_seed_repeats_neither_labels_nor_order():
    Path("long.dat").write_text("1\n" * 50 + "2\n" * 50)
    texts = []
    for name in "ab":
        run("outsource", "encrypt", "long.dat", "-k", 2, "--seed", 1, "--key", name, "-o", "server.dat")
        texts.append(Path("server.dat").read_text().split())
    assert set(texts[0]) != set(texts[1])
    assert len({tuple(label == text[0] for label in text) for text in texts}) == 2


def test_nothing_needed_is_overwritten():
    encrypt()
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "never replaces" in encrypt(status=2).stderr
    run("outsource", "append", "shop.csv", "--layout", "basket", *KEY, "-o", "server.dat", status=2)
    assert "no live batch 7" in run("outsource", "drop", 7, *KEY, "-o", "more.dat", status=2).stderr
    assert ".dat" in encrypt(key="other.key", output="server.csv", status=2).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_moved_batches_are_named_and_case_is_folded_across_them():
    encrypt(output="server.h5")
    shutil.move("server.h5", "moved.h5")
    Path("more.csv").write_text("FIGS\nFIGS,grapes\n")
    reading = ("--layout", "basket", "--fold-case")
    append = ("outsource", "append", "more.csv", *reading, *KEY, "-o", "second.h5")
    assert "--sent" in run(*append, status=2).stderr
    run(*append, "--sent", "moved.h5")
    serve("moved.h5", "second.h5", count=3)
    assert '"{figs}",3,' in decrypt("--min-count", 3, *ITEMSETS).stdout


def test_a_wrong_key_or_answer_is_refused():
    encrypt(key="other.key", output="other.dat")
    encrypt()
    query = ("--min-count", 2, *ITEMSETS, "-o", "itemsets.csv")
    serve("other.dat", count=2)
    assert "another key" in decrypt(*query, status=2).stderr
    serve("server.dat", count=4)
    assert "--min-count 2" in decrypt(*query, status=2).stderr
    run("mine", "server.dat", "--min-count", 2, "--itemsets", "maximal", "-o", "found.txt")
    assert "incomplete" in decrypt(*query, status=2).stderr
    run("mine", "server.dat", "--min-count", 2, "--min-confidence", 0.1, "-o", "found.txt")
    assert "found.txt, line 1" in decrypt(*query, status=2).stderr
    Path("owner.key").write_bytes(Path("owner.key").read_bytes()[:-9])
    assert "damaged" in decrypt(*query, status=2).stderr
    assert not Path("itemsets.csv").exists()


def test_another_miners_spelling_and_a_lower_threshold_are_read():
    encrypt()
    serve("server.dat", count=1)
    lines = [line.split(" #SUP: ") for line in Path("found.txt").read_text().splitlines()]
    text = "".join(
        f"{' '.join(reversed(items.split()))}  #SUP:{count} #TID: 1 2\r\n" for items, count in reversed(lines)
    )
    Path("found.txt").write_text("\ufeff #SUP: 15\n" + text + "\n", encoding="utf-8")
    query = ("--min-count", 2, *ITEMSETS)
    assert decrypt(*query).stdout == run("mine", "shop.csv", "--layout", "basket", *query).stdout


def test_a_stored_key_still_opens():
    query = ("--min-count", 2, *ITEMSETS)
    opened = run("outsource", "decrypt", STORED / "found.txt", "--key", STORED / "outsourcing.key", *query)
    assert opened.stdout == run("mine", "shop.csv", "--layout", "basket", *query).stdout


@needs_reference_data
@pytest.mark.parametrize(
    ("name", "reading", "count"),
    [("groceries.csv", ("--layout", "basket"), 20), ("retail.dat", (), 200), ("BMS1.dat", (), 60)],
)
def test_real_data_is_mined_exactly_after_appends_and_drops(name, reading, count):
    with gzip.open(SHARED / "data" / f"{name}.gz", "rt") as file:
        lines = file.readlines()
    parts = [f"{part}-{name}" for part in range(3)]
    cuts = [0, len(lines) // 2, len(lines) * 5 // 6, len(lines)]
    for part, begin, end in zip(parts, cuts, cuts[1:], strict=False):
        Path(part).write_text("".join(lines[begin:end]))

    def check(batches, plain):
        serve(*batches, count=count)
        query = ("--min-count", count, *ITEMSETS)
        assert decrypt(*query).stdout == run("mine", *plain, *reading, *query).stdout
        assert fewest_look_alikes(*batches) >= 10

    run("outsource", "encrypt", parts[0], *reading, *KEY, "-o", "1.dat")
    check(["1.dat"], parts[:1])
    run("outsource", "append", parts[1], *reading, *KEY, "-o", "2.dat")
    run("outsource", "append", parts[2], *reading, *KEY, "-o", "3.dat")
    check(["1.dat", "2.dat", "3.dat"], parts)
    run("outsource", "drop", 2, *KEY, "-o", "4.dat")
    check(["1.dat", "3.dat", "4.dat"], parts[::2])
