"""Helpers for the tests of text formats."""

from itertools import pairwise

import h5py
from program import run


def save(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def stored_rows(path):
    with h5py.File(path) as file:
        names = [name.decode() for name in file["items/names"][:]]
        offsets, items = file["transactions/indptr"][:].tolist(), file["transactions/indices"][:].tolist()
    return [{names[item] for item in items[begin:end]} for begin, end in pairwise(offsets)]


def transactions(folder, *arguments, **options):
    """How ruleveil reads its arguments."""
    run("convert", *arguments, "-o", folder / "read.h5", **options)
    return stored_rows(folder / "read.h5")


def refusal(folder, *arguments, **options):
    """The message with which ruleveil refuses to read its arguments."""
    message = run("convert", *arguments, "-o", folder / "refused.h5", status=2, **options).stderr
    assert not (folder / "refused.h5").exists()
    assert message.count("ruleveil:") == 1
    return message
