"""The forms that data has in memory. Each is written as a file that the program reads, so that the program's own checks
guard it, and each makes data of its kind from a release."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from . import _flags, _native
from ._cells import json_lines, listed, text_of
from ._columns import CONTAINERS, Codes, Column, ListColumn, Texts, coded, json_lists, json_text, objects
from ._options import Values, single
from ._ranks import Ranks
from .errors import InputError

# What the program is told of a file that we write. An empty list takes the user's value away.
_OF_ANY_FILE: Values = {"encoding": ["utf-8"], "skip-lines": ["0"], "no-header": []}
_OF_CSV: Values = {**_OF_ANY_FILE, "separator": [","], "header": [""]}
_OF_JSON: Values = {**_OF_ANY_FILE, "separator": [], "header": [], "split": [], "layout": ["jsonl"]}

# A matrix of quantities is spelled out with its zeros.
_MOST_DENSE_CELLS = 200_000_000


class Form:
    """`write` and the ways to read a release are collective; making a form is not."""

    extension = ".jsonl"
    options = _OF_JSON

    def __init__(self, ranks: Ranks, height: int) -> None:
        self.ranks = ranks
        self.height = height
        self.header: list[str] = []
        self.has_a_line_a_row = True
        self._cells: list[tuple[Codes, Texts]] = []

    def write(self, path: str) -> None:
        _native.write_columns(self.ranks.native, path, self.header, self._cells)
        self._cells = []

    def item_values(self) -> Iterable[tuple[str, Any]]:
        """The text of each item, and the value that it stands for."""
        raise NotImplementedError

    def read_release(self, path: str) -> Any:
        raise NotImplementedError

    def from_baskets(self, baskets: list[list[Any]]) -> Any:
        """For releases whose rows are made anew, and have nothing but items."""
        return baskets

    def _add_cells(self, codes: Codes, texts: list[str]) -> None:
        """The code after the last text stands for a missing value."""
        try:
            self.has_a_line_a_row &= b"\n" not in "".join(texts).encode()
        except UnicodeEncodeError as error:
            raise InputError(f"a cell is not valid Unicode: {error.reason}") from None
        self._cells.append((codes, [*texts, None]))

    def _set_lines(self, lines: list[str]) -> None:
        self._add_cells(np.arange(len(lines)), lines)

    def _read_json(self, path: str) -> list[Any]:
        return json_lines(_native.read_lines(self.ranks.native, path, self.height), parse_int=str, parse_float=str)


class Lists(Form):
    """A list or Series of transactions."""

    def __init__(self, ranks: Ranks, data: Any, values: Values) -> None:
        super().__init__(ranks, len(data))
        self._name = [data.name] if isinstance(data, pd.Series) else []
        rows = list(data)
        if not all(issubclass(kind, CONTAINERS) for kind in set(map(type, rows))):
            place = next(place for place, row in enumerate(rows) if not isinstance(row, CONTAINERS))
            raise InputError(f"row {place} is a {type(rows[place]).__name__}; give each transaction as a list of items")
        self._column = ListColumn(rows, listed(values.get("missing", [])))
        _require_plain_items(self._column)
        self._set_lines(self._column.texts)

    def item_values(self) -> Iterable[tuple[str, Any]]:
        return self._column.item_values()

    def read_release(self, path: str) -> Any:
        return self.from_baskets(self._column.lists(self.ranks, self._read_json(path)))

    def from_baskets(self, baskets: list[list[Any]]) -> Any:
        return pd.Series(objects(baskets), name=self._name[0]) if self._name else baskets


def _require_plain_items(column: ListColumn) -> None:
    if any(isinstance(value, list | dict | set | np.ndarray) for value in column.elements.values):
        raise InputError("a transaction holds a list or a dict; give each as a plain list of items")


class Flags(Form):
    """A one-hot frame or sparse matrix of nothing but true and false."""

    def __init__(self, ranks: Ranks, data: Any, labels: Sequence[Any], cells: tuple[Codes, Codes]) -> None:
        super().__init__(ranks, data.shape[0])
        self._data = data
        self._labels = list(labels)
        self._names = list(map(text_of, self._labels))
        rows, columns = cells
        ends = np.searchsorted(rows, np.arange(1, self.height + 1))
        self._set_lines(json_lists(objects(map(json_text, self._names))[columns].tolist(), ends.tolist()))

    def item_values(self) -> Iterable[tuple[str, Any]]:
        return zip(self._names, self._labels, strict=True)

    def read_release(self, path: str) -> Any:
        return self._with_true(self._read_json(path), self._names)

    def from_baskets(self, baskets: list[list[Any]]) -> Any:
        labels = set(self._labels)
        if self.ranks.any(not all(labels.issuperset(basket) for basket in baskets)):
            return baskets  # with marks such as ?tea, which have no column
        return self._with_true(baskets, self._labels)

    def _with_true(self, baskets: list[list[Any]], keys: list[Any]) -> Any:
        places = {key: place for place, key in enumerate(keys)}
        columns = np.array([places[key] for basket in baskets for key in basket], np.intp)
        rows = np.repeat(np.arange(len(baskets)), np.array([len(basket) for basket in baskets], np.intp))
        return _flags.like(self._data, len(baskets), rows, columns)


class _Frame(Form):
    def __init__(self, ranks: Ranks, frame: pd.DataFrame, list_places: Collection[int], values: Values) -> None:
        super().__init__(ranks, len(frame))
        self._labels = frame.columns
        self._names = [text_of(label) for label in frame.columns]
        given = listed(values.get("missing", []))
        self._missing = given if "missing" in values else _native.usual_missing
        self._columns: list[Column | ListColumn] = [
            ListColumn(series.tolist(), given, series.dtype) if place in list_places else Column(series)
            for place, (_, series) in enumerate(frame.items())
        ]
        self._item_place = self._place_of(single(values, "item"))
        if self._item_place is None and len(list_places) == 1 and "item" not in values:
            self._item_place = min(list_places)
        self._has_lists = False
        if self._item_place is not None and isinstance(column := self._columns[self._item_place], ListColumn):
            _require_plain_items(column)
            self._has_lists = True

    def _place_of(self, name: str | None) -> int | None:
        if name in self._names:
            return self._names.index(name)
        folded = [_native.item_name(own).casefold() for own in self._names]
        return folded.index(name.strip().casefold()) if name and name.strip().casefold() in folded else None

    def item_values(self) -> Iterable[tuple[str, Any]]:
        return [] if self._item_place is None else self._columns[self._item_place].item_values()

    def _frame_of(self, names: list[str], columns: list[tuple[Codes, Texts]]) -> pd.DataFrame:
        """The release's columns are some of the data's, in their order. Padded baskets may have gained some."""
        unused = iter(range(len(self._names)))
        labels, series = [], []
        for number, (codes, texts) in enumerate(columns):
            name = names[number] if number < len(names) else str(number)
            place = next((place for place in unused if self._names[place].strip() == name.strip()), None)
            labels.append(name if place is None else self._labels[place])
            column = self._columns[-1 if place is None else place]
            series.append(column.released(self.ranks, codes, texts, self._missing))
        frame = pd.DataFrame(dict(enumerate(series)), copy=False)
        is_whole = labels == list(self._labels)
        frame.columns = self._labels.copy() if is_whole else pd.Index(labels, name=self._labels.name)
        return frame


class Records(_Frame):
    """A frame with a transaction in each row, whose items are in a column of lists."""

    def __init__(self, ranks: Ranks, frame: pd.DataFrame, list_places: Collection[int], values: Values) -> None:
        super().__init__(ranks, frame, list_places, values)
        if self._item_place is not None:
            self.options = {**_OF_JSON, "item": [self._names[self._item_place]]}
        for place, (name, column) in enumerate(zip(self._names, self._columns, strict=True)):
            texts = column.texts if isinstance(column, ListColumn) else map(json_text, column.texts)
            before, after = "{" * (place == 0) + json_text(name) + ":", "}" * (place + 1 == len(self._names))
            self._add_cells(column.codes, [before + text + after for text in [*texts, "null"]])

    def read_release(self, path: str) -> Any:
        records = self._read_json(path)
        released = self.ranks.union(records[0] if records else [])
        names = [name for name in self._names if name in released]
        fields = ((record[name] for record in records) for name in names)
        return self._frame_of(
            names, [coded(json_text(cell) if isinstance(cell, list) else cell for cell in field) for field in fields]
        )


class Table(_Frame):
    """Any other frame: its columns are read as the layout says."""

    extension = ".csv"

    def __init__(self, ranks: Ranks, frame: pd.DataFrame, list_places: Collection[int], values: Values) -> None:
        super().__init__(ranks, frame, list_places, values)
        self._layout = (single(values, "layout") or "").lower()
        self.options = dict(_OF_CSV)
        if self._has_lists and self._item_place is not None:
            self.options.update({"split": [","], "item": [self._names[self._item_place]]})
        self.header = self._names
        for column in self._columns:
            self._add_cells(column.codes, column.texts)

    def item_values(self) -> Iterable[tuple[str, Any]]:
        if self._layout == "onehot":
            return zip(self._names, self._labels, strict=True)
        if self._layout == "basket":
            return (pair for column in self._columns for pair in column.item_values())
        return [] if self._layout == "table" else super().item_values()

    def read_release(self, path: str) -> Any:
        names, columns = _native.read_columns(self.ranks.native, path, self.height)
        blank = (np.zeros(len(columns[0][0]), np.intp), [None])
        columns += [blank] * (max(self.ranks.gather(len(columns))) - len(columns))
        return self._frame_of(names, columns)


class Quantities(Table):
    """A sparse matrix whose values a release must keep."""

    def __init__(self, ranks: Ranks, matrix: Any, labels: Sequence[Any], values: Values) -> None:
        if matrix.shape[0] * matrix.shape[1] > _MOST_DENSE_CELLS:
            raise InputError(
                f"the matrix has over {_MOST_DENSE_CELLS:,} cells, too many to go with their values or as text; give "
                "`matrix > 0` and no file, or order lines"
            )
        super().__init__(ranks, pd.DataFrame(matrix.toarray(), columns=labels), [], values)
        self._kind = type(matrix)

    def read_release(self, path: str) -> Any:
        return self._kind(super().read_release(path).to_numpy())
