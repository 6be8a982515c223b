"""Work out the numbers in a formula as a student would, and compare them across its = signs."""

import ast
import math
import re

import numpy as np

from pmviz.explain.latex import EQUALS, arguments, atoms

NUMBER = r"(?<![\w.])\d+(?:\.\d+)?(?:e-?\d+)?"
WORDS = {
    r"\times": "*", r"\cdot": "*", r"\div": "/", "[": "(", "]": ")", r"\pi": "pi",
    r"\infty": "inf", r"\max": "most", r"\min": "least", r"\ln": "log", r"\log": "log",
    r"\log_{10}": "log10", r"\exp": "exp", r"\cos": "cos", r"\,": "", r"\;": "", r"\!": "",
    r"\operatorname{logsumexp}": "lse",
}  # fmt: skip
NAMES = {
    "pi": math.pi, "inf": math.inf, "e": math.e, "log": np.log, "log10": np.log10, "exp": np.exp,
    "cos": np.cos, "sqrt": np.sqrt, "vector": np.array,
    "lse": lambda *terms: np.logaddexp.reduce(terms),
    "most": lambda *terms: max(terms), "least": lambda *terms: min(terms),
}  # fmt: skip
FUNCTIONS = ("lse", "most", "least", "log", "log10", "exp", "cos")


class Symbolic(Exception):
    """This side holds letters or an ellipsis, so there is nothing to work out."""


def check(latex):
    """Assert that all numeric sides agree within their rounding. Returns the comparisons made."""
    compared = 0
    for chain in re.split(r"[,;]?\s*\\q?quad", latex):
        sides, current = [], []
        for atom in [*atoms(chain), "="]:
            if atom in EQUALS:
                sides.append(evaluate(" ".join(current)))
                current = []
            else:
                current.append(atom)
        numeric = [side for side in sides if side is not None]
        for (one, slack), (other, more) in zip(numeric, numeric[1:], strict=False):  # noqa: RUF007
            if one.shape == other.shape:
                with np.errstate(invalid="ignore"):
                    agree = (one == other) | (abs(one - other) <= slack + more)
                assert agree.all(), f"{one} is not {other} in {latex}"
                compared += 1
    return compared


def evaluate(latex):
    """The value, and how far the rounding of its numbers could move it; None if symbolic."""
    latex = re.sub(r"(\d)\{\\times\}10\^\{(-?\d{1,3})\}", r"\1e\2", latex)
    try:
        code = python(latex)
        value = run(code)
    except (Symbolic, SyntaxError, TypeError, ValueError, ArithmeticError):
        return None
    slack = 1e-9 * abs(np.nan_to_num(value))
    for found in re.finditer(NUMBER, code):
        if found[0] == "2" and code[: found.start()].endswith("**("):
            continue  # a square is exact, and its base may be negative
        nudged = float(found[0]) + rounding(found[0])
        with np.errstate(invalid="ignore"):
            moved = run(f"{code[: found.start()]}{nudged!r}{code[found.end() :]}") - value
        slack = slack + 1.05 * abs(np.nan_to_num(moved, posinf=0, neginf=0))
    return value, slack


def rounding(number):
    """Half a unit of the last digit; a short number is taken as good to 2 places or 0.5%."""
    mantissa, _, exponent = number.partition("e")
    unit = 0.5 * 10.0 ** -len(mantissa.partition(".")[2])
    return min(unit, 0.005 * max(float(mantissa), 1)) * 10.0 ** int(exponent or 0)


class TuplesAsVectors(ast.NodeTransformer):
    def visit_Tuple(self, node):
        return ast.Call(ast.Name("vector", ast.Load()), [self.generic_visit(node)], [])


def run(code):
    tree = ast.fix_missing_locations(TuplesAsVectors().visit(ast.parse(code, mode="eval")))
    with np.errstate(all="ignore"):
        return np.asarray(eval(compile(tree, "formula", "eval"), {}, NAMES), dtype=float)


def python(latex):
    code = ""
    latex = re.sub(r"\\(left|right|[bB]igg?[lr]?)(?![a-z])", "", latex)
    latex = re.sub(r"(\d)e(-?\d+)", r"\1\\text{e\2}", latex)
    parts = list(filter(None, map(translate, atoms(latex))))
    for before, part in zip(["", *parts], parts, strict=False):
        adjoining = re.search(r"[\w)]$", before) and re.match(r"[\w(]", part)
        if before in FUNCTIONS and part != "(":
            part = f"({part})"
        elif adjoining and before not in FUNCTIONS and not re.fullmatch(r"e-?\d+", part):
            code += "*"
        code += part
    return code


def translate(atom):
    if atom in WORDS:
        return WORDS[atom]
    if re.fullmatch(r"[\d.]+|[-+/(),]", atom):
        return atom
    if exponent := re.fullmatch(r"\\text\{(e-?\d+)\}", atom):
        return exponent[1]
    if parts := arguments(atom, r"\textcolor"):
        return f"({python(parts[1])})"
    if parts := arguments(atom, r"\frac"):
        return f"(({python(parts[0])})/({python(parts[1])}))"
    if parts := arguments(atom, r"\sqrt"):
        return f"sqrt({python(parts[0])})"
    if power := re.fullmatch(r"([\d.]+|\)|\]|e|\\textcolor\{\w+\}\{[^{}]*\})\^(\d|\{.*\})", atom):
        base = "e" if power[1] == "e" else translate(power[1])
        return f"{base}**({python(power[2].removeprefix('{').removesuffix('}'))})"
    raise Symbolic(atom)
