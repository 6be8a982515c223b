"""The words and arithmetic of a Gaussian mixture."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pmviz.explain.clusters import MOST_COLUMNS, Decimals, indexed, joined, listed, total
from pmviz.explain.explanation import Explanation, Table
from pmviz.explain.latex import frac, matrix, series, tex, tex_exp, tint
from pmviz.explain.numbers import num, percent, symbol
from pmviz.i18n import tr
from pmviz.models.arrays import Bools, Floats
from pmviz.models.gmm import Expected, Form, Maximised, Mixture, Shares
from pmviz.models.gmm_starts import Scored
from pmviz.models.kmeans import Stop

DENSITY = r"p(x) = \sum_k \pi_k \mathcal{N}(x \mid \mu_k, \Sigma_k)"


@dataclass(frozen=True, eq=False)
class Focus:
    """One point, and Bayes' rule for it."""

    point: int
    mixture: Mixture
    shares: Shares  # of one row

    @property
    def responsibilities(self) -> Floats:
        return self.shares.responsibilities[0]

    @property
    def largest_first(self) -> list[int]:
        return (-self.shares.log_joint[0]).argsort(kind="stable").tolist()


def started(
    mixture: Mixture, start: str, component: int | None, form: Form, decimals: Decimals
) -> Explanation:
    sentence = {
        "hand": tr("The components start where they were put. Drag one to try another start."),
        "best": tr("The start is the best of several made with K-means. Drag a mean to move it."),
        "random": tr("The components start on random points, with equal weights and spreads."),
        "k-means++": tr("The components start on k-means++ draws, with equal weights and spreads."),
    }[start]
    return Explanation(sentence, [DENSITY, _parameters(mixture, component or 0, form, decimals)])


def point(focus: Focus) -> Explanation:
    return Explanation(
        _verdict(focus), [_responsibility(focus, k) for k in focus.largest_first[:2]]
    )


def expected(step: Expected, focus: Focus | None, collapsed: Bools, form: Form) -> Explanation:
    remark = _trouble(step.mixture, collapsed) or (_verdict(focus) if focus else "")
    if form.covariance == "fixed":
        sentence = tr("E-step: the smaller α, the more a point goes to its nearest mean alone.")
    else:
        sentence = tr("E-step: Bayes' rule shares out each point.")
    return Explanation(joined(sentence, remark), _e_lines(step, focus))


def stopped(
    step: Expected,
    focus: Focus | None,
    collapsed: Bools,
    form: Form,
    tolerance: float,
    decimals: Decimals,
) -> Explanation:
    if step.stop is Stop.CONVERGED:
        sentence = tr("Converged: ln L gained less than {tolerance}.", tolerance=num(tolerance))
    else:
        sentence = tr(
            "Stopped at the limit of {count} iterations, which is not convergence.",
            count=step.iteration - 1,
        )
    remark = _trouble(step.mixture, collapsed) or (_verdict(focus) if focus else "")
    lines = _e_lines(step, focus)
    if not focus:
        lines.insert(0, _parameters(step.mixture, int(collapsed.argmax()), form, decimals))
    return Explanation(joined(sentence, remark), lines)


def maximised(
    step: Maximised, component: int | None, form: Form, decimals: Decimals
) -> Explanation:
    """With no component chosen, it shows a collapsed one, or else the one that moved most."""
    if component is None:
        shifts = np.abs(step.mixture.means - step.source.mixture.means).sum(axis=1)
        component = int((step.collapsed if step.collapsed.any() else shifts).argmax())
    sentence = tr("M-step: refit each component to its shares γ.")
    remark = _trouble(step.mixture, step.collapsed) or tr("Click a component to see its sums.")
    return Explanation(joined(sentence, remark), _refit(step, component, form, decimals))


def component(step: Maximised, k: int, form: Form, decimals: Decimals) -> Explanation:
    sentence = tr(
        "Component {number} holds {count} points' worth of shares. These sums give its next "
        "weight, mean and covariance.",
        number=k + 1,
        count=num(step.source.moments.counts[k], places=2),
    )
    return Explanation(sentence, _refit(step, k, form, decimals))


