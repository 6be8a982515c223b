"""The colours of numbers, by role: the same in a matrix, a picture, a formula and a handout."""

# (on a light page, on a dark page). The hues are Okabe and Ito's, darkened to be read as text.
_BLUE = ("#0b6fc2", "#5fb2f5")
_ORANGE = ("#d2580a", "#ff9c52")
_GREEN = ("#00875f", "#3fd1a0")
_PINK = ("#b8468c", "#f095cb")
_GOLD = ("#9a7a00", "#ebd04e")
_VIOLET = ("#6a4fd0", "#b3a2ff")
_CLASSES = (
    *(_BLUE, _ORANGE, _GREEN, _PINK, _GOLD, _VIOLET),
    ("#0a8ea3", "#63dbe8"),
    ("#8a5a3c", "#cfa385"),
    ("#5c6b7a", "#aab7c4"),
    ("#b3262e", "#ff7d82"),
)
CLASS_COUNT = len(_CLASSES)

COLOURS = {
    **{f"class{index}": pair for index, pair in enumerate(_CLASSES)},
    "prior": _PINK,  # also π
    "transition": _ORANGE,  # also a loss
    "likelihood": _GREEN,  # also an emission
    "previous": _BLUE,  # a value from an earlier step
    "result": _VIOLET,
    "muted": ("#667085", "#98a2b3"),
    "bad": ("#c4262e", "#ff8085"),
}

Role = str | int
"""A key of COLOURS, or the index of a class, cluster, component or state."""


def role_name(role: Role) -> str:
    return role if isinstance(role, str) else f"class{role % CLASS_COUNT}"
