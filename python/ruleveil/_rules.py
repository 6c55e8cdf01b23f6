"""Rules as a rule file for the program, and the program's rules as DataFrames."""

import functools
import json
import numbers
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ._cells import json_lines, text_of
from ._columns import CONTAINERS, objects
from .errors import InputError

# Gives the set of values that the names of items stand for.
ItemSet = Callable[[Sequence[str]], frozenset[Any]]

_ARROW = re.compile("=>|->|→")
_SUPPORTS = ("support", "antecedent support", "consequent support")

MLXTEND_COLUMNS = [
    *("antecedents", "consequents", "antecedent support", "consequent support", "support", "confidence", "lift"),
    *("representativity", "leverage", "conviction", "zhangs_metric", "jaccard", "certainty", "kulczynski"),
]
MEASURES = "leverage,conviction,zhang,jaccard,kulczynski"


def names_a_file(rules: object) -> bool:
    return isinstance(rules, os.PathLike) or (
        isinstance(rules, str) and (not _ARROW.search(rules) or os.path.isfile(rules))
    )


def _side(items: Any) -> list[int | str]:
    """Integers stay numbers, so that the program can tell if they are only the positions of mlxtend's columns."""
    is_number = [isinstance(item, numbers.Integral) and not isinstance(item, bool) for item in items]
    return sorted(
        (int(item) if number else text_of(item) for item, number in zip(items, is_number, strict=True)), key=str
    )


def _line_of(rule: Any) -> str:
    if isinstance(rule, str):
        return rule
    if hasattr(rule, "_asdict"):  # from DataFrame.itertuples
        rule = rule._asdict()
    supports = {}
    sides = rule
    if isinstance(rule, Mapping | pd.Series):
        if "rule" in rule and "antecedents" not in rule:
            return _line_of(rule["rule"])
        sides = [rule.get(side + "s", rule.get(side)) for side in ("antecedent", "consequent")]
        supports = {name: float(rule[name]) for name in _SUPPORTS if name in rule and pd.notna(rule[name])}
    if not (isinstance(sides, list | tuple) and len(sides) == 2 and all(isinstance(s, CONTAINERS) for s in sides)):
        raise InputError(
            "give a list of rules, each like '{tea} => {jam}' or ({'tea'}, {'jam'}), or a DataFrame with sets in its "
            "columns antecedents and consequents"
        )
    return json.dumps({"antecedents": _side(sides[0]), "consequents": _side(sides[1]), **supports})


def rule_file(rules: Any) -> str:
    """A line for each rule, in order."""
    if isinstance(rules, pd.DataFrame):
        rules = rules.to_dict("records")
    is_row = isinstance(rules, pd.Series) and ("antecedents" in rules.index or "rule" in rules.index)
    if is_row or isinstance(rules, str | Mapping) or not isinstance(rules, Iterable):
        rules = [rules]
    lines = [_line_of(rule) for rule in rules]
    return "".join(line + "\n" for line in (sorted(lines) if isinstance(rules, set | frozenset) else lines))


def _sets(lists: Iterable[list[str]], item_set: ItemSet) -> pd.Series:
    # Many rules share a side.
    return pd.Series(objects(map(functools.cache(item_set), (tuple(names) for names in lists))), dtype=object)


def listing_frame(lines: str, item_set: ItemSet, leading: list[str]) -> pd.DataFrame:
    """A list in JSON Lines, with the leading columns first."""
    records = json_lines(lines)
    if not records:
        dtypes = {"antecedents": object, "consequents": object, "itemsets": object, "count": int}
        return pd.DataFrame({name: pd.Series(dtype=dtypes.get(name, float)) for name in [*leading, "count"]})
    columns: dict[str, Any] = {}
    for name in records[0]:
        cells = [record[name] for record in records]
        if name.endswith("_label"):
            columns[name] = pd.Series(objects(map(frozenset, cells)), dtype=object)
        elif isinstance(cells[0], list):
            columns[name + "s"] = _sets(cells, item_set)
        else:
            columns[name] = np.array(cells, int if name == "count" else float)
    if "conviction" in columns:
        columns["conviction"][np.isnan(columns["conviction"])] = np.inf  # JSON has no infinity
        columns["zhangs_metric"] = columns.pop("zhang")
    if "confidence" in columns:
        _add_supports(columns)
    first = [name for name in leading if name in columns]
    return pd.DataFrame({name: columns[name] for name in [*first, *columns]})


def _add_supports(columns: dict[str, Any]) -> None:
    """Those of mlxtend's columns that follow from the program's."""
    support, confidence = columns["support"], columns["confidence"]
    rows = np.rint(columns["count"] / support)
    consequent = np.rint(confidence / columns["lift"] * rows) / rows
    columns["antecedent support"] = np.rint(columns["count"] / confidence) / rows
    columns["consequent support"] = consequent
    columns["representativity"] = np.ones(len(rows))
    columns["certainty"] = np.divide(
        confidence - consequent, 1 - consequent, out=np.zeros(len(rows)), where=consequent < 1
    )


def fate_frame(rules: list[Any], item_set: ItemSet) -> pd.DataFrame:
    """A report's rules, with their figures before and after."""
    if rules and isinstance(rules[0], str):
        return pd.DataFrame({"rule": rules})
    columns = {side + "s": _sets((rule[side] for rule in rules), item_set) for side in ("antecedent", "consequent")}
    for figure in ("support", "confidence"):
        for time in ("before", "after"):
            columns[f"{figure} {time}"] = pd.Series([(rule[time] or {}).get(figure) for rule in rules], dtype=float)
    return pd.DataFrame(columns)


def with_lists(rules: pd.DataFrame) -> pd.DataFrame:
    """For files, which cannot hold sets."""
    sets = [name for name, dtype in rules.dtypes.items() if dtype.kind == "O"]
    return rules.assign(**{name: [sorted(map(text_of, items)) for items in rules[name]] for name in sets})