def labels_known() -> Explanation:
    sentence = tr(
        "Each point's component is known, so there is nothing to iterate: "
        "fit one Gaussian to each class."
    )
    return Explanation(sentence, [DENSITY])


def labelled(step: Maximised, k: int, name: str, form: Form, decimals: Decimals) -> Explanation:
    sentence = tr("Count, average and measure the points of class “{name}” alone.", name=name)
    remark = _trouble(step.mixture, step.collapsed)
    return Explanation(joined(sentence, remark), _refit(step, k, form, decimals, known=True))


def labels_hidden(step: Expected, focus: Focus | None) -> Explanation:
    sentence = tr(
        "Without labels, the shares γ need the Gaussians and the Gaussians need the shares. "
        "No formula gives both, so EM works out each from the other in turn."
    )
    return Explanation(sentence, _e_lines(step, focus))


def scored(fit: Scored, n: int, chosen: bool) -> Explanation:
    k = len(fit.collapsed)
    if chosen:
        sentence = tr("K = {k} has the least BIC, collapsed fits aside, so it is kept.", k=k)
    else:
        sentence = tr(
            "With K = {k} there are p = {count} parameters. BIC charges for each one, so a new "
            "component must earn its place.",
            k=k,
            count=fit.parameters,
        )
    remark = _trouble(fit.end.mixture, fit.collapsed)
    if not remark and fit.end.stop is Stop.LIMIT:
        remark = tr("It was stopped by the iteration limit.")
    working = rf"{fit.parameters} \times \ln({n}) - 2 \times ({total(fit.end.log_likelihood, 3)})"
    line = rf"\mathrm{{BIC}} = p \ln n - 2 \ln L = {working} = {tint('result', total(fit.bic))}"
    return Explanation(joined(sentence, remark), [line])


def tables(result: dict[str, Any]) -> list[Table]:
    """A run's `result()`, for people."""
    columns, component = result["columns"], tr("Component")
    means = np.column_stack([result["weights"], result["means"]]).tolist()
    covariances = [
        [k, name, *row]
        for k, covariance in enumerate(result["covariances"].tolist(), 1)
        for name, row in zip(columns, covariance, strict=True)
    ]
    history = list(enumerate(result["history"]))
    return [
        Table(
            tr("Weights and means"),
            [component, "π", *columns],
            [[k, *row] for k, row in enumerate(means, 1)],
        ),
        Table(tr("Covariances"), [component, "", *columns], covariances),
        Table("BIC", ["K", "BIC"], list(enumerate(result["bic_by_k"], 1)))
        if "bic_by_k" in result
        else Table(tr("Log-likelihood"), [tr("Iteration"), "ln L"], history),
    ]


def _trouble(mixture: Mixture, collapsed: Bools) -> str:
    unused = mixture.weights == 0
    if (collapsed & ~unused).any():
        return tr(
            "Collapsed, and held up only by the variance floor: component {numbers}.",
            numbers=listed(np.flatnonzero(collapsed & ~unused)[:8]),
        )
    if unused.any():
        return tr(
            "Left as it is, with no share of any point: component {numbers}.",
            numbers=listed(np.flatnonzero(unused)[:8]),
        )
    return ""


def _verdict(focus: Focus) -> str:
    k = focus.largest_first[0]
    return tr(
        "{point} belongs {share} to component {number}.",
        point=symbol("x", focus.point),
        share=percent(focus.responsibilities[k]),
        number=k + 1,
    )


def _share(value: float) -> str:
    return tex(value, 3)


def _parameters(mixture: Mixture, k: int, form: Form, decimals: Decimals) -> str:
    weight, mean, covariance = (part[k] for part in mixture)
    parameters = [
        indexed(r"\pi", k) + f" = {_share(weight)}",
        indexed(r"\mu", k) + f" = {decimals.vector(mean)}",
        f"{_spread_symbol(k, covariance, form)} = {_spread(covariance, form)}",
    ]
    return r",\quad ".join(parameters)


