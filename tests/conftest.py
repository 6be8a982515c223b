import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings

from pmviz import i18n

pytest_plugins = ["tests.support.microphones"]

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def new_user(tmp_path_factory, monkeypatch):
    """Every test starts in English, with no settings, voices or recovered work."""
    monkeypatch.setenv("PMVIZ_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("LANGUAGE", "en")
    i18n.set_language("en")


@pytest.fixture
def open_window(qtbot):
    """open_window("dna"), or a path or a Scene: the real window at 1280×720, solved and drawn."""
    from pmviz.session.samples import locate
    from pmviz.session.scene import Scene
    from pmviz.session.scene_file import load_scene
    from pmviz.ui.settle import settle
    from pmviz.ui.theme import apply_theme
    from pmviz.ui.window import Window

    def opened(source):
        apply_theme()
        path = None if isinstance(source, Scene) else locate(str(source))
        window = Window(load_scene(path) if path else source, path)
        qtbot.addWidget(window)
        window.resize(1280, 720)
        window.show()
        qtbot.waitActive(window)
        settle(window, 60)
        return window

    return opened
