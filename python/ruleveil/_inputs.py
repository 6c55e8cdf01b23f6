"""Bringing data, releases and earlier deliveries to the program: as they are if it reads them, else as text."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from . import _files, _flags, _native
from ._choice import FormChooser
from ._forms import Form, Table
from ._options import Values
from ._ranks import Ranks
from ._workspace import Workspace
from .errors import InputError

DATA_OPTIONS = ("data", "release", "sent")
PART_NAME = "{name}"


def pieces_of(value: Any) -> list[Any]:
    """A list is one piece of data, unless it holds paths, frames, matrices or lists of lists."""

    def is_piece(part: Any) -> bool:
        if isinstance(part, list | tuple):
            return bool(part) and isinstance(part[0], list | set)
        return _files.is_path(part) or isinstance(part, pd.DataFrame | pd.Series) or _flags.is_matrix(part)

    pieces = list(value) if isinstance(value, list | tuple) and value and all(map(is_piece, value)) else [value]
    return [os.fspath(piece) if _files.is_path(piece) else piece for piece in pieces]


def is_text(piece: Any) -> bool:
    """Whether it is the path of a file that the program reads itself, which may also be HDF5."""
    return isinstance(piece, str) and not _files.is_for_pandas(piece)


def _as_one(pieces: Sequence[Any]) -> Any:
    if all(isinstance(piece, list | tuple) for piece in pieces):
        return [row for piece in pieces for row in piece]
    if all(isinstance(piece, pd.DataFrame) and piece.columns.equals(pieces[0].columns) for piece in pieces):
        return pd.concat(pieces)
    raise InputError("several pieces of data must be lists, or frames with the same columns; for parts, give --join")


class Inputs:
    """`pieces` has, for each of the DATA_OPTIONS that is given, its paths and its data in memory."""

    def __init__(self, pieces: dict[str, list[Any]], is_joined: bool) -> None:
        self.pieces = pieces
        self.is_joined = is_joined
        self.is_text = is_text(pieces["data"][0])
        if any(is_text(piece) != self.is_text for piece in pieces["data"]):
            raise InputError("give all the data in text or HDF5 files, or none of it")
        if is_joined and "release" in pieces:
            pieces["release"] = [
                part
                for piece in pieces["release"]
                for part in (self.paths_for(piece) if isinstance(piece, str) and not is_text(piece) else [piece])
            ]

    def paths(self) -> list[str]:
        return [piece for own in self.pieces.values() for piece in own if isinstance(piece, str)]

    def paths_for(self, pattern: str) -> list[str]:
        """With --join, a path for each part. One that is in memory is named part0, part1 and so on."""
        if not self.is_joined or PART_NAME not in pattern:
            return [pattern]
        parts = [piece if isinstance(piece, str) else f"part{place}" for place, piece in enumerate(self.pieces["data"])]
        return _native.part_paths(pattern, parts)

    def _stem(self, option: str, place: int) -> str:
        if not self.is_joined:
            return f"{option}-{place}"
        names = self.paths_for(PART_NAME + ".")
        delivery, part = divmod(place, len(names))
        return ("" if option == "data" else f"{option}-{delivery}-") + names[part].removesuffix(".")

    def write(self, ranks: Ranks, workspace: Workspace, values: Values, chooser: FormChooser) -> list[Form]:
        """Puts the paths into the values, and gives a form for the data, or for each of its parts. Collective."""
        places = []
        for option, own in self.pieces.items():
            values[option] = [piece if is_text(piece) else "" for piece in own]
            places += [(option, place, piece) for place, piece in enumerate(own) if not is_text(piece)]
        if not places:
            return []
        loaded = [_files.read(ranks, piece) if isinstance(piece, str) else piece for _, _, piece in places]
        parts = 0 if self.is_text else len(self.pieces["data"])
        # One release comes from all the pieces, so it needs the values of them all.
        wholes = [_as_one(loaded[:parts])] if parts > 1 and not self.is_joined else []
        forms = chooser.forms_of(loaded + wholes)
        for (option, place, piece), form in zip(places, forms, strict=False):
            shown = piece if isinstance(piece, str) else option + f"[{place}]" * (len(self.pieces[option]) > 1)
            first_row_line = None if ranks.any(not form.has_a_line_a_row) else 2 if form.header else 1
            path = workspace.path(self._stem(option, place) + form.extension, shown, first_row_line)
            form.write(workspace.new_file(path))
            values[option][place] = path
            if option != "data" and isinstance(form, Table) and self.is_text:
                values.update({"release-separator": [","], "release-encoding": ["utf-8"]})
        if parts > 0:
            values.update(forms[0].options)
        if self.is_joined and any(option == "release" for option, _, _ in places):
            values["release"] = self._patterns(workspace, values["release"])
        return forms[-1:] if wholes else forms[:parts]

    def _patterns(self, workspace: Workspace, paths: list[str]) -> list[str]:
        parts = len(self.pieces["data"])
        if len(paths) % parts != 0 or any(map(is_text, self.pieces["release"])):
            raise InputError(f"with --join, give the release as a list of {parts} frames, one for each part")
        return [
            workspace.path(f"release-{delivery}-{PART_NAME}{Path(path).suffix}", "release")
            for delivery, path in enumerate(paths[::parts])
        ]
