"""One call of a command: its keywords become options, its data becomes files, and its outputs come back."""

import functools
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from . import _files, _flags, _native, _rules, _running
from ._choice import FormChooser
from ._forms import Form
from ._inputs import DATA_OPTIONS, Inputs, is_text, pieces_of
from ._options import Values, option_named, options_of, single, values_of, with_keywords
from ._ranks import Ranks
from ._workspace import Workspace
from .errors import Error, InputError
from .results import Result

_RULE_OPTIONS = ("rules", "keep", "withhold")
_EMPTY_BASKET = "(empty)"


class Call:
    """Every method is collective."""

    inputs: Inputs

    def __init__(self, command: str, ranks: Ranks, workspace: Workspace) -> None:
        self.command = command
        self.ranks = ranks
        self.workspace = workspace
        self.values: Values = {}
        self.forms: list[Form] = []  # of the data, unless the program reads the user's own files
        self.pandas_outputs: list[str] = []
        self.printed = ""
        self._notes: list[str] = []
        self._reports: dict[str, str] = {}

    def take(self, keywords: Mapping[str, Any]) -> None:
        given = {option_named(self.command, name): value for name, value in keywords.items() if value is not None}
        if isinstance(given.get("sent"), list | tuple) and not given["sent"]:
            del given["sent"]
        pieces = {name: pieces_of(given.pop(name)) for name in DATA_OPTIONS if name in given}
        has_matrix = any(map(_flags.is_matrix, pieces.get("data", [])))
        matrix_labels = given.pop("columns", None) if has_matrix else None
        self._write_side_files(given)
        with self.ranks.agreed():
            self.values = values_of(self.command, given)
            if "config" in self.values:
                paths = {name: [piece for piece in own if isinstance(piece, str)] for name, own in pieces.items()}
                self.values = _native.with_job_file(self.command, {**self.values, **paths})
        self.ranks.require_same(self.values, "their options")
        for name in DATA_OPTIONS:
            if name not in pieces and self.values.get(name):
                pieces[name] = list(self.values[name])
        if "data" not in pieces:
            raise InputError("the data is None")
        self.inputs = Inputs(pieces, bool(self.values.get("join")))
        self._take_outputs(self.inputs.paths())
        self._write_data(matrix_labels)

    def _write_side_files(self, given: dict[str, Any]) -> None:
        """Replaces rules and labels that are in memory by the paths of files."""
        for name, value in given.items():
            if name in _RULE_OPTIONS and options_of(self.command)[name].value_name == "FILE":
                if _rules.names_a_file(value):
                    continue
                with self.ranks.agreed():
                    text = _rules.rule_file(value)
                self.ranks.require_same(text, f"their {name}")
            elif name == "labels" and isinstance(value, Mapping | pd.Series):
                text = pd.Series(value).rename_axis("item").rename("label").to_csv()
            elif name == "labels" and isinstance(value, pd.DataFrame):
                text = value.to_csv(index=False)
            else:
                continue
            given[name] = self.workspace.new_file(self.workspace.path(name + ".txt", name), text)

    def _take_outputs(self, data_paths: list[str]) -> None:
        outputs = self.values.get("output", [])
        self.pandas_outputs = [path for path in outputs if _files.format_of(path)]
        self.values["output"] = [path for path in outputs if not _files.format_of(path)]
        for path in self.pandas_outputs:
            _files.check_writable(self.ranks, path)
        # The program checks its own paths, but sees neither what pandas reads nor what it writes.
        if self.pandas_outputs or not all(map(is_text, data_paths)):
            written = [part for path in outputs for part in self.inputs.paths_for(path)]
            written += [path for name in ("report", "checkpoint", "key") for path in self.values.get(name, [])]
            read = data_paths + [path for name in (*_RULE_OPTIONS, "labels") for path in self.values.get(name, [])]
            self.ranks.on_root(
                lambda: _native.check_outputs(list(map(os.fsencode, written)), list(map(os.fsencode, read)))
            )

    def _write_data(self, matrix_labels: Any) -> None:
        only_lists = self.command in ("mine", "select")
        if self.inputs.is_text and self.pandas_outputs and not only_lists:
            raise InputError(f"{self.pandas_outputs[0]} is written by pandas, so give the data as a DataFrame")
        if self.command in ("anonymize", "perturb") and not self.inputs.is_text:
            self.values.setdefault("layout", ["table"])
        has_text = any(map(is_text, self.inputs.paths())) or bool(self.values["output"] and not only_lists)
        chooser = FormChooser(self.ranks, self.values, matrix_labels, has_text, only_lists)
        self.forms = self.inputs.write(self.ranks, self.workspace, self.values, chooser)
        # A command line gives the other parts where it gives the releases.
        if self.inputs.is_joined and "release" in self.values:
            first, *others = self.values["data"]
            self.values.update(data=[first], release=others + self.values["release"])

    def add_output(self, option: str, name: str, shown: str) -> str:
        path = self.workspace.path(name, shown)
        self.values.setdefault(option, []).append(path)
        return path

    def reword(self, message: str) -> str:
        return with_keywords(self.command, self.workspace.without_paths(message))

    def run(self, *report_formats: str) -> None:
        paths = {kind: self.add_output("report", f"report.{kind}", f"report.{kind}") for kind in report_formats}
        printed, notes = _running.run(self.ranks, self.command, self.values, self.reword)
        self.printed, self._notes = self.ranks.on_root(lambda: (printed, notes))
        prefix = self.workspace.folder + os.sep
        self._reports = {kind: self.workspace.read(path).replace(prefix, "") for kind, path in paths.items()}

    @functools.cached_property
    def item_values(self) -> dict[str, Any]:
        """For the items that are not their own names: integers, say, or text with a space at its end."""
        named: dict[str, Any] = {}
        for form in self.forms:
            for text, value in form.item_values():
                name = _native.item_name(text)
                if name == text or name not in named:
                    named[name] = value
        merged: dict[str, Any] = {}
        for part in self.ranks.gather(named):
            merged.update({name: value for name, value in part.items() if name not in merged or value == name})
        return {name: value for name, value in merged.items() if not isinstance(value, str) or value != name}

    def item_set(self) -> _rules.ItemSet:
        values = self.item_values
        return lambda names: frozenset(map(values.get, names, names) if values else names)

    def read_baskets(self, path: str) -> Any:
        """A release of plain baskets, as like the data as it can be."""
        form, values = self.forms[0], self.item_values
        marks = {_EMPTY_BASKET} if self.command == "randomize" else set()
        baskets = _native.read_baskets(self.ranks.native, path, form.height)
        # A name that a spreadsheet would run has a space before it.
        names = ([name.removeprefix(" ") for name in basket if name not in marks] for basket in baskets)
        return form.from_baskets([[values.get(name, name) for name in basket] for basket in names])

    def starts_with_header(self, path: str) -> bool:
        """A table's items are named column=value, so no basket is made of the names of columns."""

        def first_row() -> list[str]:
            return list(pd.read_csv(path, header=None, nrows=1, dtype=str, na_filter=False).iloc[0])

        header = {name.strip() for name in self.forms[0].header}
        is_table = (single(self.values, "layout") or "").lower() == "table"
        return is_table and header.issuperset(name.strip() for name in self.ranks.on_root(first_row))

    def own_output(self) -> Path:
        """For data in the user's own files, of which the program makes the release directly."""
        if not self.values["output"]:
            raise InputError(
                f"the release of a text or HDF5 file is a file too; name it, as in output='release"
                f"{''.join(Path(self.values['data'][0]).suffixes[-2:])}', or give the data as a DataFrame"
            )
        return Path(self.values["output"][0])

    def result(self, release: Any = None, copies: dict[float, Any] | None = None) -> Result:
        report = json.loads(self._reports["json"])
        summary = self.reword(self.printed)
        item_set = self.item_set()
        return Result(
            sound=report.get("sound", report.get("passes", self.command != "compare")),
            verdict=self.reword(report["verdict"]) if "verdict" in report else summary.strip(),
            summary=summary,
            figures={key: cell for key, cell in report.items() if type(cell) in (int, float)},
            lost=_rules.fate_frame(report.get("lost_rules", []), item_set),
            ghost=_rules.fate_frame(report.get("ghost_rules", []), item_set),
            notes=self._notes,
            report=report,
            page=self._reports.get("html"),
            release=release,
            copies=copies or {},
        )


@contextmanager
def calling(command: str, comm: Any, keywords: Mapping[str, Any]) -> Iterator[Call]:
    ranks = Ranks(comm)
    workspace = Workspace(ranks)
    call = Call(command, ranks, workspace)
    try:
        call.take(keywords)
        yield call
        ranks.gather(None)  # the folder stays until every rank is done with it
    except Error as error:
        raise type(error)(call.reword(str(error))) from error.__cause__
    finally:
        workspace.remove()
