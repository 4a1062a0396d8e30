"""One call of the library: its progress, its interruption, and its errors and warnings."""

import ctypes
import os
import re
import threading
import warnings
from collections.abc import Callable, Mapping
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeVar

from . import _native
from ._errors import ConvergenceError, InputError, MachineError, PermeaWarning
from ._request import Sample, Value, encode, request
from ._results import Result

ERRORS = {_native.BAD_INPUT: InputError, _native.UNCONVERGED: ConvergenceError}

PATIENCE_S = 0.5
AnyResult = TypeVar("AnyResult", bound=Result)


class Progress(NamedTuple):
    """`error` is the relative error that is estimated to remain, or NaN until there is an estimate."""

    task: str
    steps: int
    error: float


def reword(message: str) -> str:
    """Names options as Python does: --voxel-size becomes `voxel_size`."""
    return re.sub(r"(?<![\w/-])--([a-z][a-z-]*)", lambda flag: f"`{flag[1].replace('-', '_')}`", message)


def call(
    command: str, options: _native.Options, progress: Callable[[Progress], object] | None, writes: bool
) -> tuple[int, _native.Handle]:
    """The library runs on another thread. ctypes would swallow an exception that arose in its callback, as
    KeyboardInterrupt may at any line. Here one stops the run and then goes on its way. Reading and
    setting up are not cut short, so a run that has no folder to save in is left to end by itself."""
    news: SimpleQueue[Progress | None] = SimpleQueue()
    stop = threading.Event()

    def hear(heard: Any, _context: object) -> bool:
        news.put(Progress(os.fsdecode(heard[0].task), heard[0].steps, heard[0].error))
        return stop.is_set()

    options.progress = _native.Callback(hear)
    handle = _native.Handle()
    statuses: list[int] = []
    name = encode(command)

    def work() -> None:
        try:
            statuses.append(_native.run(name, options, ctypes.byref(handle)))
        finally:
            news.put(None)

    worker = threading.Thread(target=work, name="permea")
    try:
        worker.start()
        for latest in iter(news.get, None):
            if progress:
                progress(latest)
    finally:
        stop.set()
        if worker.is_alive():
            worker.join(None if writes else PATIENCE_S)
    return statuses[0], handle


def perform(
    kind: type[AnyResult],
    command: str,
    sample: Sample | None,
    values: Mapping[str, Value],
    keep_fields: bool,
    progress: Callable[[Progress], object] | None,
) -> AnyResult:
    options = request(sample, values)
    options.keep_fields = bool(keep_fields)
    status, handle = call(command, options, progress, writes=values.get("out") is not None)
    result = kind(handle) if _native.json(handle) else None
    for warning in result["warnings"] if result else ():
        warnings.warn(reword(warning), PermeaWarning, stacklevel=3)
    if status == _native.OK and result:
        return result
    error = ERRORS.get(status, MachineError)(reword(_native.message(handle).decode(errors="replace")))
    error.result = result
    raise error
