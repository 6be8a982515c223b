"""The window. This is the only package that imports Qt."""

import os

# pyqtgraph and QtAwesome would prefer PyQt if it is installed too.
os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
os.environ["QT_API"] = "pyside6"
