import re
import subprocess
from pathlib import Path

from program import PROGRAM, ROOT


def test_the_example_of_the_readme(tmp_path):
    (tmp_path / "inputs").symlink_to(ROOT / "inputs")
    commands = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    script = f'PATH="{Path(PROGRAM).resolve().parent}:$PATH"\n' + "".join(commands)
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, check=True, capture_output=True)
    baskets = [set(line.split(",")) for line in (tmp_path / "release.csv").read_text().splitlines()]
    with_diapers = [basket for basket in baskets if "diapers" in basket]
    with_both = sum("beer" in basket for basket in with_diapers)
    assert with_diapers and with_both < max(0.02 * len(baskets), 0.6 * len(with_diapers))
    assert "diapers" in (tmp_path / "report.html").read_text()


def test_links_between_the_pages_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
