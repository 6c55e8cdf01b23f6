"""Job files, and what the options of all commands have in common."""

import json

import pytest
from program import run
from shop import THRESHOLDS, Shop

JOB = 'min-support = "10%"\nmin-confidence = 0.6\n'


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)


def with_job(shop, text, command, *arguments, **options):
    (shop.folder / "job.toml").write_text(text)
    return run(command, "data.dat", "--config", "job.toml", *arguments, cwd=shop.folder, **options)


def test_the_command_line_replaces_a_job_files_rival_option(shop):
    typed = ["--min-count", "40", "--no-header"]
    plain = run("mine", "data.dat", "--min-confidence", "0.6", *typed, cwd=shop.folder)
    assert with_job(shop, JOB + "header = true\n", "mine", *typed).stdout == plain.stdout


def test_typed_filters_and_ignored_columns_add_to_a_job_files(shop):
    (shop.folder / "data.csv").write_text("a,b,c,d\n" + "x,1,p,u\nx,2,q,u\ny,none,p,v\nx,1,q,v\n" * 5)
    (shop.folder / "job.toml").write_text('layout = "table"\nwhere = "a=x"\nignore = "c"\n')
    typed = ["--where", "b<2", "--ignore", "d"]
    run("convert", "data.csv", "--config", "job.toml", *typed, "-o", "out.dat", cwd=shop.folder)
    assert (shop.folder / "out.dat").read_text() == "a=x b=1\n" * 10


def test_keep_at_the_top_of_a_job_file_goes_to_the_command_that_it_suits(shop):
    hide = ["hide", "--rules", "secrets.txt", "--method", "dsr", "-o", "release.dat"]
    randomize = ["randomize", "-o", "release.dat", "--report", "report.json"]
    with_job(shop, JOB + "keep = 0.7\n", *hide)
    with_job(shop, "keep = 0.7\n", *randomize)
    assert shop.report()["keep"] == 0.7

    (shop.folder / "keep.txt").write_text("{milk} => {tea}\n")
    assert "cannot honour --keep" in with_job(shop, JOB + 'keep = "keep.txt"\n', *hide, status=2).stderr
    with_job(shop, 'keep = "keep.txt"\n', *randomize)
    assert shop.report()["keep"] == 0.9
    assert "0.7x" in with_job(shop, 'keep = "0.7x"\n', *randomize, status=2).stderr


def test_a_job_file_may_not_name_one_output_for_every_command(shop):
    assert "[hide]" in with_job(shop, JOB + 'output = "release.csv"\n', "mine", status=2).stderr


def test_a_choice_is_taken_in_any_letter_case_or_refused_with_the_choices(shop):
    shop.hide("--method", "dsr", "--edits", "Remove", "--layout", "DAT")
    assert "--edits takes remove, swap, replace or both, not all" in shop.hide("--edits", "all", status=2).stderr


def test_a_last_star_names_items_alike_in_every_option(shop):
    mined = run("mine", "data.dat", *THRESHOLDS, "--with", "cri*", "--format", "jsonl", cwd=shop.folder).stdout
    rules = [json.loads(line) for line in mined.splitlines()]
    assert rules
    assert all("crisps" in rule["antecedent"] + rule["consequent"] for rule in rules)
    assert "crisps" in run("select", "data.dat", *THRESHOLDS, "--with", "cri*", "--count", 1, cwd=shop.folder).stdout
    shop.hide("--method", "dsr", "--freeze", "but*", "--report", "report.json")
    assert {edited["item"] for edited in shop.report()["edited_items"]} == {"bread", "nuts"}


@pytest.mark.parametrize(
    "arguments",
    [
        ["convert", "absent.dat"],
        ["generate", "--rows", 10**12, "--items", 10, "--mean-length", 2],
        ["hide", "absent.arff", "--rules", "secrets.txt", *THRESHOLDS, "--method", "reconstruct"],
    ],
)
def test_a_format_that_cannot_be_written_is_refused_before_any_work(shop, arguments):
    assert "which format" in run(*arguments, "-o", "release.arff", cwd=shop.folder, status=2).stderr
