"""Runs the commands that the README and the walk-throughs show, and checks what they say of the results."""

import csv
import re
import subprocess
import sys
from pathlib import Path

import pytest
from program import PROGRAM, ROOT


def follow(page, folder):
    """Runs the page's `sh` blocks in the folder, and gives all that they print."""
    (folder / "inputs").symlink_to(ROOT / "inputs")
    commands = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    script = f'exec 2>&1; PATH="{Path(PROGRAM).resolve().parent}:$PATH"\n' + "".join(commands)
    done = subprocess.run(["bash", "-ec", script], cwd=folder, stdout=subprocess.PIPE, text=True)
    assert done.returncode == 0, done.stdout
    return done.stdout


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
    printed = follow("docs/order-lines.md", tmp_path)
    assert printed.splitlines()[0] in (ROOT / "docs/order-lines.md").read_text()
    release = table(tmp_path / "release.csv")
    orders = {line["Invoice"] for line in release}
    kettles, descalers = ({line["Invoice"] for line in release if line["Code"] == code} for code in ["K10", "D60"])
    assert len(orders) == 60 and "Customer" not in release[0]
    assert len(kettles & descalers) < max(0.1 * 60, 0.6 * len(kettles))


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


@pytest.mark.parametrize("sample", ["shop", "survey"])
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
