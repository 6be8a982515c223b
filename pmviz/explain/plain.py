"""A formula as one line of Unicode text, for terminals and screen readers."""

import html
import re
from xml.etree.ElementTree import Element

_SUB = dict(zip("0123456789+−()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
_SUPER = dict(zip("0123456789+−()inT⊤*∗′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱⁿᵀᵀ**′", strict=True))
_ACCENTS = {"^": "\u0302", "¯": "\u0304", "―": "\u0304", "~": "\u0303"}


def plain(latex: str) -> str:
    from latex2mathml.converter import convert_to_element

    latex = re.sub(r"\\arg(?![a-zA-Z])", r"\\text{arg}", latex)  # unknown to the converter
    text = _text(convert_to_element(latex.replace(r"{\times}10^", r"\text{×}10^")))
    return (
        re.sub(r"(^|[(\[=≈,×]) *− ", r"\1 −", re.sub(" +", " ", text))
        .replace("( ", "(")
        .replace(" )", ")")
        .strip()
    )


def _text(node: Element) -> str:
    parts = [_text(child) for child in node]
    own = html.unescape(node.text or "")
    match node.tag:
        case "mo" | "mi" if own and own in "=≈+−×<>≤≥→⇒":
            return f" {own} "
        case "mo" | "mi" if own in (",", "ln", "log"):
            return f"{own} "
        case "mspace":
            return " "
        case "mfrac":
            return "/".join(map(_bracketed, parts)) + " "
        case "msqrt":
            return "√" + _bracketed("".join(parts))
        case "mover" if parts[1] in _ACCENTS:
            return parts[0] + _ACCENTS[parts[1]]
        case "msub" | "munder":
            return parts[0].strip() + _script(parts[1], _SUB, "_")
        case "msup" | "mover":
            return parts[0] + _script(parts[1], _SUPER, "^")
        case "msubsup" | "munderover":
            return parts[0] + _script(parts[1], _SUB, "_") + _script(parts[2], _SUPER, "^")
        case "mtr":
            return ", ".join(part.strip() for part in parts)
        case "mtable":
            return "; ".join(parts)
    return own + "".join(parts)


def _bracketed(text: str) -> str:
    return text if re.fullmatch(r"[\d.]+|\w[₀-₉]*|\([^()]*\)", text) else f"({text.strip()})"


def _script(text: str, letters: dict[str, str], sign: str) -> str:
    text = text.replace(" ", "")
    if all(letter in letters for letter in text):
        return "".join(letters[letter] for letter in text)
    return sign + _bracketed(text)
