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

PYTHON_PACKAGE = Path(PROGRAM).resolve().parent / "python/ruleveil"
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
    everything, has_searched = "", False
    for commands, shown in EXAMPLE.findall((ROOT / page).read_text()):
        printed = on_a_terminal(commands, folder, status=2 if shown.startswith("ruleveil: ") else 0)
        everything += printed
        # A search may end in other edits with another compiler, so from then on only the words are compared.
        has_searched = has_searched or bool(re.search(r"ruleveil (hide|compare)", commands))
        varying = r"-?[\d.,]*\d|\s" if has_searched else r"\s"
        for line in re.split("[\n…]", shown):
            assert re.sub(varying, "", line) in re.sub(varying, "", printed), f"{line}\nis not in\n{printed}"
    return everything


def table(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def share_of_kettles_with_descaler(path):
    lines = [line for line in table(path) if not line["Invoice"].startswith("C")]
    kettles, descalers = ({line["Invoice"] for line in lines if line["Code"] == code} for code in ["K10", "D60"])
    return len(kettles & descalers) / len(kettles)


def test_the_example_of_the_readme(tmp_path):
    follow("README.md", tmp_path)
    baskets = [set(line.split(",")) for line in (tmp_path / "release.csv").read_text().splitlines()]
    with_diapers = [basket for basket in baskets if "diapers" in basket]
    with_both = sum("beer" in basket for basket in with_diapers)
    assert with_diapers and with_both < max(0.02 * len(baskets), 0.6 * len(with_diapers))
    assert "diapers" in (tmp_path / "report.html").read_text()


@pytest.mark.skipif(not PYTHON_PACKAGE.is_dir(), reason="this build has no Python package")
@pytest.mark.parametrize(("page", "release"), [("README.md", "orders.csv"), ("docs/python.md", "release.csv")])
def test_the_example_in_python(tmp_path, page, release):
    (tmp_path / "inputs").symlink_to(ROOT / "inputs")
    lines = re.search(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]
    environment = os.environ | {"PYTHONPATH": str(PYTHON_PACKAGE.parent)}
    subprocess.run([sys.executable, "-c", lines], cwd=tmp_path, env=environment, check=True)
    assert share_of_kettles_with_descaler(tmp_path / release) < 0.6


def test_the_walk_through_on_order_lines(tmp_path):
    follow("docs/order-lines.md", tmp_path)
    release = table(tmp_path / "release.csv")
    assert len({line["Invoice"] for line in release}) == 900 and "Customer" not in release[0]
    assert share_of_kettles_with_descaler(ROOT / "inputs/order-lines.csv") == 147 / 176
    assert share_of_kettles_with_descaler(tmp_path / "release.csv") < 0.6

    def sales(path):
        sold = [line for line in table(path) if not line["Invoice"].startswith("C")]
        return sorted((line["Code"], line["Quantity"], line["Price"]) for line in sold)

    assert sales(tmp_path / "erased.csv") == sales(ROOT / "inputs/order-lines.csv")
    assert share_of_kettles_with_descaler(tmp_path / "erased.csv") < 0.4

    for name, share in [("release", 0.6), ("erased", 0.4)]:
        second = tmp_path / f"{name}-2.csv"
        assert second.read_text().startswith((tmp_path / f"{name}.csv").read_text())
        assert len({line["Invoice"] for line in table(second)}) == 1200
        assert share_of_kettles_with_descaler(second) < share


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


# The pages that are left out have no `sh` block, or have a test of their own.
@pytest.mark.parametrize(
    "page",
    "audit cluster confidential formats hdf5 hiding methods mining published-cuckoos recipient records rule-files "
    "search select".split(),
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
