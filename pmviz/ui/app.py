"""Starting the application, and surviving whatever goes wrong in it."""

import ctypes
import gc
import logging
import sys
import threading
from importlib import import_module
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QLocale, QSize, Qt, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from pmviz import i18n
from pmviz.i18n import tr
from pmviz.resources import ASSETS, user_folder
from pmviz.session.kinds import KINDS
from pmviz.session.scene import Scene
from pmviz.ui.background import in_background, on_window_thread
from pmviz.ui.explanation import ExplanationPanel
from pmviz.ui.formula import load_font, load_symbols
from pmviz.ui.settings import settings
from pmviz.ui.theme import apply_theme

if TYPE_CHECKING:
    from pmviz.ui.window import Window

_SWITCH_SECONDS = 0.0005
_COLLECT_MS = 2000
_M_ARENA_MAX = -8
_log = logging.getLogger("pmviz")


def application() -> QApplication:
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        qInstallMessageHandler(_qt_said)
        if libc := _glibc():
            libc.mallopt(_M_ARENA_MAX, 1)  # with a heap for each worker, freed memory piles up
        app = QApplication(["pmviz"])
        app.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
    return app


def open_window(scene: Scene | None, path: Path | None, language: str | None = None) -> "Window":
    """The window as the user left it, on this scene or file if one is given."""
    from pmviz.ui.window import Window

    app, stored = application(), settings()
    first_start = not stored.contains("geometry")
    system = "zh" if QLocale.system().uiLanguages()[0].startswith("zh") else "en"
    i18n.set_language(language or str(stored.value("language", system)))
    system_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    apply_theme(bool(stored.value("dark", system_dark, bool)), float(str(stored.value("zoom", 1))))
    window = Window(scene, path if scene else None)
    window.resize(app.primaryScreen().availableSize().boundedTo(QSize(1360, 820)))
    if isinstance(geometry := stored.value("geometry"), QByteArray):
        window.restoreGeometry(geometry)
    window.show()
    if path and not scene:
        window.files.open(path)
    elif first_start and not scene:
        window.lessons.offer_tour()
    return window


def run_app(scene: Scene | None, path: Path | None, language: str | None) -> int:
    app = application()
    ExplanationPanel.waiting_for_font = True
    window = open_window(scene, path, language)
    app.processEvents()
    guard(window)
    share_time_with_workers(window)

    def show_formulas(_: None) -> None:
        ExplanationPanel.waiting_for_font = False
        window.update()
        in_background(window, load_ahead, lambda _: gc.freeze())

    in_background(window, load_font, show_formulas)
    return app.exec()


def load_ahead() -> None:
    """Import in the background what a tab would otherwise wait for at its first use."""
    load_symbols()
    modules = [f"pmviz.{part}.{kind}" for kind in KINDS for part in ("session.topics", "ui.tabs")]
    modules += ["pmviz.ui.lecture.view", "chardet", "scipy.linalg", "scipy.spatial", "scipy.signal"]
    for module in modules:
        if not threading.main_thread().is_alive():
            return
        import_module(module)


def guard(window: "Window") -> None:
    """An unexpected exception is logged and shown in the banner, and unsaved work is stored."""
    log_file = user_folder() / "pmviz.log"

    def caught(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if issubclass(kind, KeyboardInterrupt):
            window.close()
            return
        from logging.handlers import RotatingFileHandler

        sys.__excepthook__(kind, error, trace)
        log_file.parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_file, maxBytes=2**20, backupCount=1, encoding="utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        handler.emit(_log.makeRecord("pmviz", logging.ERROR, "", 0, "", (), (kind, error, trace)))
        handler.close()
        on_window_thread(window, report)

    def report() -> None:
        if window.isVisible():
            window.keep_work()
            window.banner.complain(
                tr(
                    "Something went wrong. Your work is safe, and the details are in {path}.",
                    path=log_file,
                )
            )

    sys.excepthook = caught
    threading.excepthook = lambda args: caught(
        args.exc_type, args.exc_value or RuntimeError(), args.exc_traceback
    )


def share_time_with_workers(window: "Window") -> None:
    # Qt calls back into Python many times a frame, and each call would wait 5 ms for a worker.
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Python's collector runs on any thread, and a Qt object freed on a worker can crash.
    gc.freeze()  # the modules stay for good, and scanning them again would cost several frames
    gc.disable()
    timer = QTimer(window, interval=_COLLECT_MS)
    timer.timeout.connect(lambda: free_memory() if gc.get_count()[2] >= 15 else gc.collect(1))
    timer.start()


def free_memory() -> None:
    gc.collect()
    # glibc keeps what was once used, unless it is asked to give it back.
    if libc := _glibc():
        libc.malloc_trim(0)


def _glibc() -> ctypes.CDLL | None:
    libc = ctypes.CDLL(None) if sys.platform == "linux" else None
    return libc if hasattr(libc, "malloc_trim") else None


def _qt_said(kind: QtMsgType, context: object, message: str) -> None:
    if kind in (QtMsgType.QtCriticalMsg, QtMsgType.QtFatalMsg):
        print(message, file=sys.stderr)
