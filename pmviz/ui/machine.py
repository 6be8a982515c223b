"""What Qt finds on this machine, for `pmviz doctor`."""

from PySide6.QtGui import QFontDatabase

from pmviz.errors import InputError
from pmviz.i18n import Text
from pmviz.ui.app import application
from pmviz.ui.theme import apply_theme


def screens() -> str:
    return "; ".join(
        f"{screen.name()} {screen.size().width()}×{screen.size().height()}".strip()
        for screen in application().screens()
    )


def fonts() -> str:
    app = application()
    apply_theme()
    if not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
        raise InputError(
            Text("No font has Chinese. On Debian or Ubuntu: sudo apt install fonts-noto-cjk")
        )
    return ", ".join(app.font().families())
