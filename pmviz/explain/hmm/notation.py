"""How one trellis writes its symbols and numbers: raw, scaled or as logs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pmviz.explain.latex import frac, tex, tex_exp, tint
from pmviz.explain.numbers import lowered, num, num_exp, nums
from pmviz.explain.palette import Role
from pmviz.i18n import tr
from pmviz.models.hmm import Terms

ALL_DIGITS = 7
BETA_ROLE = 4
"""β's colour where α stands beside it."""
LETTERS = {"alpha": "α", "beta": "β", "delta": "δ", "gamma": "γ", "xi": "ξ", "b": "b"}
_MOST_TERMS = 4
_SHORT_SEQUENCE = 12


def cell_name(table: str, t: int, *states: int) -> str:
    """δ₃(1), or δ₃ for the whole column."""
    inside = ",".join(str(state + 1) for state in states)
    return LETTERS[table] + lowered(t) + (f"({inside})" if states else "")


@dataclass(frozen=True, eq=False)
class Notation:
    states: Sequence[str]
    symbols: Sequence[str]
    """None for numbers, whose probabilities are densities."""
    x: np.ndarray
    values: str = "raw"
    ends: bool = False
    components: int = 0
    log_total: float = 0.0

    @property
    def logs(self) -> bool:
        return self.values == "log"

    @property
    def digits(self) -> int:
        if self.logs:
            # However large the logs grow, a step's small terms still show in them.
            size = abs(self.log_total) if np.isfinite(self.log_total) else 0
            return min(max(6, len(str(int(size))) + 2), 12)
        return ALL_DIGITS if self.symbols and len(self.x) <= _SHORT_SEQUENCE else 4

    def observation(self, t: int) -> str:
        if self.symbols:
            return self.symbols[self.x[t]]
        return nums(self.x[t], 3) if self.x.shape[1] <= 3 else f"o{lowered(t)}"

    def listed(self, states: Sequence[int] | np.ndarray) -> str:
        return tr(", ").join(self.states[state] for state in states[:5]) + "…" * (len(states) > 5)

    def path(self, states: Sequence[int] | np.ndarray, most: int = 8) -> str:
        names = [self.states[state] for state in states[:most]]
        return " ".join(names) + " …" * (len(states) > most)

    def number(self, log_value: float, digits: int = 4) -> str:
        return num(log_value, digits) if self.logs else num_exp(log_value, digits)

    def factor(self, log_value: float) -> str:
        """× 0.4, or as a log, − 0.9163."""
        if self.logs:
            return f"{'−' if log_value < 0 else '+'} {num(abs(log_value))}"
        return f"× {num_exp(log_value)}"

    def probability(self, given: str = r"O \mid \lambda") -> str:
        return self.ln(f"{'P' if self.symbols else 'p'}({given})")

    def ln(self, symbol: str) -> str:
        return rf"\ln {symbol}" if self.logs else symbol

    def cell(self, table: str, t: int, state: int | str) -> str:
        letter = rf"\hat{{\{table}}}" if self.values == "scaled" else rf"\{table}"
        return rf"{letter}_{{{t + 1}}}({state if isinstance(state, str) else state + 1})"

    def tex(self, log_value: float, digits: int | None = None) -> str:
        return (tex if self.logs else tex_exp)(log_value, digits or self.digits)

    def rule(self, factors: Sequence[tuple[Role, str]]) -> str:
        """Symbols multiplied together, or their logs added."""
        tinted = [tint(role, self.ln(symbol)) for role, symbol in factors]
        return (" + " if self.logs else r"\,").join(tinted)

    def combined(self, rule: str, index: str, maximum: bool) -> str:
        """Σ or max over an index."""
        if maximum:
            return rf"\max_{index} [{rule}]"
        return rf"\ln \sum_{index} \exp[{rule}]" if self.logs else rf"\sum_{index} [{rule}]"

    def product(
        self, logs: Sequence[float] | np.ndarray, roles: Sequence[Role], start: str = ""
    ) -> str:
        """The numbers multiplied together, or added as logs, after whatever `start` holds."""
        written = start
        for value, role in zip(logs, roles, strict=True):
            if not written:
                written = tint(role, self._operand(value))
            elif self.logs:
                written += f" {'-' if value < 0 else '+'} {tint(role, self._operand(abs(value)))}"
            else:
                written += rf" \times {tint(role, self._operand(value))}"
        return written

    def worked(
        self,
        terms: Terms,
        roles: Sequence[Role],
        rows: Sequence[int] | np.ndarray | None = None,
        log_scale: float | None = None,
    ) -> list[str]:
        """The sides of `numbers = products`, for these rows of the terms or the largest of them."""
        rows = range(len(terms.factors)) if rows is None else rows
        products = terms.products
        most = _MOST_TERMS - (len(roles) > 2 or self.logs)
        shown = sorted(sorted(rows, key=lambda row: -products[row])[: most - (len(rows) > most)])
        rest = [r"\cdots"] * (len(shown) < len(rows))
        bracketed = terms.outside is not None
        sides = [[self.product(terms.factors[row], roles) for row in shown] + rest]
        if len(rows) > 1 and (len(roles) > 1 or rest):
            each = [self._operand(products[row]) for row in shown]
            if not (rest or self.logs or "times" in "".join(each)):
                sides.append(each)
            elif bracketed:
                sides.append([self.tex(terms.running[-1])])
        written = [self._gathered(side, terms.maximum, bracketed) for side in sides]
        if terms.outside is not None:
            written = [self.product([terms.outside], ["likelihood"], side) for side in written]
        if log_scale is not None and log_scale > -np.inf:
            scale = self._operand(log_scale)
            written = [
                f"{side} / {_grouped(scale, 'times' in scale)}"
                if bracketed or len(rows) == 1
                else frac(side, scale)
                for side in written
            ]
        return written

    def _gathered(self, parts: list[str], maximum: bool, bracketed: bool) -> str:
        if len(parts) < 2:
            return parts[0] if parts else self.tex(-np.inf)
        if maximum:
            return rf"\max({', '.join(parts)})"
        if self.logs:
            return rf"\operatorname{{logsumexp}}({', '.join(parts)})"
        return _grouped(" + ".join(parts), bracketed)

    def _operand(self, log_value: float) -> str:
        """All its digits if they are few; 1/3 and the like would crowd the line."""
        full = self.tex(log_value)
        return (
            full if len(full) <= 9 and self.tex(log_value, 11) == full else self._short(log_value)
        )

    def _short(self, log_value: float) -> str:
        return self.tex(log_value, self.digits if self.logs and abs(log_value) >= 10 else 4)


def equation(*sides: str) -> str:
    """The sides joined by equals signs, with the last coloured as the result."""
    return " = ".join([*sides[:-1], tint("result", sides[-1])])


def _grouped(latex: str, needed: bool) -> str:
    return f"({latex})" if needed else latex
