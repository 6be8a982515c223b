"""Writing formulas in LaTeX, and taking them apart again."""

import re
from collections.abc import Iterable, Iterator, Sequence

from pmviz.explain.numbers import DIGITS, num, num_exp
from pmviz.explain.palette import Role, role_name

EQUALS = ("=", r"\approx")
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\d+(?:\.\d+)?|\S")
_ARGUMENTS = {r"\frac": 2, r"\textcolor": 2, r"\binom": 2} | dict.fromkeys(
    ["^", "_", r"\sqrt", r"\hat", r"\bar", r"\tilde", r"\vec", r"\overline", r"\text", r"\mathrm",
     r"\mathbf", r"\mathcal", r"\mathbb", r"\mathsf", r"\boldsymbol", r"\operatorname"], 1
)  # fmt: skip
_DEPTH = {"{": 1, r"\left": 1, r"\begin": 1, "}": -1, r"\right": -1, r"\end": -1}


def tex(value: float, digits: int = DIGITS, places: int | None = None) -> str:
    """`num` for a formula."""
    return _from_plain(num(value, digits, places))


def tex_exp(log_value: float, digits: int = DIGITS) -> str:
    """`num_exp` for a formula."""
    return _from_plain(num_exp(log_value, digits))


def operand(latex: str) -> str:
    """Bracket a negative number, or one with an exponent, that follows a sign or is squared."""
    return f"({latex})" if latex.startswith("-") or r"\times" in latex else latex


def vector(values: Iterable[float], digits: int = DIGITS, places: int | None = None) -> str:
    parts = [tex(value, digits, places) for value in values]
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def matrix(rows: Iterable[Iterable[float]], digits: int = DIGITS) -> str:
    lines = (" & ".join(tex(value, digits) for value in row) for row in rows)
    return r"\begin{bmatrix}" + r" \\ ".join(lines) + r"\end{bmatrix}"


def tint(role: Role, latex: str) -> str:
    return rf"\textcolor{{{role_name(role)}}}{{{latex}}}"


def frac(top: str, bottom: str) -> str:
    return rf"\frac{{{top}}}{{{bottom}}}"


def series(terms: Sequence[str], sign: str = "+", most: int = 5) -> str:
    """a + b + … + z: all the terms, or the first few and the last."""
    shown = terms if len(terms) <= most else [*terms[: most - 2], r"\cdots", terms[-1]]
    return f" {sign} ".join(shown)


def atoms(latex: str) -> list[str]:
    """Split a formula at its top level. A command keeps its arguments, and a base its scripts."""
    tokens = list(_TOKEN.finditer(latex))
    spans: list[tuple[int, int]] = []
    stream = iter(tokens)
    for token in stream:
        attached = token[0] in ("^", "_", "'", r"\limits", r"\nolimits") and spans
        start = spans.pop()[0] if attached else token.start()
        spans.append((start, _end_of_atom(token, stream)))
    return [latex[start:end] for start, end in spans]


def arguments(atom: str, command: str) -> list[str] | None:
    r"""["a", "b"] for the atom \command{a}{b}; None for any other, or one with scripts."""
    if not atom.startswith(command + "{"):
        return None
    groups = atoms(atom.removeprefix(command))
    return [group[1:-1] for group in groups] if all(map(_is_group, groups)) else None


def split_scripts(atom: str) -> tuple[str, dict[str, str]]:
    """("x", {"_": "1", "^": "2"}) for x_1^{2}. With primes or limits it is left whole."""
    stream = _TOKEN.finditer(atom)
    base = atom[: _end_of_atom(next(stream), stream)]
    scripts = {}
    for sign in stream:
        if sign[0] not in ("_", "^"):
            return atom, {}
        script = atom[sign.end() : _end_of_atom(sign, stream)].strip()
        scripts[sign[0]] = script[1:-1] if _is_group(script) else script
    return base, scripts


def without_answer(formulas: Sequence[str]) -> list[str]:
    """The formulas as far as their first numeric result, which becomes a question mark."""
    for place, latex in enumerate(formulas):
        parts, sign = [*atoms(latex), r"\quad"], None
        for index, atom in enumerate(parts):
            if atom in EQUALS:
                sign = index
            elif atom in (r"\quad", r"\qquad") and sign is not None:
                if _is_numeric("".join(parts[sign + 1 : index])):
                    return [*formulas[:place], " ".join([*parts[: sign + 1], tint("result", "?")])]
                sign = None
    return list(formulas)


def _is_numeric(latex: str) -> bool:
    bare = re.sub(r"\\(textcolor|begin|end)\{\w+\}|\\(times|frac|left|right|infty)", "", latex)
    return not re.search("[a-zA-Z]", bare)


def _is_group(atom: str) -> bool:
    stream = _TOKEN.finditer(atom)
    return atom.startswith("{") and _end_of_atom(next(stream), stream) == len(atom)


def _end_of_atom(token: re.Match[str], stream: Iterator[re.Match[str]]) -> int:
    depth = _DEPTH.get(token[0], 0)
    wanted = _ARGUMENTS.get(token[0], 0)
    while depth > 0:
        token = next(stream)
        depth += _DEPTH.get(token[0], 0)
    if token[0] == r"\right":
        return next(stream).end()
    end = token.end()
    for _ in range(1 if token[0] == r"\end" else wanted):
        end = _end_of_atom(next(stream), stream)
    return end


def _from_plain(text: str) -> str:
    mantissa, _, exponent = text.replace("−", "-").replace("∞", r"\infty ").partition("e")
    return rf"{mantissa}{{\times}}10^{{{exponent}}}" if exponent else mantissa
