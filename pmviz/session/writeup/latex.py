"""A worked solution as a LaTeX document, for xelatex."""

import re
import unicodedata
from math import ceil

from pmviz.explain.explanation import Table
from pmviz.explain.latex import atoms
from pmviz.explain.palette import COLOURS
from pmviz.i18n import tr
from pmviz.session.solution import Solution, is_numeric, letter_width, panels

_PAGE_LETTERS, _WIDEST_COLUMN, _COLUMN_GAP = 88, 40, 3
_ROWS_IN_A_PIECE = 12
_LONG_FORMULA, _LONG_ATOM = 100, 100  # letters of source
_CHINESE = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]")
_PREAMBLE = r"""% !TEX program = xelatex
\documentclass[a4paper,11pt]{article}
\usepackage[margin=22mm]{geometry}
\usepackage{amsmath,amssymb,fontspec,xcolor,array,booktabs,longtable,adjustbox,needspace,parskip}
\newcommand{\step}[1]{\par\medskip\needspace{5\baselineskip}\textbf{#1}\quad}
\newenvironment{tables}{\par\small\raggedright\lineskip=10pt}{\par}
\newcommand{\maybreak}{\penalty600 }
\newcommand{\worked}[1]{\par\nobreak{\raggedright\leftskip=2em\hangindent=2em\lineskiplimit=3pt
  \lineskip=5pt\relpenalty=0\binoppenalty=300 $\displaystyle #1$\par}}
\newcommand{\fitted}[1]{\adjustbox{max width=0.85\linewidth}{$\displaystyle #1$}}
\setlength{\LTpre}{4pt}\setlength{\LTpost}{4pt}\setlength{\LTleft}{0pt}
\setcounter{MaxMatrixCols}{100}
\sloppy"""
_TEXT = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "[": "{[}",
    "*": "{*}",
    "\u00a0": "~",
    "␣": r"\textvisiblespace{}",
}
_MATH = {
    "−": "-", "×": r"\times", "‖": r"\|", "∣": r"\mid", "≤": r"\le", "≥": r"\ge", "≠": r"\ne",
    "≈": r"\approx", "∞": r"\infty", "√": r"\surd", "∑": r"\sum", "∏": r"\prod", "∝": r"\propto",
    "→": r"\to", "←": r"\leftarrow", "⇒": r"\Rightarrow", "∈": r"\in", "ℓ": r"\ell", "′": "'",
    "⊤": r"\top", "∫": r"\int", "✓": r"\checkmark", "⋯": r"\cdots", "∗": "*", "ς": r"\varsigma",
}  # fmt: skip
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (\w+)")
_LIKE_LATIN = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
_ACCENTS = {"\u0302": r"\hat", "\u0304": r"\bar", "\u0303": r"\tilde"}


def as_latex(*solutions: Solution) -> str:
    body = "\n\n\\clearpage\n".join(map(_body, solutions))
    colours = [
        rf"\definecolor{{{role}}}{{HTML}}{{{light[1:].upper()}}}"
        for role, (light, _) in COLOURS.items()
        if rf"\textcolor{{{role}}}" in body
    ]
    chinese = [r"\usepackage[UTF8,scheme=plain]{ctex}"] * bool(_CHINESE.search(body))
    return "\n".join(
        [_PREAMBLE, *chinese, *colours, r"\begin{document}", "", body, "", "\\end{document}\n"]
    )


def escaped(text: str) -> str:
    """Source that prints this text. Symbols that TeX's text fonts lack are set as mathematics."""
    parts: list[str] = []
    for letter in re.sub(r"[^\S\u00a0]+", " ", text):
        if letter in _ACCENTS and parts and re.fullmatch(r"[a-zA-Z]|\$.*\$", parts[-1]):
            parts[-1] = f"${_ACCENTS[letter]}{{{parts[-1].strip('$')}}}$"
        elif letter.isprintable() or letter in _TEXT:
            parts.append(_letter(letter))
    source = re.sub(r"-(?=-)", "-{}", "".join(parts))
    scripts = r"(\\text(?:sub|super)script)\{([^{}]*)\}\1\{"
    while (joined := re.sub(scripts, r"\1{\2", source)) != source:
        source = joined
    return source


