"""pmviz doctor: what the machine lacks, and how to mend it."""

import ctypes
import os
import sys
import time
from argparse import Namespace
from contextlib import closing
from tempfile import TemporaryFile

from pmviz.errors import InputError
from pmviz.i18n import LANGUAGES, Text, tr
from pmviz.resources import user_folder

_X11_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
}
_QT_LIBRARIES = {"libEGL.so.1": "libegl1", "libGL.so.1": "libgl1", "libdbus-1.so.3": "libdbus-1-3"}


def run(arguments: Namespace) -> int:
    checks = {
        tr("Display"): _display,
        tr("Fonts"): _fonts,
        tr("Microphone"): _microphone,
        tr("Voice models"): _voices,
        tr("Your folder"): _folder,
    }
    healthy = True
    for name, check in checks.items():
        try:
            print(f"✓ {name}: {check()}", flush=True)
        except InputError as problem:
            print(f"✗ {name}: {problem}", flush=True)
            healthy = False
    return 0 if healthy else 1


def _display() -> str:
    if problem := display_problem():
        raise InputError(problem)
    from pmviz.ui.machine import screens

    return screens()


def _fonts() -> str:
    if sys.platform == "linux" and (problem := _library_problem(_QT_LIBRARIES)):
        raise InputError(problem)
    if display_problem():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from pmviz.ui.machine import fonts

    return fonts()


def _microphone() -> str:
    from pmviz.io.microphone import MUTED_HINT, MUTED_SECONDS, Microphone

    with closing(Microphone()) as microphone:
        deadline = time.monotonic() + 2 * MUTED_SECONDS
        while time.monotonic() < deadline:
            time.sleep(0.05)
            if microphone.read().any():
                return f"{microphone.name}, {microphone.rate} Hz"
    raise InputError(MUTED_HINT)


def _voices() -> str:
    from pmviz.io.voice_file import bundled_voice

    return ", ".join(name for code, name in LANGUAGES.items() if bundled_voice(code))


def _folder() -> str:
    folder = user_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(
            Text(
                "Settings and unsaved work cannot be kept in {path}: {cause}. "
                "Set PMVIZ_HOME to a folder that you can write to.",
                path=folder,
                cause=error.strerror,
            )
        ) from error
    return str(folder)


def display_problem() -> Text | None:
    """Qt aborts without a display or an xcb library, and blames the library for both."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if sys.platform != "linux":
        return None
    x11 = platform.startswith("xcb") or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    if x11 and not os.environ.get("DISPLAY"):
        return Text(
            "There is no display. Start pmviz from a desktop, or use `pmviz solve` and "
            "`pmviz render`, which need none."
        )
    if problem := _library_problem(_QT_LIBRARIES | (_X11_LIBRARIES if x11 else {})):
        return problem
    if x11 and not _x_server_answers():
        return Text(
            "The display {name} does not answer. Check DISPLAY.", name=os.environ["DISPLAY"]
        )
    return None


def _library_problem(libraries: dict[str, str]) -> Text | None:
    missing = []
    for library, package in libraries.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    if missing:
        return Text(
            "Qt needs libraries that are missing. On Debian or Ubuntu: sudo apt install {packages}",
            packages=" ".join(missing),
        )
    return None


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return not failed