def _responsibility(focus: Focus, k: int) -> str:
    i, shares = focus.point + 1, focus.shares
    rule = frac(
        rf"\pi_{{{k + 1}}} \mathcal{{N}}(x \mid \mu_{{{k + 1}}}, \Sigma_{{{k + 1}}})",
        r"\sum_j \pi_j \mathcal{N}(x \mid \mu_j, \Sigma_j)",
    )
    top = rf"{tex(focus.mixture.weights[k])} \times {tex_exp(shares.log_densities[0, k])}"
    if len(focus.responsibilities) <= 4:
        bottom = " + ".join(tint(j, tex_exp(term)) for j, term in enumerate(shares.log_joint[0]))
    else:
        bottom = tex_exp(shares.log_evidence[0])
    result = tint(k, _share(focus.responsibilities[k]))
    return rf"\gamma_{{{i},{k + 1}}} = {rule} = {frac(tint(k, top), bottom)} = {result}"


def _e_lines(step: Expected, focus: Focus | None) -> list[str]:
    line = rf"\ln L = \sum_i \ln p(x_i) = {tint('result', total(step.log_likelihood, 3))}"
    if step.gain is not None:
        rounding = 1e-13 * abs(step.log_likelihood)
        line = rf"\Delta \ln L = {tex(step.gain if abs(step.gain) > rounding else 0)},\quad {line}"
    return [_responsibility(focus, focus.largest_first[0]), line] if focus else [line]


def _refit(
    step: Maximised, k: int, form: Form, decimals: Decimals, known: bool = False
) -> list[str]:
    counts, n = step.source.moments.counts, f"N_{{{k + 1}}}"
    if step.mixture.weights[k] == 0:
        return [f"{n} = 0"]
    over = rf"\sum_{{z_i = {k + 1}}}" if known else rf"\sum_i \gamma_{{i,{k + 1}}}"
    count, mu = total(counts[k]), rf"\mu_{{{k + 1}}}"
    weight = f"{frac(count, tex(round(counts.sum())))} = {tint(k, _share(step.mixture.weights[k]))}"
    mean = tint(k, decimals.vector(step.mixture.means[k]))
    if len(step.mixture.means[k]) <= 2:
        mean = f"{frac(decimals.vector(step.source.sums[k]), count)} = {mean}"
    first = [
        f"{n} = {count}" if known else f"{n} = {over} = {count}",
        indexed(r"\pi", k) + f" = {weight}",
        indexed(r"\mu", k) + f" = {frac('1', n)} {over} x_i = {mean}",
    ]
    covariance = step.mixture.covariances[k]
    outer = f"(x_i - {mu})^2" if len(covariance) == 1 else rf"(x_i - {mu})(x_i - {mu})^\top"
    rule = {
        "full": rf"{over} {outer} / {n}",
        "diagonal": rf"\mathrm{{diag}}[{over} {outer}] / {n}",
        "shared-diagonal": r"\mathrm{diag}[\sum_k \sum_i \gamma_{i,k} (x_i - \mu_k)"
        r"(x_i - \mu_k)^\top] / n",
        "fixed": r"\alpha I",
    }[form.covariance]
    if len(covariance) > 2 and form.covariance == "full":
        rule = rf"\mathrm{{diag}}[{over} {outer}] / {n}"
    sign = r"\to" if step.collapsed[k] else "="
    second = f"{_spread_symbol(k, covariance, form)} = {rule} {sign} {_spread(covariance, form)}"
    return [r",\quad ".join(first), second]


def _spread_symbol(k: int, covariance: Floats, form: Form) -> str:
    if len(covariance) == 1:
        return tint(k, rf"\sigma_{{{k + 1}}}^2")
    partial = len(covariance) > 2 and form.covariance == "full"
    return (r"\mathrm{diag}\," if partial else "") + indexed(r"\Sigma", k)


def _spread(covariance: Floats, form: Form) -> str:
    """The whole of a small matrix, and the diagonal of a larger one."""
    if len(covariance) == 1:
        return tex(covariance[0, 0])
    if form.covariance == "fixed":
        return rf"{tex(form.alpha)}\,I"
    if len(covariance) == 2 and form.covariance == "full":
        return matrix(covariance)
    variances = series([tex(variance) for variance in covariance.diagonal()], ",", MOST_COLUMNS)
    return f"({variances})" if form.covariance == "full" else rf"\mathrm{{diag}}({variances})"
