"""How a value is spelled in the text that a command reads."""

import csv
import datetime
import json
from collections.abc import Iterable
from typing import Any

import numpy as np

_LARGEST_PLAIN_FLOAT = 1e16


def text_of(value: Any) -> str:
    """Depends on the value alone. A gap turns a column of integers into floats, so 3.0 is spelled as 3 is."""
    if type(value) is str:
        return value
    if isinstance(value, float | np.floating) and float(value).is_integer() and abs(int(value)) < _LARGEST_PLAIN_FLOAT:
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)


def json_lines(text: str, **parsers: Any) -> list[Any]:
    return list(json.loads("[" + text.rstrip("\n").replace("\n", ",") + "]", **parsers))


def listed(texts: Iterable[str]) -> list[str]:
    """The names in the values of an option such as --id A,B."""
    return [name.strip() for text in texts for name in next(csv.reader([text], skipinitialspace=True), [])]
