"""The window. This is the only package that imports Qt."""

import os

from pmviz.ui.overrides import guard_overrides

# pyqtgraph would prefer PyQt if it is installed too.
os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
guard_overrides()
