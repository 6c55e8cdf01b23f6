"""A column's values as text, and a released column's text as values again.

A released column is built from the release's text alone. It shares nothing with the original but its dtype, so neither
its categories nor the types of its cells can show an edit.
"""

import itertools
import json
from collections.abc import Callable, Collection, Iterable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._cells import text_of
from ._ranks import Ranks

Codes = NDArray[np.intp]
Texts = Sequence[str | None]  # None is a missing value

CONTAINERS = (list, tuple, set, frozenset, np.ndarray)

json_text = json.JSONEncoder(ensure_ascii=False).encode

_TRUTHS = {"True": True, "False": False, "1": True, "0": False}


def _number(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    # In one-hot data, a cleared cell may be spelled as in another column.
    return lambda text: parse("0" if text == "False" else text)


_INTEGER, _FLOAT = _number(int), _number(float)

# By what pandas calls a column's values, the ways to read its cells, of which the first keeps the dtype.
_PARSERS: dict[str, list[Callable[[str], Any]]] = {
    "string": [str],
    "integer": [_INTEGER, _FLOAT],
    "floating": [_FLOAT],
    "mixed-integer-float": [_FLOAT],
    "decimal": [Decimal],
    "boolean": [_TRUTHS.__getitem__],
}


def objects(values: Iterable[Any]) -> NDArray[np.object_]:
    return np.fromiter(values, object)


def coded(values: Iterable[Any]) -> tuple[Codes, list[Any]]:
    """The different values, and each one's place among them."""
    places: dict[Any, int] = {}
    return np.array([places.setdefault(value, len(places)) for value in values], np.intp), list(places)


def _factorized(series: pd.Series) -> tuple[Codes, list[Any]]:
    is_plain = isinstance(series.dtype, pd.SparseDtype) or (
        isinstance(series.dtype, np.dtype) and series.dtype.kind not in "mM"
    )
    try:
        codes, values = pd.factorize(series.to_numpy() if is_plain else series.array)
    except (TypeError, NotImplementedError):  # dicts and the like, which go by their text
        codes, _ = pd.factorize(
            objects(None if gap else text_of(cell) for cell, gap in zip(series, series.isna(), strict=True))
        )
        distinct, first = np.unique(codes, return_index=True)
        return codes, series.iloc[first[distinct >= 0]].tolist()
    if values.dtype.kind in "mM":
        return codes, list(pd.array(values))  # pandas 1.5 gives NumPy's times, which print in another way
    # tolist would give a float32 more digits.
    return codes, list(values) if values.dtype.kind == "f" and values.dtype != np.float64 else values.tolist()


def _common_dtype(dtypes: list[Any]) -> Any:
    if all(str(dtype) == str(dtypes[0]) for dtype in dtypes):
        return dtypes[0]
    are_numbers = all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in dtypes)
    return np.result_type(*dtypes) if are_numbers else np.dtype(object)


class Column:
    """Each different value is spelled once. A row's code is the place of its value, or len(texts) for a missing one."""

    def __init__(self, series: pd.Series) -> None:
        self.dtype = series.dtype
        codes, self.values = _factorized(series)
        self.texts = list(map(text_of, self.values))
        gaps = codes < 0
        self.gap = series.iloc[gaps.argmax()] if gaps.any() and self.dtype == object else None
        codes[gaps] = len(self.texts)
        self.codes = codes

    def item_values(self) -> Iterable[tuple[str, Any]]:
        return zip(self.texts, self.values, strict=True)

    def parse(self, ranks: Ranks, texts: Texts) -> tuple[list[Any], Any]:
        """The values of released cells, and a dtype for them if the column's own cannot hold them. Collective."""
        kinds = ranks.union([pd.api.types.infer_dtype(self.values)] if self.values else [])
        if len(kinds) > 1 and kinds <= {"integer", "floating", "mixed-integer-float"}:
            kinds = {"floating"}
        parsers = _PARSERS.get(min(kinds)) if len(kinds) == 1 else None
        if parsers is None:
            known = ranks.look_up(dict(self.item_values()), (text for text in texts if text is not None))
            parsers = [known.__getitem__]
        for parse in parsers:
            try:
                values = [None if text is None else parse(text) for text in texts]
            except (ValueError, KeyError, ArithmeticError):
                values = None
            if not ranks.any(values is None) and values is not None:
                return values, None if parse is parsers[0] else np.dtype(float)
        return list(texts), np.dtype(object)  # generalised, as in [25..28]

    def released(self, ranks: Ranks, codes: Codes, texts: Texts, missing: Collection[str]) -> pd.Series:
        """Collective."""
        # A word for a missing value stays a word only in a column that had it.
        words = {"", *missing}
        foreign = words - ranks.union(words.intersection(self.texts))
        values, changed = self.parse(ranks, [None if text in foreign else text for text in texts])
        forms = ranks.gather((self.dtype, bool(self.values), self.gap))
        own = _common_dtype([dtype for dtype, has_values, _ in forms if has_values] or [forms[0][0]])
        if isinstance(own, pd.CategoricalDtype):
            return _categorical(ranks, values, own, changed).take(codes).reset_index(drop=True)
        dense = own.subtype if isinstance(own, pd.SparseDtype) else own
        dtype = _dtype_to_hold(ranks, values, dense) if changed is None else changed
        gap = next((gap for _, _, gap in forms if gap is not None), None)
        distinct = pd.Series(objects(gap if value is None else value for value in values), dtype=object).astype(dtype)
        series = pd.Series(distinct.array.take(codes), dtype=distinct.dtype, copy=False)
        return series.astype(own) if dtype is dense and dense is not own else series


