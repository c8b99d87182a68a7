"""Reading the HDF5 files that `--store` writes. docs/store.md has their layout."""

import json
import os
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _arrays, _core
from ._align import Alignment
from ._arrays import Array
from ._core import InputError
from ._result import Namer, Result

Table = dict[str, Array]


@dataclass(frozen=True)
class Store:
    """A table is a dict of equally long columns, which `pandas.DataFrame` takes as it is."""

    #: "run", "study" or "alignment".
    kind: str
    #: As on the command line.
    settings: dict[str, str]
    #: Of a run: every finished candidate.
    candidates: Table
    #: Of a run, once a launch has ended. Its labels are text.
    result: Result | None
    #: Of a study.
    trials: Table
    #: Of an alignment, once a launch has ended. Its labels are the vertices' numbers.
    alignment: Alignment | None = None


def open_store(path: str | os.PathLike[str]) -> Store:
    """Reads the store of a match, a study or an alignment, even while a job is adding to it."""
    import h5py  # It takes longer to import than many matches take.

    _core.check_seal(os.fsencode(path))
    try:
        with open(path, "rb") as stream, h5py.File(stream) as file:
            kind = _text(file.attrs.get("format", "")).removeprefix("corrmatch ")
            if kind not in ("run", "study", "alignment"):
                raise InputError(f"{path}: this is not a store")
            if np.ravel(file.attrs["format_version"])[0] > _core.store_format_version:
                raise InputError(f"{path}: a newer corrmatch wrote this store")
            settings = _table(file["settings"])
            return Store(
                kind,
                dict(zip(settings["name"], settings["value"], strict=True)),
                _table(file["candidates"]) if kind == "run" else {},
                _result(file["match"]) if "match" in file else None,
                _table(file["trials"]) if kind == "study" else {},
                _alignment(file["naming"]) if "naming" in file else None,
            )
    except (OSError, KeyError) as error:
        raise InputError(f"{path}: this cannot be read as a store: {error}") from None


def _text(value: Any) -> str:
    return value.decode(errors="surrogateescape") if isinstance(value, bytes) else str(value)


def _table(group: Any) -> Table:
    return {
        name: item.asstr("utf-8", "surrogateescape")[:] if item.dtype.kind in "OS" else item[:]
        for name, item in group.items()
        if hasattr(item, "dtype")
    }


def _namer(numbers: Array, names: Array) -> Namer:
    order = np.argsort(numbers)
    return lambda wanted: names[order[np.searchsorted(numbers[order], wanted)]].tolist()


def _result(group: Any) -> Result:
    table = _table(group)
    rows = _arrays.scored_pairs(table["index_a"], table["index_b"], table["confidence"])
    namers = _namer(rows["a"], table["a"]), _namer(rows["b"], table["b"])
    return Result(
        rows, rows[:0], namers, _text(group.attrs["summary"]), _text(group.attrs["report"])
    )


def _alignment(group: Any) -> Alignment:
    summary, report = _text(group.attrs["summary"]), _text(group.attrs["report"])
    names = [graph["label"] for graph in json.loads(report)["graphs"]]
    namers: list[Namer] = [np.ndarray.tolist] * len(names)
    return Alignment(
        group["vertices/index"][:], group["confidence"][:], names, namers, summary, report
    )
