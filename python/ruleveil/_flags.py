"""One-hot data that is only true and false. It goes as lists of names, so that its zeros cost nothing."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._columns import Codes


def is_matrix(data: object) -> bool:
    """Whether it is a SciPy sparse matrix, which cannot be unless SciPy has been imported."""
    return "scipy.sparse" in sys.modules and bool(sys.modules["scipy.sparse"].issparse(data))


def _one_dense_dtype(dtypes: Sequence[Any]) -> Any:
    return dtypes[0] if len(set(dtypes)) == 1 and isinstance(dtypes[0], np.dtype) else None


def _of_array(array: NDArray[Any]) -> tuple[Codes, Codes, NDArray[Any]]:
    if array.flags.f_contiguous and not array.flags.c_contiguous:
        columns, rows, values = _of_array(array.T)
        return rows, columns, values
    rows, columns = np.divmod(np.flatnonzero(array), array.shape[1])
    return rows, columns, np.ones(len(rows), bool) if array.dtype == bool else array[rows, columns]


def _of_column(column: Any) -> tuple[Codes, NDArray[Any]]:
    if isinstance(column.dtype, pd.SparseDtype) and column.fill_value == 0:
        return column.sp_index.to_int_index().indices, column.sp_values
    values = pd.Series(column).to_numpy(float, na_value=np.nan)
    return np.flatnonzero(values), values[values != 0]


def true_cells(data: Any, allows_quantities: bool) -> tuple[Codes, Codes] | None:
    """The rows and columns of the cells that are true, in that order. None if a cell is neither true nor false."""
    if is_matrix(data):
        entries = data.tocoo(copy=True)
        entries.sum_duplicates()
        rows, columns, values = entries.row, entries.col, entries.data
    elif any(dtype.kind not in "biuf" for dtype in set(data.dtypes)):
        return None
    elif _one_dense_dtype(data.dtypes.tolist()) is not None:
        rows, columns, values = _of_array(data.to_numpy())
    else:
        parts = [_of_column(column.array) for _, column in data.items()]
        rows, values = (np.concatenate(part) for part in zip(*parts, strict=True))
        columns = np.repeat(np.arange(len(parts)), [len(own) for own, _ in parts])
    if not np.all(values >= 0 if allows_quantities else (values == 0) | (values == 1)):
        return None
    if not values.all():
        rows, columns = rows[values != 0], columns[values != 0]
    order = slice(None) if np.all(rows[:-1] <= rows[1:]) else np.argsort(rows, kind="stable")
    return rows[order], columns[order]


def like(data: Any, height: int, rows: Codes, columns: Codes) -> Any:
    """A frame or matrix of the data's kind, in which these cells are true."""
    shape = (height, data.shape[1])
    if is_matrix(data):
        matrix = sys.modules["scipy.sparse"].csr_matrix((np.ones(len(rows), data.dtype), (rows, columns)), shape)
        return type(data)(matrix)
    dtypes = data.dtypes.tolist()
    if (dtype := _one_dense_dtype(dtypes)) is not None:
        array = np.zeros(shape, dtype)
        array[rows, columns] = 1
        return pd.DataFrame(array, columns=data.columns.copy(), copy=False)
    order = np.argsort(columns, kind="stable")
    arrays = {}
    for place, own in enumerate(np.split(rows[order], np.searchsorted(columns[order], np.arange(1, shape[1])))):
        dense = np.zeros(height, bool)
        dense[own] = True
        arrays[place] = pd.array(dense.astype(dtypes[place].type), dtypes[place])
    return pd.DataFrame(arrays).set_axis(data.columns.copy(), axis=1)
