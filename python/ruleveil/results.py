"""What a call gives back."""

import html
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from . import _native
from .errors import InputError


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """The outcome of a command. All of it but `release` and `copies` is for the owner alone.

    A notebook shows a result as its HTML report, which names the secrets, and `print` shows its summary.

    >>> baskets = [["tea", "jam"]] * 40 + [["tea", "bun"], ["jam", "bun"]] * 30
    >>> result = ruleveil.hide(baskets, rules=["{tea} => {jam}"], min_support=0.3, min_confidence=0.5)
    >>> result.sound, result.figures["visible"]
    (True, 0)
    """

    sound: bool
    """Whether the release passes. Only `verify`, `audit` and `compare` can give False; the others raise instead."""
    verdict: str
    """The same in a sentence."""
    summary: str
    """What the program prints."""
    figures: dict[str, Any]
    """The numbers at the top of the JSON report, such as `lost`, `ghost` and `edits`."""
    lost: pd.DataFrame
    """The other rules that no longer hold."""
    ghost: pd.DataFrame
    """The rules that hold only in the release."""
    notes: list[str]
    """What the program remarked as it worked."""
    report: dict[str, Any]
    """The whole JSON report."""
    page: str | None = None
    """The HTML report, for the commands that have one."""
    release: Any = None
    """The data to hand over, in the form that it came in. For data in a text or HDF5 file, the path of the output."""
    copies: dict[float, Any] = field(default_factory=dict)
    """Of `perturb`: the release at each level."""

    @property
    def trials(self) -> pd.DataFrame:
        """Of `compare`: a row for each method and seed."""
        return pd.DataFrame(
            {key: cell for key, cell in trial.items() if not isinstance(cell, list | dict)}
            for trial in self.report.get("trials", [])
        )

    def __bool__(self) -> bool:
        return self.sound

    def save_report(self, path: str | os.PathLike[str]) -> None:
        """Writes the report as .json or .html, in a file that only its owner can read."""
        texts = {".json": json.dumps(self.report, indent=1, ensure_ascii=False) + "\n", ".html": self.page}
        text = texts.get(Path(path).suffix.lower())
        if text is None:
            raise InputError(f"{path}: end the name in {' or '.join(suffix for suffix in texts if texts[suffix])}")
        _native.publish({os.fsencode(path): text.encode()}, False)

    def __repr__(self) -> str:
        return self.summary.rstrip("\n")

    def _repr_html_(self) -> str | None:
        # A frame keeps the page's styles and scripts apart from the notebook's.
        attributes = 'title="ruleveil report" sandbox="allow-scripts" style="width: 100%; height: 45em; border: 0"'
        return self.page and f'<iframe {attributes} srcdoc="{html.escape(self.page)}"></iframe>'
