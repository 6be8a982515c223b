"""The box in which observations are typed or pasted."""

from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QLineEdit, QWidget

from pmviz.errors import InputError
from pmviz.i18n import tr
from pmviz.session.topics.hmm.scene import HmmScene
from pmviz.ui import widgets
from pmviz.ui.document import Document
from pmviz.ui.theme import theme

_MOST_DIMENSIONS = 4
_MOST_SHOWN = 2000  # symbols or numbers; of a longer sequence the box shows the count


class ObservationBox(QWidget):
    """Text that cannot be read stays, and is tried again when the model changes."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setObjectName("observation-box")
        self.document = document
        self.line = widgets.named(QLineEdit(maxLength=2**25), tr("Observations"))
        self.line.setObjectName("observations")
        self.line.setToolTip(tr("Type or paste them. A semicolon starts another sequence."))
        self.line.editingFinished.connect(self._commit)
        self._shown: tuple[str, str] | None = None
        self._refused = False
        self._retry = QTimer(self, singleShot=True, interval=0)
        self._retry.timeout.connect(self._commit)
        document.replacing.connect(self._forget)
        self.load = widgets.tool_button(
            "folder-open", tr("Load a text, CSV or FASTA file"), document.file_wanted.emit
        )
        self.draw = widgets.tool_button("dice-five", tr("Sample from the model"))
        for button in (self.load, self.draw):
            button.setIconSize(QSize(theme().px(18), theme().px(18)))
            button.setFixedSize(theme().px(24), theme().px(20))
            button.setStyleSheet("padding: 0")
        heading = widgets.label(tr("Observations O"), "heading")
        top = widgets.row(heading, widgets.STRETCH, self.load, self.draw, gap=0)
        self.setLayout(widgets.column(top, self.line, gap=3))

    def show_scene(self, scene: HmmScene) -> None:
        shown = _described(scene)
        if shown != self._shown or not self.line.isModified():
            self._shown, self._refused = shown, False
            self.line.setText(shown[0])
            self.line.setPlaceholderText(shown[1])
            self.line.setCursorPosition(0)
        elif self._refused:
            self._retry.start()

    def _forget(self) -> None:
        self._shown = None

    def _commit(self) -> None:
        if not self.line.isModified():
            return
        try:
            scene = self.document.scene.observing(self.line.text())
        except InputError as error:
            self._refused = True
            self.document.refused.emit(InputError(error.text, ("observations",)))
        else:
            self.line.setModified(False)
            self.document.change(scene)


def _described(scene: HmmScene) -> tuple[str, str]:
    """The text, and what to say in its place."""
    if scene.is_drawn and (scene.length or 0) * max(scene.dimensions, 1) > _MOST_SHOWN:
        return "", tr("Drawn from the model")
    try:
        observed = scene.observed()
    except InputError:
        return "", scene.data.name if scene.data else ""
    if not observed.count:
        return "", tr("Type them here")
    if (
        scene.dimensions > _MOST_DIMENSIONS
        or observed.count * max(scene.dimensions, 1) > _MOST_SHOWN
    ):
        return "", tr("{count:,} observations", count=observed.count)
    return observed.text(digits=4 if scene.is_drawn else None), ""
