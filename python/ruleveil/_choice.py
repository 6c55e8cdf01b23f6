"""Choosing the form of each piece of data in a call. All ranks come to the same choice."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from . import _flags
from ._cells import listed, text_of
from ._columns import CONTAINERS
from ._forms import Flags, Form, Lists, Quantities, Records, Table
from ._options import Values, single
from ._ranks import Ranks
from .errors import InputError

# With any of these, the program must see a one-hot frame's columns as columns.
_ABOUT_COLUMNS = ("id", "ignore", "carry", "drop", "where", "bin", "columns", "missing", "join", "value")


def _with_named_index(frame: pd.DataFrame, values: Values) -> pd.DataFrame:
    """A level of the index is data only if an option names it."""
    named = listed(text for option in ("id", "item", "carry") for text in values.get(option, []))
    levels = [name for name in frame.index.names if name is not None and name not in frame and text_of(name) in named]
    return frame.reset_index(levels) if levels else frame


def _list_places(ranks: Ranks, frame: pd.DataFrame) -> set[int]:
    with ranks.agreed():
        places = []
        for place, dtype in enumerate(frame.dtypes):
            if dtype.kind != "O" or isinstance(dtype, pd.CategoricalDtype | pd.StringDtype):
                continue
            column = frame.iloc[:, place]
            if not pd.api.types.infer_dtype(column).startswith(("mixed", "unknown")):
                continue
            kinds = {issubclass(kind, CONTAINERS) for kind in set(map(type, column.dropna()))}
            if len(kinds) > 1:
                raise InputError(f"the column {column.name} holds both lists and other values; make them all lists")
            places += [place] if True in kinds else []
    return ranks.union(places)


def _is_onehot(data: Any, values: Values) -> bool:
    if layout := single(values, "layout"):
        return layout.lower() == "onehot"
    if _flags.is_matrix(data):
        return True
    others = listed(text for option in ("id", "ignore", "carry") for text in values.get(option, []))
    dtypes = data.dtypes[[text_of(label) not in others for label in data.columns]] if others else data.dtypes
    return "item" not in values and all(dtype.kind == "b" or isinstance(dtype, pd.SparseDtype) for dtype in set(dtypes))


class FormChooser:
    """`has_text` says that a file of the user's must match the data, and `only_lists` that no release is made."""

    def __init__(self, ranks: Ranks, values: Values, matrix_labels: Any, has_text: bool, only_lists: bool) -> None:
        self._ranks = ranks
        self._values = values
        self._matrix_labels = matrix_labels
        self._may_be_flags = not has_text and not any(values.get(option) for option in _ABOUT_COLUMNS)
        self._only_lists = only_lists

    def forms_of(self, pieces: Sequence[Any]) -> list[Form]:
        """The first piece is the data, whose layout the others share. Collective."""
        ranks = self._ranks
        with ranks.agreed():
            pieces = [self._checked(piece) for piece in pieces]
            labels = [self._labels_of(piece) for piece in pieces]
        ranks.require_same([(type(piece), own) for piece, own in zip(pieces, labels, strict=True)], "their columns")
        # A rank without rows may not know the dtypes.
        votes = [_is_onehot(pieces[0], self._values)] if labels[0] is not None and pieces[0].shape[0] > 0 else []
        if ranks.union(votes) == {True}:
            self._values["layout"] = ["onehot"]
            if self._may_be_flags and (flags := self._as_flags(pieces, labels)):
                return flags
        return [self._form_of(piece, own) for piece, own in zip(pieces, labels, strict=True)]

    def _checked(self, piece: Any) -> Any:
        if isinstance(piece, pd.DataFrame):
            if piece.shape[1] == 0:
                raise InputError("the DataFrame has no columns")
            return _with_named_index(piece, self._values)
        if isinstance(piece, list | tuple | pd.Series) or _flags.is_matrix(piece):
            return piece
        raise InputError(
            f"give a pandas DataFrame, a list of lists, a SciPy sparse matrix or a path, not a {type(piece).__name__}"
        )

    def _labels_of(self, piece: Any) -> list[Any] | None:
        if not _flags.is_matrix(piece):
            return list(piece.columns) if isinstance(piece, pd.DataFrame) else None
        labels = list(range(piece.shape[1]) if self._matrix_labels is None else self._matrix_labels)
        if len(labels) != piece.shape[1]:
            raise InputError(f"`columns` gives {len(labels)} names, but the matrix has {piece.shape[1]} columns")
        return labels

    def _as_flags(self, pieces: Sequence[Any], labels: list[Any]) -> list[Form]:
        """Empty unless all the pieces can go as flags."""
        forms: list[Form] = []
        with self._ranks.agreed():
            for piece, own in zip(pieces, labels, strict=True):
                names = {text_of(label) for label in own or ()}
                if own is None or len(names) < len(own) or not all(name.strip() for name in names):
                    break
                cells = _flags.true_cells(piece, self._only_lists and _flags.is_matrix(piece))
                if cells is None:
                    break
                forms.append(Flags(self._ranks, piece, own, cells))
        return [] if self._ranks.any(len(forms) < len(pieces)) else forms

    def _form_of(self, piece: Any, labels: list[Any] | None) -> Form:
        ranks, values = self._ranks, self._values
        places = _list_places(ranks, piece) if isinstance(piece, pd.DataFrame) else set()
        with ranks.agreed():
            if labels is None:
                form: Form = Lists(ranks, piece, values)
            elif _flags.is_matrix(piece):
                form = Quantities(ranks, piece, labels, values)
            else:
                form = (Records if self._has_records(labels, places) else Table)(ranks, piece, places, values)
        return form

    def _has_records(self, labels: list[Any], list_places: set[int]) -> bool:
        layout, item = (single(self._values, "layout") or "").lower(), single(self._values, "item")
        if layout:
            return bool(list_places) and layout in ("basket", "jsonl")
        named = [place for place in list_places if item is None or text_of(labels[place]).casefold() == item.casefold()]
        return bool(named) and not (item and self._values.get("id"))
