"""Qt's own words, in file dialogs and text boxes' menus, in pmviz's language."""

from functools import cache

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QTranslator

from pmviz.i18n import language

_CATALOGUES = {"zh": "qtbase_zh_CN"}


def translate_qt() -> None:
    for code in _CATALOGUES:
        QCoreApplication.removeTranslator(_translator(code))
    if language() in _CATALOGUES:
        QCoreApplication.installTranslator(_translator(language()))


@cache
def _translator(code: str) -> QTranslator:
    translator = QTranslator(QCoreApplication.instance())
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    translator.load(_CATALOGUES[code], folder)
    return translator
