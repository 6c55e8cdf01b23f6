"""Keywords, as the values of the program's options."""

import difflib
import functools
import os
import re
from collections.abc import Iterable, Mapping
from decimal import ROUND_DOWN, Decimal
from typing import Any

import numpy as np

from . import _native
from .errors import InputError

# For each option, by its long name without the dashes, the text of each value.
Values = dict[str, list[str]]

_SHORT_NAMES = {"k": "class-size"}
_SPLIT_AT_COMMAS = {"A,B", "ITEMS", "S,T"}
_FINEST_SHARE = Decimal("1e-18")


@functools.cache
def options_of(command: str) -> dict[str, _native.OptionForm]:
    return _native.options_of(command)


def option_named(command: str, keyword: str) -> str:
    """A last underscore is dropped, since `with` is a word of Python."""
    name = _SHORT_NAMES.get(keyword, keyword.removesuffix("_").replace("_", "-"))
    if name in options_of(command):
        return name
    nearest = difflib.get_close_matches(name, options_of(command), 1)
    advice = f"did you mean {_keyword_of(nearest[0])}?" if nearest else f"see `ruleveil {command} --help`"
    raise TypeError(f"{command}() has no keyword {keyword}; {advice}")


def _keyword_of(name: str) -> str:
    return "with_" if name == "with" else name.replace("-", "_")


def with_keywords(command: str, message: str) -> str:
    """A message of the program, with its options as Python spells them."""

    def keyword(match: re.Match[str]) -> str:
        name = match[1] or "output"
        return f"`{_keyword_of(name)}`" if name in options_of(command) else match[0]

    return re.sub(r"(?<![\w/-])(?:--([a-z][a-z-]*)|-o\b)", keyword, message)


def _is_several(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _text_of(value: Any, form: _native.OptionForm) -> str:
    if isinstance(value, os.PathLike | bytes):
        return os.fsdecode(value)
    if isinstance(value, bool) and form.value_name == "WORD":
        return "yes" if value else "no"
    if isinstance(value, float) and form.value_name == "SHARE" and 0 < value < 1:
        # 5 / 9835 has more decimals than the program takes.
        return f"{Decimal(str(value)).quantize(_FINEST_SHARE, ROUND_DOWN).normalize():f}"
    return str(value)


def _setting_of(name: object, value: Any, form: _native.OptionForm) -> str:
    if not _is_several(value):
        return f"{name}={_text_of(value, form)}"
    joint = ".." if ".." in form.value_name else ","
    return f"{name}={joint.join('' if part is None else str(part) for part in value)}"


def _in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def texts_of(name: str, value: Any, form: _native.OptionForm) -> list[str]:
    if form.is_flag:
        if not isinstance(value, bool | np.bool_):
            raise InputError(f"`{_keyword_of(name)}` takes True or False, not {value!r}")
        return [""] if value else []
    if not _is_several(value):
        return [_text_of(value, form)]
    if not form.is_repeatable and not (isinstance(value, Mapping) and "=" in form.value_name):
        raise InputError(f"`{_keyword_of(name)}` takes one value, not {type(value).__name__}")
    if isinstance(value, Mapping):
        return [_setting_of(*setting, form) for setting in value.items()]
    texts = [_text_of(part, form) for part in value]
    if isinstance(value, set | frozenset):
        texts.sort()
    if name == "missing" and not texts:
        return [""]
    return (
        [_in_quotes(text) if re.search('[",]', text) else text for text in texts]
        if form.value_name in _SPLIT_AT_COMMAS
        else texts
    )


def values_of(command: str, given: Mapping[str, Any]) -> Values:
    values = {name: texts_of(name, value, options_of(command)[name]) for name, value in given.items()}
    if values.get("header") == []:
        values["no-header"] = [""]
    return values


def single(values: Values, name: str) -> str | None:
    return values[name][0] if values.get(name) else None
