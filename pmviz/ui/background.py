"""Work off the window's thread, with the result brought back to it."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from pmviz.errors import InputError

ResultT = TypeVar("ResultT")

WITHIN_A_FRAME = 0.012
"""Seconds worth waiting for work, so that a gesture and its result are painted together."""


class _Courier(QObject):
    call = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.call.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, action: Callable[[], None]) -> None:
        action()


_courier = _Courier()
_pool = ThreadPoolExecutor(max_workers=6, thread_name_prefix="pmviz")
_queue = ThreadPoolExecutor(max_workers=1, thread_name_prefix="pmviz-files")
_undelivered: set[Future[object]] = set()


def on_window_thread(owner: QObject, action: Callable[[], object]) -> None:
    """Call `action` from the event loop, unless `owner` has been deleted by then."""
    _courier.call.emit(lambda: isValid(owner) and action())


def in_background(
    owner: QObject,
    work: Callable[[], ResultT],
    done: Callable[[ResultT], object],
    refused: Callable[[InputError], object] | None = None,
    patience: float = 0.0,
    in_order: bool = False,
) -> None:
    """Run `work`, then `done(result)` or `refused(error)` on the window's thread.

    If the work ends within `patience` seconds, that call is made before this one returns.
    Any other exception is raised on the window's thread. Work marked `in_order`, such as writing
    files, is done one piece at a time.
    """
    future: Future = (_queue if in_order else _pool).submit(work)

    # It is handed the future: a cycle between the two would keep a large result alive.
    def deliver(future: Future) -> None:
        _undelivered.discard(future)
        if not isValid(owner):
            return
        error = future.exception()
        if refused and isinstance(error, InputError):
            refused(error)
        else:
            done(future.result())

    if patience and wait([future], patience).done:
        deliver(future)
    else:
        _undelivered.add(future)
        future.add_done_callback(lambda ended: _courier.call.emit(partial(deliver, ended)))


def finish_writing() -> None:
    _queue.submit(lambda: None).result()


def working() -> bool:
    return bool(_undelivered)
