"""The words and arithmetic of Bayes' rule, and of the decisions that follow from it."""

from collections.abc import Sequence

import numpy as np

from pmviz.explain.explanation import Explanation
from pmviz.explain.latex import frac, matrix, operand, series, tex, tex_exp, tint, vector
from pmviz.explain.numbers import num, percent
from pmviz.i18n import tr
from pmviz.models.arrays import Floats
from pmviz.models.bayes import Decision, GaussianClasses, LineClasses, Rule, Table

TIMES = r" \times "
_AND = r",\quad "


def priors(values: Floats) -> Explanation:
    sentence = tr("The priors say how common each class is, before anything is observed.")
    chains = [f"P({_class(j)}) = {tint('prior', tex(p))}" for j, p in enumerate(values)]
    return Explanation(sentence, [_AND.join(chains[:5])])


def clue(name: str, likelihoods: Floats) -> Explanation:
    sentence = tr(
        "We observe x: {clue}. Its likelihood is a conditional probability: its share within a "
        "class.",
        clue=name,
    )
    chains = [
        f"P(x | {_class(j)}) = {tint('likelihood', tex(p))}" for j, p in enumerate(likelihoods)
    ]
    rule = r"P(x | \omega_j) = P(x, \omega_j) / P(\omega_j)"
    return Explanation(sentence, [rule, _AND.join(chains[:4])])


def chain(name: str, j: int, likelihoods: Floats, table: Table) -> Explanation:
    sentence = tr(
        "The chain rule for {name}: multiply the chance of each clue, given those before it.",
        name=name,
    )
    clues = [f"x_{m + 1}" for m in range(len(likelihoods))]
    factors = [f"P({x} | {', '.join([*clues[:m], _class(j)])})" for m, x in enumerate(clues)]
    numbers = TIMES.join(tint("likelihood", tex(p)) for p in likelihoods)
    result = tint("likelihood", tex_exp(table.log_likelihoods[j]))
    return Explanation(
        sentence, [f"P(x | {_class(j)}) = {' '.join(factors)} = {numbers} = {result}"]
    )


def line_likelihood(name: str, j: int, x: float, classes: LineClasses, table: Table) -> Explanation:
    sentence = tr(
        "The likelihood of {name} is the height of its density at x = {x}.", name=name, x=num(x)
    )
    sigma, gap = tex(classes.deviations[j]), f"{tex(x, 6)} - {operand(tex(classes.means[j], 6))}"
    power = frac(f"({gap})^2", rf"2 \times {operand(sigma)}^2")
    height = frac("1", rf"{sigma} \sqrt{{2\pi}}")
    result = tint("likelihood", tex_exp(table.log_likelihoods[j]))
    formula = (
        rf"p(x | {_class(j)}) = N(x; \mu_{j + 1}, \sigma_{j + 1}^2) = "
        rf"{height} \exp(-{power}) = {result}"
    )
    return Explanation(sentence, [formula])


def points_start(naive: bool) -> Explanation:
    sentence = tr("Each class gets the Gaussian under which its own points are most likely.")
    if naive:
        sentence = tr("Naive Bayes takes the columns as independent, and fits each one by itself.")
    mean = r"\mu_j = \frac{1}{n_j} \sum x"
    spread = r"\Sigma_j = \frac{1}{n_j} \sum (x - \mu_j)(x - \mu_j)^T"
    if naive:
        spread = r"\sigma_{jd}^2 = \frac{1}{n_j} \sum (x_d - \mu_{jd})^2"
    return Explanation(sentence, [_AND.join([r"P(\omega_j) = n_j / n", mean, spread])])


def fit(name: str, j: int, classes: GaussianClasses, naive: bool) -> Explanation:
    values = {"name": name, "count": classes.counts[j]}
    if not classes.counts[j]:
        return Explanation(tr("{name} has no points, so its prior is 0.", **values))
    if classes.floored[j]:
        sentence = tr(
            "The {count} points of {name} have no spread in some direction, so a floor holds its "
            "covariance open.",
            **values,
        )
    else:
        sentence = tr("The {count} points of {name} give its prior, mean and covariance.", **values)
    share = frac(str(classes.counts[j]), str(classes.counts.sum()))
    chains = [f"P({_class(j)}) = {share} = {tint('prior', tex(classes.priors[j]))}"]
    mean, covariance = classes.means[j], classes.covariances[j]
    if len(mean) <= 4:
        chains.append(rf"\mu_{{{j + 1}}} = {tint(j, vector(mean))}")
        if len(mean) == 2 and not naive:
            chains.append(rf"\Sigma_{{{j + 1}}} = {tint(j, matrix(covariance))}")
        else:
            chains.append(rf"\sigma_{{{j + 1}}}^2 = {tint(j, vector(covariance.diagonal(), 3))}")
    return Explanation(sentence, [_AND.join(chains)])


