"""Runs the commands that the manual shows, and checks what it says of the results."""

import csv
import os
import pty
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from program import LAUNCHER, PROGRAM, ROOT

EXAMPLE = re.compile(r"```sh\n(.*?)```(?:\n\n```text\n(.*?)```)?", re.DOTALL)


def on_a_terminal(commands, folder, status=0):
    """Gives all that the commands print. A terminal gets the names and figures that a log does not."""
    script = f'PATH="{Path(PROGRAM).resolve().parent}:$PATH"; mpirun() {{ {shlex.join(LAUNCHER)} "$@"; }}\n'
    reader, terminal = pty.openpty()
    with subprocess.Popen(
        ["bash", "-ec", script + commands], cwd=folder, stdin=subprocess.DEVNULL, stdout=terminal, stderr=terminal
    ) as shell:
        os.close(terminal)
        printed = b""
        with suppress(OSError):  # how a terminal says that its last writer has gone
            while piece := os.read(reader, 4096):
                printed += piece
    os.close(reader)
    assert shell.returncode == status, printed.decode()
    return printed.decode()


def follow(page, folder):
    """Runs the page's `sh` blocks in the folder, checks the `text` block after each, and gives all that they print."""
    (folder / "inputs").symlink_to(ROOT / "inputs")
    everything = ""
    for commands, shown in EXAMPLE.findall((ROOT / page).read_text()):
        printed = on_a_terminal(commands, folder, status=2 if shown.startswith("ruleveil: ") else 0)
        everything += printed
        # A search may end in other edits with another compiler, so only the words of its output are compared.
        varying = r"[\d.,]*\d|\s" if re.search(r"ruleveil (hide|verify|audit|compare)", commands) else r"\s"
        for line in re.split("[\n…]", shown):
            assert re.sub(varying, "", line) in re.sub(varying, "", printed), f"{line}\nis not in\n{printed}"
    return everything


def table(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_the_example_of_the_readme(tmp_path):
    follow("README.md", tmp_path)
    baskets = [set(line.split(",")) for line in (tmp_path / "release.csv").read_text().splitlines()]
    with_diapers = [basket for basket in baskets if "diapers" in basket]
    with_both = sum("beer" in basket for basket in with_diapers)
    assert with_diapers and with_both < max(0.02 * len(baskets), 0.6 * len(with_diapers))
    assert "diapers" in (tmp_path / "report.html").read_text()


def test_the_walk_through_on_order_lines(tmp_path):
    follow("docs/order-lines.md", tmp_path)
    release = table(tmp_path / "release.csv")
    orders = {line["Invoice"] for line in release}
    kettles, descalers = ({line["Invoice"] for line in release if line["Code"] == code} for code in ["K10", "D60"])
    assert len(orders) == 900 and "Customer" not in release[0]
    assert len(kettles & descalers) < max(0.05 * 900, 0.6 * len(kettles))


def test_the_walk_through_on_a_survey(tmp_path):
    assert re.findall(r"Found (\d+) rules", follow("docs/survey.md", tmp_path)) == ["5", "0"]
    data, release = table(ROOT / "inputs/survey.csv"), table(tmp_path / "release.csv")

    def plans(rows):
        return [row["plans"] for row in rows if (row["department"], row["overtime"]) == ("support", "yes")]

    assert (plans(data).count("leave"), len(plans(data))) == (59, 70)
    assert plans(release).count("leave") < max(0.05 * 600, 0.7 * len(plans(release)))
    for before, after in zip(data, release, strict=True):
        assert (after["age"], after["department"]) == (before["age"], before["department"])
        assert "employee" not in after and all(after.values())
    for column in release[0]:
        assert sorted(row[column] for row in release) == sorted(row[column] for row in data)


@pytest.mark.parametrize(
    "page",
    "cluster confidential formats hdf5 methods mining published-cuckoos records rule-files select".split(),
)
def test_the_examples_of_a_page(tmp_path, page):
    assert follow(f"docs/{page}.md", tmp_path)


@pytest.mark.parametrize("sample", ["shop", "survey", "order-lines", "order-lines-april"])
def test_a_sample_is_what_its_script_makes(sample):
    made = subprocess.check_output([sys.executable, ROOT / "scripts/make_sample.py", sample])
    assert made == (ROOT / f"inputs/{sample}.csv").read_bytes()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_links_between_the_pages_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name} links to {name}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {name}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
