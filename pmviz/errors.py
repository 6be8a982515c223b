"""The one error that users are meant to see."""

from pmviz.i18n import Text

Place = tuple[str | int, ...]


class InputError(ValueError):
    """Input that pmviz cannot use. The text names the cause and, if there is one, the remedy.

    `at` is the scene key at fault, then any indices from 0, such as ("transition", 1, 0).
    The window shows the message beside the control for that key.
    """

    def __init__(self, text: Text, at: Place = ()) -> None:
        super().__init__(text)
        self.text = text
        self.at = at

    def with_key(self) -> str:
        """The message for a file's author, who has no control to see it beside."""
        keys = ".".join(part for part in self.at if isinstance(part, str))
        return f"{keys}: {self.text}" if keys else str(self.text)