def full_likelihood(
    name: str, j: int, log_peak: float, squared: float, table: Table
) -> Explanation:
    sentence = tr(
        "The likelihood of {name} falls with r, the distance of x from its mean in units of its "
        "own spread.",
        name=name,
    )
    mean, spread = rf"\mu_{{{j + 1}}}", rf"\Sigma_{{{j + 1}}}"
    result = tint("likelihood", tex_exp(table.log_likelihoods[j]))
    return Explanation(
        sentence,
        [
            f"r^2 = (x - {mean})^T {spread}^{{-1}} (x - {mean}) = {tex(squared, 5)}",
            rf"p(x | {_class(j)}) = |2\pi {spread}|^{{-1/2}} \exp(-r^2 / 2) = "
            rf"{tex_exp(log_peak)} \times \exp(-{tex(squared, 5)} / 2) = {result}",
        ],
    )


def naive_likelihood(name: str, j: int, log_factors: Floats, table: Table) -> Explanation:
    sentence = tr("Naive Bayes multiplies the likelihoods of {name} column by column.", name=name)
    numbers = series([tex_exp(factor) for factor in log_factors], r"\times")
    result = tint("likelihood", tex_exp(table.log_likelihoods[j]))
    formula = rf"p(x | {_class(j)}) = \prod_d p(x_d | {_class(j)}) = {numbers} = {result}"
    return Explanation(sentence, [formula])


def joint(name: str, j: int, table: Table, p: str) -> Explanation:
    """`p` is "P" where x has a probability, and "p" where it has a density."""
    sentence = tr(
        "The chain rule joins them: being {name} and showing x is likelihood times prior.",
        name=name,
    )
    likelihood = tint("likelihood", tex_exp(table.log_likelihoods[j]))
    formula = (
        f"{p}(x, {_class(j)}) = {p}(x | {_class(j)}) P({_class(j)}) = "
        f"{likelihood}{TIMES}{tint('prior', tex(table.priors[j]))} = {_joint(j, table)}"
    )
    return Explanation(sentence, [formula])


def evidence(table: Table, p: str) -> Explanation:
    sentence = tr("The evidence adds up every way in which x can come about.")
    terms = series([_joint(j, table) for j in range(len(table.priors))])
    formula = rf"{p}(x) = \sum_j {p}(x, \omega_j) = {terms} = {tex_exp(table.log_evidence)}"
    return Explanation(sentence, [formula])


def posterior(name: str, j: int, table: Table, p: str) -> Explanation:
    sentence = tr("Bayes' rule: the posterior of {name} is its share of the evidence.", name=name)
    return Explanation(sentence, [_posterior(j, table, p)])


def least_error(names: Sequence[str], table: Table, decision: Decision, p: str) -> Explanation:
    j = int(decision.best[0])
    if len(decision.best) > 1:
        tied = ", ".join(names[best] for best in decision.best[:5])
        sentence = tr("A tie: {tied}. Any of them errs equally often.", tied=tied)
    else:
        sentence = tr("The minimum-error rule takes the largest posterior: {name}.", name=names[j])
    error = (
        rf"P(e | x) = 1 - \max_j P(\omega_j | x) = 1 - {tint('result', tex(table.posteriors[j]))} "
        f"= {tint('bad', tex(decision.risks[j]))}"
    )
    return Explanation(sentence, [_posterior(j, table, p), error])


def risk(name: str, i: int, loss: Floats, table: Table, decision: Decision) -> Explanation:
    sentence = tr(
        "The risk of “{name}” is its loss in each class, weighted by the posteriors.", name=name
    )
    return Explanation(sentence, [_risk(i, loss, table, decision, with_rule=True)])


def least_risk(
    actions: Sequence[str], likeliest: str, loss: Floats, table: Table, decision: Decision
) -> Explanation:
    i = int(decision.best[0])
    if len(decision.best) > 1:
        tied = ", ".join(actions[best] for best in decision.best)
        sentence = tr("A tie: {tied}. They carry the same risk.", tied=tied)
    else:
        sentence = tr(
            "The likeliest class is {name}, and the action of least risk is “{action}”.",
            name=likeliest,
            action=actions[i],
        )
    risks = ", ".join(map(tex, decision.risks))
    least = rf"\min_i R(\alpha_i | x) = \min({risks}) = {tint('result', tex(decision.risks[i]))}"
    return Explanation(sentence, [_risk(i, loss, table, decision, with_rule=False), least])


