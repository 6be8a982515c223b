"""Keeps an error in an event handler from crashing the process.

Python 3.11 makes the object of an error such as IndexError only when something catches it, and
PySide6 6.12 reads that object regardless. So each of our overrides catches and raises again.
"""

import sys
from collections.abc import Callable
from functools import wraps
from inspect import isfunction
from typing import Any

from PySide6.QtCore import QObject


def guard_overrides() -> None:
    if sys.version_info < (3, 12):
        QObject.__init_subclass__ = classmethod(_guard)  # type: ignore[assignment, method-assign]


def _guard(cls: Any, **keywords: Any) -> None:
    super(QObject, cls).__init_subclass__(**keywords)
    if cls.__module__.startswith("pmviz."):
        qt_base = next(base for base in cls.__mro__ if base.__module__.startswith("PySide6"))
        for name, method in list(vars(cls).items()):
            if isfunction(method) and not name.startswith("_") and hasattr(qt_base, name):
                setattr(cls, name, _catching(method))


def _catching(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def guarded(*arguments: Any, **keywords: Any) -> Any:
        try:
            return method(*arguments, **keywords)
        except BaseException:
            raise

    return guarded
