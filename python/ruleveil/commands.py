"""The commands. Keywords are the program's long options with underscores; `ruleveil COMMAND --help` lists them."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from . import _files, _native, _rules
from ._call import Call, calling
from ._cells import listed
from ._inputs import PART_NAME
from ._options import single
from .errors import InputError
from .results import Result

# A DataFrame, a list or Series of lists, a SciPy sparse matrix or a path; or a list of several.
Data: TypeAlias = pd.DataFrame | pd.Series | Sequence[Any] | str | os.PathLike[str] | Any
# Strings, pairs of sets, rows of a DataFrame of rules, or the path of a rule file.
Rules: TypeAlias = pd.DataFrame | pd.Series | Iterable[Any] | str | os.PathLike[str]

_LEVEL = "{level}"


def mine(data: Data, *, comm: Any = None, **options: Any) -> pd.DataFrame:
    """Lists the rules that hold, with the columns of mlxtend's `association_rules` and then `count`.

    With `itemsets="frequent"`, `"closed"` or `"maximal"`, it lists those, with the columns of mlxtend's `fpgrowth`.

    >>> baskets = [["tea", "jam"], ["tea", "jam"], ["tea"], ["bun"]]
    >>> ruleveil.mine(baskets, min_support=0.5, min_confidence=0.9).loc[0, "antecedents"]
    frozenset({'jam'})
    """
    with calling("mine", comm, {"data": data, **options}) as call:
        of_itemsets = bool(call.values.get("itemsets"))
        if not of_itemsets:
            call.values["measures"] = [_rules.MEASURES, *call.values.get("measures", [])]
        # Without files to write, the list need not pass through the disk.
        path = call.add_output("output", "list.jsonl", "the list") if call.values["output"] else None
        call.values["format"] = [] if path else ["jsonl"]
        call.run()
        lines = call.workspace.read(path) if path else call.printed
        return _listing(call, lines, ["support", "itemsets"] if of_itemsets else _rules.MLXTEND_COLUMNS)


def select(data: Data, *, comm: Any = None, **options: Any) -> pd.DataFrame:
    """Proposes `count` rules to treat as secret. The frame can be given as `rules`; read it first.

    >>> baskets = [["tea", "jam"]] * 40 + [["tea", "bun"], ["jam", "bun"]] * 30
    >>> len(ruleveil.select(baskets, count=1, min_support=0.3, min_confidence=0.5))
    1
    """
    with calling("select", comm, {"data": data, **options}) as call:
        path = call.add_output("output", "list.jsonl", "the list")
        call.run()
        return _listing(call, call.workspace.read(path), _rules.MLXTEND_COLUMNS)


def _listing(call: Call, lines: str, columns: list[str]) -> pd.DataFrame:
    frame = _rules.listing_frame(lines, call.item_set(), columns)
    if call.pandas_outputs:
        _files.publish(dict.fromkeys(call.pandas_outputs, _rules.with_lists(frame)), for_recipient=False)
    return frame


def hide(data: Data, *, rules: Rules | None = None, comm: Any = None, **options: Any) -> Result:
    """Makes a release from which the rules cannot be mined, or raises HidingError. The data is not changed.

    >>> lines = pd.DataFrame({"order": [n // 2 for n in range(200)]})
    >>> lines["item"] = ["tea", "jam"] * 40 + ["tea", "bun", "jam", "bun"] * 30
    >>> job = dict(layout="long", id="order", item="item", min_support=0.3, min_confidence=0.5)
    >>> release = ruleveil.hide(lines, rules=["{tea} => {jam}"], **job).release
    >>> list(release.columns), len(release) < len(lines)
    (['order', 'item'], True)
    """
    with calling("hide", comm, {"data": data, "rules": rules, **options}) as call:
        if not call.forms:
            paths = list(map(Path, call.inputs.paths_for(str(call.own_output()))))
            call.run("json", "html")
            return call.result(paths if len(paths) > 1 else paths[0])
        method = single(call.values, "method")
        if method is not None and _native.rebuilds(method):
            path = call.add_output("output", "release.csv", "the release")
            call.run("json", "html")
            releases = [call.read_baskets(path)]
        else:
            releases = _edited_releases(call)
        _files.publish(
            {
                path: release
                for output in call.pandas_outputs
                for path, release in zip(call.inputs.paths_for(output), releases, strict=False)
            },
            for_recipient=True,
        )
        return call.result(releases if len(releases) > 1 else releases[0])


def _edited_releases(call: Call) -> list[Any]:
    """The release, or with `join` its parts."""
    if call.inputs.is_joined and any(PART_NAME not in path for path in call.pandas_outputs):
        raise InputError(f"with --join, --output must hold {PART_NAME}, which stands for each part")
    name = "release" + f"-{PART_NAME}" * call.inputs.is_joined + call.forms[0].extension
    paths = call.inputs.paths_for(call.add_output("output", name, "the release"))
    for place, path in enumerate(paths if call.inputs.is_joined else []):
        call.workspace.path(os.path.basename(path), f"release[{place}]")
    call.run("json", "html")
    return [form.read_release(path) for form, path in zip(call.forms, paths, strict=True)]


def _judge(command: str, comm: Any, keywords: dict[str, Any]) -> Result:
    with calling(command, comm, keywords) as call:
        call.run("json", "html")
        return call.result()


def verify(data: Data, release: Data, *, rules: Rules | None = None, comm: Any = None, **options: Any) -> Result:
    """Checks that a release hides the rules, whichever tool made it, and counts what it cost. See `sound`.

    >>> baskets = [["tea", "jam"]] * 40 + [["tea", "bun"], ["jam", "bun"]] * 30
    >>> ruleveil.verify(baskets, baskets, rules=["{tea} => {jam}"], min_support=0.3, min_confidence=0.5).sound
    False
    """
    return _judge("verify", comm, {"data": data, "release": release, "rules": rules, **options})


def audit(data: Data, release: Data, *, rules: Rules | None = None, comm: Any = None, **options: Any) -> Result:
    """Looks for the rules in a release as a recipient would. `sound` says whether the release passes.

    >>> baskets = [["tea", "jam"]] * 40 + [["tea", "bun"], ["jam", "bun"]] * 30
    >>> job = dict(rules=["{tea} => {jam}"], min_support=0.3, min_confidence=0.5)
    >>> ruleveil.audit(baskets, ruleveil.hide(baskets, **job).release, **job).report["found"]["holding"]
    0
    """
    return _judge("audit", comm, {"data": data, "release": release, "rules": rules, **options})


def compare(data: Data, *, rules: Rules | None = None, comm: Any = None, **options: Any) -> Result:
    """Runs hiding methods side by side, without making a release. See `trials`.

    >>> baskets = [["tea", "jam"]] * 40 + [["tea", "bun"], ["jam", "bun"]] * 30
    >>> job = dict(rules=["{tea} => {jam}"], min_support=0.3, min_confidence=0.5)
    >>> sorted(ruleveil.compare(baskets, methods=["cuckoo", "dsr"], **job).trials["method"])
    ['cuckoo', 'dsr']
    """
    return _judge("compare", comm, {"data": data, "rules": rules, **options})


def _protect_records(command: str, comm: Any, keywords: dict[str, Any]) -> Result:
    with calling(command, comm, keywords) as call:
        is_perturbed = command == "perturb"
        if is_perturbed:
            call.values.setdefault("levels", ["0.25,0.5,1"])
        levels = listed(call.values["levels"]) if is_perturbed else [_LEVEL]
        if len(call.values["output"] + call.pandas_outputs) > 1:
            raise InputError(f"{command} takes one --output")
        if len(levels) > 1 and any(_LEVEL not in path for path in call.pandas_outputs):
            raise InputError(f"--output must hold {_LEVEL} when there are several levels")
        if call.forms and not call.values["output"]:
            call.add_output("output", f"release-{_LEVEL}.csv" if is_perturbed else "release.csv", "the release")
            for level in levels if is_perturbed else []:
                call.workspace.path(f"release-{level}.csv", f"the copy at level {level}")
        output = str(call.own_output())
        call.run("json")
        releases = {level: _record_release(call, output.replace(_LEVEL, level)) for level in levels}
        frames = {path.replace(_LEVEL, level): releases[level] for path in call.pandas_outputs for level in levels}
        _files.publish(frames, for_recipient=True)
        copies = {float(level): release for level, release in releases.items()} if is_perturbed else None
        return call.result(releases[levels[0]] if len(levels) == 1 else None, copies)


def _record_release(call: Call, path: str) -> Any:
    if not call.forms or not path.lower().endswith((".csv", ".csv.gz")):
        return Path(path)
    if call.command == "randomize" and not call.starts_with_header(path):
        return call.read_baskets(path)
    return call.forms[0].read_release(path)


def anonymize(data: Data, *, comm: Any = None, **options: Any) -> Result:
    """Generalises the `quasi` columns until each row looks like `k` - 1 others, and shuffles the rows.

    >>> people = pd.DataFrame({"age": range(20, 40), "smokes": [True, False] * 10})
    >>> sorted(set(ruleveil.anonymize(people, quasi=["age"], k=10).release["age"]))
    ['[20..29]', '[30..39]']
    """
    return _protect_records("anonymize", comm, {"data": data, **options})


def randomize(data: Data, *, comm: Any = None, **options: Any) -> Result:
    """Keeps each cell with the probability `keep`, and changes the others. `mine(randomized=...)` undoes the bias.

    >>> baskets = [["tea", "jam"], ["bun"]] * 50
    >>> len(ruleveil.randomize(baskets, keep=0.9).release)
    100
    """
    return _protect_records("randomize", comm, {"data": data, **options})


def perturb(data: Data, *, comm: Any = None, **options: Any) -> Result:
    """Adds noise to the `numeric` columns, in one copy for each of the `levels`. Keep the `key` for later copies.

    >>> people = pd.DataFrame({"age": range(20, 60), "smokes": [True, False] * 20})
    >>> sorted(ruleveil.perturb(people, numeric=["age"], levels=[0.25, 1], key="owner.key").copies)
    [0.25, 1.0]
    """
    return _protect_records("perturb", comm, {"data": data, **options})
