"""Parquet, Feather and xlsx files, which pandas reads and writes for the program."""

import io
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeGuard

import pandas as pd

from . import _native
from ._ranks import Ranks
from .errors import Error, InputError

_FORMATS = {".parquet": "parquet", ".pq": "parquet", ".feather": "feather", ".arrow": "feather", ".xlsx": "excel"}


def is_path(value: object) -> TypeGuard[str | os.PathLike[str]]:
    return isinstance(value, str | os.PathLike)


def format_of(path: str) -> str | None:
    """None for what the program reads and writes itself."""
    return _FORMATS.get(Path(path).suffix.lower())


def is_for_pandas(path: str) -> bool:
    return format_of(path) is not None or os.path.isdir(path)


def _refusal(action: str, path: str, error: Exception) -> Error:
    if isinstance(error, ImportError):
        package = "openpyxl" if format_of(path) == "excel" else "pyarrow"
        return InputError(f"cannot {action} {path} without the package {package}; install it")
    return InputError(f"cannot {action} {path}: {error}")


def _own_row_groups(ranks: Ranks, path: str) -> pd.DataFrame:
    from pyarrow import dataset

    whole = dataset.dataset(
        path, format="parquet", partitioning=dataset.HivePartitioning.discover(infer_dictionary=True)
    )
    groups = [group for file in whole.get_fragments() for group in file.split_by_row_group()]
    own = groups[len(groups) * ranks.rank // ranks.size : len(groups) * (ranks.rank + 1) // ranks.size]
    return dataset.FileSystemDataset(own, whole.schema, whole.format, whole.filesystem).to_table().to_pandas()


def _read(ranks: Ranks, path: str) -> pd.DataFrame:
    try:
        if format_of(path) == "feather":
            return pd.read_feather(path)
        if format_of(path) == "excel":
            # Otherwise the text 007 would become a number, and NA a missing value.
            return pd.read_excel(path, dtype=object, keep_default_na=False, na_values=[""]).infer_objects()
        return pd.read_parquet(path) if ranks.size == 1 else _own_row_groups(ranks, path)
    except Exception as error:  # each engine has its own
        raise _refusal("read", path, error) from error


def read(ranks: Ranks, path: str) -> pd.DataFrame:
    """Each rank gets its own row groups of Parquet, and rank 0 all of anything else. Collective."""
    is_shared = format_of(path) in (None, "parquet")
    with ranks.agreed():
        frame = _read(ranks, os.path.abspath(path)) if is_shared or ranks.is_root else pd.DataFrame()
    if is_shared:
        return frame
    empty = ranks.gather(frame.iloc[:0].copy())[0]
    return frame if ranks.is_root else empty


def _write_sheet(frame: pd.DataFrame, file: io.BytesIO) -> None:
    with pd.ExcelWriter(file, engine="openpyxl") as writer:
        frame.to_excel(writer, index=False)
        for row in writer.book.active.iter_rows():
            for cell in row:
                if cell.data_type in ("f", "e"):  # text such as =1+1 or #N/A stays text
                    cell.data_type = "s"


def _bytes_of(frame: pd.DataFrame, path: str) -> bytes:
    file = io.BytesIO()
    try:
        if format_of(path) == "excel":
            _write_sheet(frame, file)
        elif format_of(path) == "feather":
            frame.rename(columns=str).to_feather(file)
        else:
            frame.rename(columns=str).to_parquet(file, index=False)
    except Exception as error:
        raise _refusal("write", path, error) from error
    return file.getvalue()


def check_writable(ranks: Ranks, path: str) -> None:
    """Refuses before the work what would fail after it."""
    if ranks.size > 1:
        raise InputError(f"several ranks cannot write {path}; let each write its own part of the result")
    _bytes_of(pd.DataFrame({"trial": [0]}), path)


def publish(frames: Mapping[str, Any], for_recipient: bool) -> None:
    """All the files appear whole, or none."""
    contents = {}
    for path, data in frames.items():
        frame = data if isinstance(data, pd.DataFrame) else pd.DataFrame({"items": data})
        contents[os.fsencode(path)] = _bytes_of(frame, path)
    _native.publish(contents, for_recipient)
