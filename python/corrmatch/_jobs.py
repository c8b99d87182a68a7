"""What `match` and `align` share: settings, the store, and preparing the input on rank 0."""

import difflib
import os
import pickle
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._core import InputError, Progress


class Setting(NamedTuple):
    help: str
    #: As the command line spells it. None when it is not set.
    default: str | None


@cache
def _settings() -> dict[str, Setting]:
    return {name.replace("-", "_"): Setting(text, value) for name, text, value in _core.settings()}


def settings() -> dict[str, Setting]:
    """The settings that `match` takes by keyword: the command's options, with _ for -."""
    return dict(_settings())


def new_job(
    comm: Any,
    store: Any,
    resume: bool,
    checkpoint_seconds: float | None,
    progress: Callable[[Progress], object] | None,
    cancelled: Callable[[], object] | None,
    settings: dict[str, Any],
) -> _core.Job:
    """Its clock starts now."""
    job = _core.Job()
    job.progress, job.cancelled = progress, cancelled
    _assign(job.settings, settings)
    _keep(job, store, resume, checkpoint_seconds)
    job.communicator = None if comm is None else comm.py2f()
    return job


def one_each(tables: Any, graphs: int) -> list[Any]:
    if tables is None:
        return [None] * graphs
    if not isinstance(tables, list | tuple) or len(tables) != graphs:
        raise InputError(f"vertices takes a list with one table for each of the {graphs} graphs")
    return list(tables)


def _assign(target: _core.Settings, values: dict[str, Any]) -> None:
    """Values go as text, so they obey the rules of the command line."""
    for name, value in values.items():
        if name not in _settings():
            close = difflib.get_close_matches(name, _settings(), 1)
            hint = f"did you mean {close[0]}?" if close else "see corrmatch.settings()"
            raise TypeError(f"{name} is not a setting; {hint}")
        if value is None:
            continue
        items = value if isinstance(value, list | tuple | np.ndarray) else [value]
        texts = [str(x).lower() if isinstance(x, bool | np.bool_) else str(x) for x in items]
        try:
            target.assign(name.replace("_", "-"), texts)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    target.validate()


def _keep(job: _core.Job, store: Any, resume: bool, checkpoint_seconds: float | None) -> None:
    if store is not None:
        job.store, job.resume = os.fsencode(store), resume
    elif resume:
        raise InputError("resume needs store")
    if checkpoint_seconds is not None:
        if not checkpoint_seconds > 0:
            raise InputError("checkpoint_seconds must be above 0")
        job.checkpoint_seconds = checkpoint_seconds


def on_rank_zero(comm: Any, step: Callable[[], Any]) -> Any:
    """Every rank gets what `step` returns on rank 0, or what it raises."""
    if comm is None or comm.size == 1:
        return step()
    message = None
    if comm.rank == 0:
        try:
            value = step()
            message = pickle.dumps(value)
        except BaseException as error:
            kind = InputError if isinstance(error, InputError) else RuntimeError
            comm.bcast(kind(f"on rank 0: {error!r}"))
            raise
    message = comm.bcast(message)
    if isinstance(message, Exception):
        raise message
    return value if comm.rank == 0 else pickle.loads(message)