def event_risk(chances: Floats, risks: Floats, overall: float, costed: bool) -> Explanation:
    if costed:
        sentence = tr(
            "The Bayes risk averages the least risk over both outcomes: x seen, and x not seen."
        )
        rule = r"R^* = P(x) \min_i R(\alpha_i | x) + P(\bar{x}) \min_i R(\alpha_i | \bar{x})"
    else:
        sentence = tr(
            "The Bayes error averages the least error over both outcomes: x seen, and x not seen."
        )
        rule = r"R^* = P(x) P(e | x) + P(\bar{x}) P(e | \bar{x})"
    terms = [f"{tex(p)}{TIMES}{operand(tex(r))}" for p, r in zip(chances, risks, strict=True)]
    return Explanation(sentence, [rule, f"R^* = {series(terms)} = {tint('result', tex(overall))}"])


def thresholds(best: Rule, costed: bool) -> Explanation:
    if not len(best.thresholds):
        return Explanation(tr("One decision is the best at every x, so there is no threshold."))
    one, other = (int(action) + 1 for action in best.actions[:2])
    if costed:
        sentence = tr("Deciding so at every x splits the line where two actions carry equal risk.")
        rule = rf"R(\alpha_{one} | t) = R(\alpha_{other} | t)"
    else:
        sentence = tr(
            "Deciding so at every x splits the line where the highest weighted densities cross."
        )
        rule = " = ".join(rf"p(t | \omega_{j}) P(\omega_{j})" for j in (one, other))
    places = series([tint("result", tex(t)) for t in best.thresholds], ",", 6)
    return Explanation(sentence, [rf"{rule},\quad t = {places}"])


def overall(rule: Rule, best: Rule, loss: Floats, costed: bool) -> Explanation:
    if rule is not best and costed:
        sentence = tr(
            "This threshold is your own. The Bayes risk, with the best rule, is {least}.",
            least=num(best.risk),
        )
    elif rule is not best:
        sentence = tr(
            "This threshold is your own. The Bayes error, with the best rule, is {least}.",
            least=percent(best.risk, 2),
        )
    elif costed:
        sentence = tr("The Bayes risk adds each shaded area times its loss. No rule has less.")
    else:
        sentence = tr(
            "The shaded areas are the mistakes. Their sum is the Bayes error: no rule has less."
        )
    terms = [
        (tint("transition", operand(tex(loss[i, j]))) + TIMES) * costed
        + tint(int(j), tex(rule.outcomes[i, j]))
        for i, j in np.argwhere((loss != 0) & (rule.outcomes > 0))
    ]
    weight = r"\sum_{i,j} \lambda_{ij}" if costed else r"\sum_{i \neq j}"
    symbol = "R^*" if rule is best else "R"
    formula = (
        rf"{symbol} = {weight} \int_{{\mathcal{{R}}_i}} p(x | \omega_j) P(\omega_j)\, dx = "
        f"{series(terms or ['0'], most=4)} = {tint('result', tex(rule.risk))}"
    )
    return Explanation(sentence, [formula])


def _class(j: int) -> str:
    return tint(j, rf"\omega_{{{j + 1}}}")


def _joint(j: int, table: Table) -> str:
    return tint(j, tex_exp(table.log_joint[j]))


def _posterior(j: int, table: Table, p: str) -> str:
    rule = frac(f"{p}(x | {_class(j)}) P({_class(j)})", f"{p}(x)")
    numbers = frac(_joint(j, table), tex_exp(table.log_evidence))
    return f"P({_class(j)} | x) = {rule} = {numbers} = {tint('result', tex(table.posteriors[j]))}"


def _risk(i: int, loss: Floats, table: Table, decision: Decision, with_rule: bool) -> str:
    terms = [
        f"{tint('transition', operand(tex(cost)))}{TIMES}{tint('result', tex(chance))}"
        for cost, chance in zip(loss[i], table.posteriors, strict=True)
    ]
    rule = rf"\sum_j \lambda_{{{i + 1}j}} P(\omega_j | x) = " * with_rule
    return rf"R(\alpha_{i + 1} | x) = {rule}{series(terms, most=4)} = {tex(decision.risks[i])}"
