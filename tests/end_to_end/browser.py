"""Opens a report in a headless browser, from a file: address."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

BROWSER = shutil.which("chromium")
needs_browser = pytest.mark.skipif(BROWSER is None, reason="Chromium is not installed")

HELPERS = """
const all = (selector) => [...document.querySelectorAll(selector)];
const shown = (selector) => all(selector).filter((node) => node.checkVisibility());
const texts = (selector) => shown(selector).map((node) => node.textContent);
const press = (selector, words) => all(selector).find((node) => node.textContent === words).click();
const search = (id, value) => {
  Object.assign(all(`${id} input`)[0], {value}).dispatchEvent(new Event("input"));
  return texts(`${id} .controls .hint`)[0];
};
const asPrinted = () => {
  for (const rule of document.styleSheets[0].cssRules) {
    if (rule.media) rule.media.mediaText = rule.media.mediaText === "print" ? "all" : "not all";
  }
};
"""


def look(page, script, width=1100):
    """What the script returns once the page has drawn itself. A frame sets the width, as no window is so narrow."""
    answer = f"parent.document.body.dataset.answer = JSON.stringify((() => {{ {HELPERS} {script} }})());"
    page.with_name("probe.html").write_text(f"{page.read_text()}<script>{answer}</script>")
    window = page.with_name("window.html")
    window.write_text(f'<body><iframe src="probe.html" width="{width}" height="800"></iframe>')
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --dump-dom"
    flags += (
        " --disable-component-update --disable-sync --no-proxy-server --hide-scrollbars --allow-file-access-from-files"
    )
    flags += " --no-sandbox" * (os.geteuid() == 0)
    offline = "--host-resolver-rules=MAP * ~NOTFOUND"
    arguments = [BROWSER, *flags.split(), offline, f"--user-data-dir={page.parent / 'profile'}", window.as_uri()]
    document = subprocess.run(arguments, capture_output=True, text=True, timeout=300, check=True).stdout
    return json.loads(html.unescape(re.search(r'<body data-answer="([^"]*)"', document)[1]))


def assert_whole(page, width=1100):
    """Checks that no figure is missing, nothing is loaded, and nothing is cut off or too small. Gives the text."""
    seen = look(
        page,
        """
        for (const fold of all("details")) fold.open = true;
        const scale = (node) => node.ownerSVGElement?.getScreenCTM().a ?? 1;
        const size = (node) => parseFloat(getComputedStyle(node).fontSize) * scale(node);
        return {text: document.querySelector("main").innerText,
                shapes: all("path").map((node) => node.getAttribute("d")).join(),
                outside: all("[src], [href]").length, smallest: Math.min(...shown("td, p, small, text").map(size)),
                right: Math.max(...shown("main *").map((node) => node.getBoundingClientRect().right))};
        """,
        width,
    )
    assert not re.search(r"NaN|undefined|Infinity|null|\[object", seen["text"] + seen["shapes"])
    assert seen["outside"] == 0
    assert seen["smallest"] >= 12
    assert seen["right"] <= width
    return seen["text"]