def _dtype_to_hold(ranks: Ranks, values: list[Any], dtype: Any) -> Any:
    if dtype.kind not in "iub":
        return dtype
    if dtype.kind != "b":
        limits = np.iinfo(getattr(dtype, "numpy_dtype", dtype))
        least, most = int(limits.min), int(limits.max)
        if ranks.any(any(value is not None and not least <= value <= most for value in values)):
            dtype = np.dtype(np.int64)
    if isinstance(dtype, np.dtype) and ranks.any(None in values):
        return pd.array(np.empty(0, dtype)).dtype  # its nullable twin
    return dtype


def _categorical(ranks: Ranks, values: list[Any], dtype: Any, changed: Any) -> pd.Series:
    """With only the categories that the release holds. They are sorted, since their order may be that of the rows."""
    used = ranks.union(value for value in values if value is not None)
    categories = [category for category in dtype.categories if category in used]
    if not dtype.ordered or len(categories) < len(used):
        categories = sorted(used, key=lambda value: (type(value).__name__, value))
    places = {category: place for place, category in enumerate(categories)}
    index = pd.Index(objects(categories), dtype=object).astype(dtype.categories.dtype if changed is None else changed)
    codes = [places.get(value, -1) for value in values]
    return pd.Series(pd.Categorical.from_codes(codes, index, ordered=dtype.ordered and changed is None))


def json_lists(spelled: Sequence[str], ends: Iterable[int]) -> list[str]:
    """Cuts elements that are JSON already into lists."""
    return ["[" + ",".join(spelled[begin:end]) + "]" for begin, end in itertools.pairwise([0, *ends])]


class ListColumn:
    """A column with a list of items in each row. A row's text is a JSON list of strings."""

    def __init__(self, rows: Sequence[Any], missing: Collection[str], dtype: Any = object) -> None:
        self.dtype = dtype
        lists = [_as_list(row) for row in rows]
        self.elements = Column(pd.Series(objects(itertools.chain.from_iterable(filter(None, lists))), dtype=object))
        # Padding is left out, or an edited list would be the only short one.
        padding = {"", "nan", *missing}
        is_item = np.array([text.strip() not in padding for text in self.elements.texts] + [False])[self.elements.codes]
        ends = np.cumsum([0, *(len(row or ()) for row in lists)])[1:]
        ends = np.concatenate([[0], np.cumsum(is_item)])[ends]
        spelled = objects(map(json_text, self.elements.texts))[self.elements.codes[is_item]]
        self.texts = json_lists(spelled.tolist(), ends.tolist())
        self.codes = np.array([len(lists) if row is None else place for place, row in enumerate(lists)], np.intp)
        first = next((row for row in rows if isinstance(row, CONTAINERS) and len(row) > 0), None)
        self.container = first.dtype.type if isinstance(first, np.ndarray) else first and _container_of(first)

    def item_values(self) -> Iterable[tuple[str, Any]]:
        return self.elements.item_values()

    def lists(self, ranks: Ranks, rows: Sequence[list[str] | None]) -> list[Any]:
        """Released lists, in the containers that the data had. Collective."""
        names = list({name for row in rows for name in row or ()})
        values = dict(zip(names, self.elements.parse(ranks, names)[0], strict=True))
        container: Any = next(filter(None, ranks.gather(self.container)), list)
        make = container if container in CONTAINERS else lambda items: np.array(items, container)
        return [None if row is None else make([values[name] for name in row]) for row in rows]

    def released(self, ranks: Ranks, codes: Codes, texts: Texts, missing: Collection[str]) -> pd.Series:
        """Collective."""
        distinct = [json.loads(text) if text and text.startswith("[") else None for text in texts]
        rows = self.lists(ranks, [distinct[code] for code in codes])
        return pd.Series(objects(rows), dtype=object).astype(self.dtype)


def _container_of(row: Any) -> type:
    return next(container for container in CONTAINERS if isinstance(row, container))


def _as_list(row: Any) -> Sequence[Any] | None:
    if isinstance(row, list | tuple):
        return row
    if isinstance(row, set | frozenset):
        return sorted(row, key=text_of)  # a set's own order differs from process to process
    return row.tolist() if isinstance(row, np.ndarray) else None
