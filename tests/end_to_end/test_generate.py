"""Generated market baskets."""

import gzip

import pytest
from program import run


def generate(path, *options, rows=20000, items=1000, length=10, **launch):
    return run("generate", "--rows", rows, "--items", items, "--mean-length", length, "-o", path, *options, **launch)


def baskets_in(path):
    return [[int(item) for item in line.split()] for line in path.read_text().splitlines()]


@pytest.mark.parametrize(("items", "length"), [(1000, 10), (1000, 100), (50, 2.5), (5, 1), (1, 1)])
def test_baskets_have_the_stated_shape(tmp_path, items, length):
    generate(tmp_path / "out.dat", rows=5000, items=items, length=length)
    baskets = baskets_in(tmp_path / "out.dat")
    assert len(baskets) == 5000
    assert all(basket and basket == sorted(set(basket)) for basket in baskets)
    assert {item for basket in baskets for item in basket} <= set(range(1, items + 1))
    assert sum(map(len, baskets)) / 5000 == pytest.approx(length, rel=0.03)


def test_only_the_recipe_decides_the_rows(tmp_path):
    generate(tmp_path / "lone.dat", "-o", tmp_path / "lone.dat.gz", "--threads", 1)
    generate(tmp_path / "ranks.dat.gz", "--threads", 2, ranks=3)
    generate(tmp_path / "few.dat", rows=2, ranks=3)
    generate(tmp_path / "seed.dat", "--seed", 2)
    lone = (tmp_path / "lone.dat").read_bytes()
    assert (tmp_path / "ranks.dat.gz").read_bytes() == (tmp_path / "lone.dat.gz").read_bytes()
    assert gzip.decompress((tmp_path / "ranks.dat.gz").read_bytes()) == lone
    assert baskets_in(tmp_path / "few.dat") == baskets_in(tmp_path / "lone.dat")[:2]
    assert (tmp_path / "seed.dat").read_bytes() != lone


def test_planted_patterns_give_confident_rules(tmp_path):
    generate(tmp_path / "out.h5")
    run("mine", tmp_path / "out.h5", "--min-support", "0.3%", "--min-confidence", "0.7", "-o", tmp_path / "rules.jsonl")
    assert len((tmp_path / "rules.jsonl").read_text().splitlines()) > 100


@pytest.mark.parametrize(
    ("recipe", "option"),
    [({"rows": 0}, "--rows"), ({"rows": 10**18}, "--rows"), ({"items": 10**9}, "--items")]
    + [({"length": length}, "--mean-length") for length in (0.5, 1001)],
)
def test_a_recipe_out_of_range_is_refused(tmp_path, recipe, option):
    assert option in generate(tmp_path / "out.dat", status=2, **recipe).stderr
    assert not list(tmp_path.iterdir())