def _letter(letter: str) -> str:
    if letter.isascii() or letter in _TEXT:
        return _TEXT.get(letter, letter)
    if letter in _MATH:
        return f"${_MATH[letter]}$"
    position = unicodedata.decomposition(letter).partition(" ")[0]
    if position in ("<sub>", "<super>"):
        inner = "".join(map(_letter, unicodedata.normalize("NFKD", letter)))
        return rf"\text{position[1:-1]}script{{{inner}}}"
    if letter in _LIKE_LATIN:
        return _LIKE_LATIN[letter]
    if "Α" <= letter <= "ω" and (greek := _GREEK.fullmatch(unicodedata.name(letter, ""))):
        name = greek[2].lower().replace("lamda", "lambda")
        return f"$\\{name if greek[1] == 'SMALL' else name.title()}$"
    return letter


def _body(solution: Solution) -> str:
    blocks = [rf"{{\raggedright\LARGE\bfseries {escaped(solution.title)}\par}}"]
    blocks += [escaped(solution.note), rf"\section*{{{tr('Given')}}}"]
    if solution.facts:
        column = r">{\raggedright\arraybackslash}p"
        rows = [
            rf"\textbf{{{escaped(name)}}} & {escaped(text)} \\" for name, text in solution.facts
        ]
        begin = rf"\begin{{longtable}}{{@{{}}{column}{{30mm}}{column}{{122mm}}@{{}}}}"
        blocks.append("\n".join([begin, *rows, r"\end{longtable}"]))
    blocks += [_tables(solution.given_tables), rf"\section*{{{tr('Solution')}}}"]
    for step in solution.steps:
        lines = [rf"\step{{{escaped(step.heading)}}}", escaped(step.explanation.sentence)]
        lines += [rf"\worked{{{_breakable(latex)}}}" for latex in step.explanation.formulas]
        blocks += ["\n".join(lines), _tables([step.table] if step.table else [])]
    blocks += [rf"\section*{{{tr('Results')}}}", _tables(solution.tables)]
    return "\n\n".join(filter(None, blocks))


def _breakable(latex: str) -> str:
    """TeX breaks a line only after a sign. Allow it after commas, and shrink what cannot break."""
    if len(latex) < _LONG_FORMULA:
        return latex
    pieces = []
    for atom in atoms(latex):
        wide = len(re.sub(r"\\textcolor\{\w+\}", "", atom)) > _LONG_ATOM
        pieces.append(rf"\fitted{{{atom}}}" if wide else atom)
        if atom in (",", r"\quad", r"\qquad"):
            pieces.append(r"\maybreak" if atom == "," else r"\allowbreak")
    source = " ".join(pieces).replace(r", \maybreak \quad", r",\quad")
    return re.sub(r"(?<=[(\[]) | (?=[)\],(])", "", source)


def _tables(tables: list[Table]) -> str:
    """Each is cut into pieces that flow across the page like words."""
    pieces: list[str] = []
    for table in tables:
        for panel, widths in panels(table, _column_width, _PAGE_LETTERS):
            count = len(panel.rows)
            size = ceil(count / ceil(count / _ROWS_IN_A_PIECE)) if count else 1
            pieces += [r"\par\medskip"] * (size < count and bool(pieces))
            for first in range(0, count or 1, size):
                title = escaped(table.title) if first == 0 else r"\strut" * bool(table.title)
                pieces.append(_piece(panel, widths, title, slice(first, first + size)))
    return "\n".join([r"\begin{tables}", *pieces, r"\end{tables}"]) if pieces else ""


def _column_width(text: str) -> int:
    return min(letter_width(text), _WIDEST_COLUMN) + _COLUMN_GAP


def _piece(table: Table, widths: list[float], title: str, rows: slice) -> str:
    kinds = [
        rf">{{\raggedright\arraybackslash}}p{{{_WIDEST_COLUMN / 2 - 2:g}em}}"
        if width >= _WIDEST_COLUMN + _COLUMN_GAP
        else "lr"[is_numeric(table, column)]
        for column, width in enumerate(widths)
    ]
    header, *body = (
        " & ".join(escaped(str(cell)) for cell in row) + r" \\"
        for row in (table.header, *table.rows[rows])
    )
    lines = [rf"\begin{{tabular}}[t]{{{''.join(kinds)}}}"]
    lines += [rf"\multicolumn{{{len(kinds)}}}{{@{{}}l}}{{\textbf{{{title}}}}} \\"] * bool(title)
    lines += [r"\toprule", *[header, r"\midrule"] * bool(table.header), *body, r"\bottomrule"]
    return "\n".join([*lines, r"\end{tabular}\quad"])
