"""The words and arithmetic of density estimates, with and without an assumed form."""

from collections.abc import Sequence

from pmviz.explain.explanation import Explanation
from pmviz.explain.latex import frac, operand, series, tex, tint
from pmviz.explain.numbers import below, lowered, num
from pmviz.i18n import tr
from pmviz.models.arrays import Floats
from pmviz.models.density import Estimate
from pmviz.models.estimation import Belief, Normal, Summary

_AND = r",\quad "
_WINDOWS = {
    "histogram": r"V = h",
    "box": r"\varphi(u) = 1 \Leftrightarrow |u| \leq 1/2",
    "gaussian": r"\varphi(u) = \exp(-u^2 / 2) / \sqrt{2\pi}",
    "nearest": r"V = 2 |x - x_{(k)}|",
}


def start(shape: str, n: int) -> Explanation:
    """`shape` is "histogram", "box", "gaussian" or "nearest"."""
    sentence = tr(
        "If k of the n = {n} samples fall in a stretch of width V around x, the density there is "
        "about (k/n)/V.",
        n=n,
    )
    return Explanation(sentence, [rf"p(x) \approx \frac{{k / n}}{{V}}{_AND}{_WINDOWS[shape]}"])


def one_window(
    shape: str, row: int, sample: float, x: float, h: float, n: int, phi: float
) -> Explanation:
    """What one sample adds to the estimate at x."""
    values = {"row": lowered(row), "sample": num(sample), "x": num(x)}
    if shape == "histogram":
        sentence = tr("x{row} = {sample} raises its own bin by 1/(nh).", **values)
        return Explanation(
            sentence, [rf"\frac{{1}}{{n h}} = {_over(1, n, h)} = {tex(1 / (n * h))}"]
        )
    sentence = tr(
        "x{row} = {sample} gets a window of area 1/n. This is its height at x = {x}.", **values
    )
    u = frac(f"{tex(x, 6)} - {operand(tex(sample, 6))}", tex(h))
    rule = rf"\frac{{1}}{{n h}} \varphi(\frac{{x - x_{{{row + 1}}}}}{{h}})"
    result = tint("transition", tex(phi / (n * h)))
    return Explanation(
        sentence, [rf"{rule} = {_over(1, n, h)} \varphi({u}) = {_over(phi, n, h)} = {result}"]
    )


def summed(shape: str, x: float, used: int, estimate: Estimate, heights: Floats) -> Explanation:
    """`heights` are the φ of the first few samples and of the last."""
    k, values = estimate.k[0], {"x": num(x), "k": num(estimate.k[0]), "used": used, "n": estimate.n}
    if used < estimate.n:
        sentence = tr(
            "The first {used} of the {n} samples are in. The sum keeps growing.", **values
        )
    elif shape == "histogram":
        sentence = tr(
            "The bin of x = {x} holds {k} of the {n} samples. The bars' area is 1.", **values
        )
    elif shape == "box":
        sentence = tr(
            "The box around x = {x} holds {k} of the {n} samples. The curve's area is 1.", **values
        )
    else:
        sentence = tr(
            "At x = {x}, the heights of all {n} windows add up. The curve's area is 1.", **values
        )
    if shape != "gaussian":
        return Explanation(sentence, [_density(estimate)])
    terms = series([tex(height, 3) for height in heights], most=6)
    count = rf"k = \sum_i \varphi((x - x_i) / h) = {terms} = {tint('previous', tex(k))}"
    return Explanation(sentence, [count, _density(estimate)])


def widened(x: float, estimate: Estimate) -> Explanation:
    sentence = tr(
        "The interval around x = {x} widens until the count in it is {k}.",
        x=num(x),
        k=num(estimate.k[0]),
    )
    return Explanation(sentence, [_volume(estimate)])


def nearest(estimate: Estimate) -> Explanation:
    sentence = tr(
        "The same at every x gives the curve. It is no true density: its tails fall like 1/|x|, so "
        "its area is infinite, not 1."
    )
    if not estimate.volume[0]:
        sentence = tr(
            "All k samples lie exactly at x, so V = 0 and the estimate is infinite. Raise k."
        )
    return Explanation(sentence, [_volume(estimate), _density(estimate)])


def scheduled(shape: str, first_width: float, estimate: Estimate) -> Explanation:
    n = estimate.n
    if shape == "nearest":
        sentence = tr(
            "With n = {n} samples, k = √n grows while k/n shrinks, so V shrinks too.", n=n
        )
        rule = rf"k_n \approx \sqrt{{n}},\quad \sqrt{{{n}}} = {tex(n**0.5)}"
    else:
        sentence = tr(
            "With n = {n} samples, V shrinks like 1/√n while the count k in it grows.", n=n
        )
        width = tint("transition", tex(estimate.volume[0]))
        rule = rf"V_n = V_1 / \sqrt{{n}} = {tex(first_width)} / \sqrt{{{n}}} = {width}"
    return Explanation(sentence, [rule, _density(estimate)])


def of_class(name: str, j: int, estimate: Estimate | None) -> Explanation:
    if estimate is None:
        return Explanation(tr("{name} has no points, so its prior is 0.", name=name))
    sentence = tr(
        "The density of {name} is estimated from its own {n} samples.", name=name, n=estimate.n
    )
    omega = tint(j, rf"\omega_{{{j + 1}}}")
    return Explanation(sentence, [_density(estimate, f"p(x | {omega})", "likelihood")])


def classified(
    names: Sequence[str], winner: int, priors: Floats, densities: Floats, joint: Floats
) -> Explanation:
    if winner < 0:
        sentence = tr("No class is ahead at x, so there is no decision. Wider windows may help.")
    else:
        sentence = tr(
            "Density times prior is largest for {name}, so x is put in that class.",
            name=names[winner],
        )
    chains = [
        rf"{tint(j, f'g_{{{j + 1}}}')} = {tint('likelihood', tex(densities[j], 3))} \times "
        f"{tint('prior', tex(priors[j], 3))} = {tint(j, tex(joint[j], 3))}"
        for j in sorted((-joint).argsort()[:3].tolist())
    ]
    return Explanation(sentence, [r"g_j(x) = p(x | \omega_j) P(\omega_j)", _AND.join(chains)])


def guess(normal: Normal) -> Explanation:
    sentence = tr(
        "Assume a Gaussian, and guess its mean and spread. How well does it explain the samples?"
    )
    return Explanation(
        sentence,
        [
            r"L(\mu, \sigma^2) = \prod_i p(x_i | \mu, \sigma^2)",
            rf"\mu = {tex(normal.mean)}{_AND}\sigma = {tex(normal.deviation)}",
        ],
    )


def likelihood(heights: Floats, total: float) -> Explanation:
    """`heights` are the log densities of the first few samples and of the last."""
    sentence = tr("Each stem is one sample's density. The log-likelihood adds up their logarithms.")
    terms = series([operand(tex(height)) for height in heights], most=6)
    return Explanation(
        sentence, [rf"\ell = \sum_i \ln p(x_i) = {terms} = {tint('result', tex(total))}"]
    )


def one_stem(row: int, sample: float, normal: Normal, log_height: float) -> Explanation:
    sentence = tr(
        "x{row} = {sample} adds this term to the log-likelihood.",
        row=lowered(row),
        sample=num(sample),
    )
    variance = operand(tex(normal.variance))
    square = f"({tex(sample, 6)} - {operand(tex(normal.mean, 6))})^2"
    formula = (
        rf"\ln p(x_{{{row + 1}}}) = -\frac{{1}}{{2}} \ln(2\pi \times {variance}) - "
        + frac(square, rf"2 \times {variance}")
        + f" = {tint('result', tex(log_height))}"
    )
    return Explanation(sentence, [formula])


def best_mean(summary: Summary) -> Explanation:
    sentence = tr("The slope of ℓ along μ is zero at the sample mean, whatever σ is.")
    mean = tint("result", tex(summary.most_likely.mean))
    formula = (
        r"\frac{\partial \ell}{\partial \mu} = \frac{1}{\sigma^2} \sum_i (x_i - \mu) = 0"
        rf"{_AND}\hat{{\mu}} = \frac{{1}}{{n}} \sum_i x_i = "
        f"{frac(tex(summary.total), str(summary.n))} = {mean}"
    )
    return Explanation(sentence, [formula])


def best_variance(summary: Summary) -> Explanation:
    sentence = tr(
        "The most likely variance divides by n. Dividing by n − 1 gives the unbiased one, "
        "{unbiased}.",
        unbiased=num(summary.unbiased_variance),
    )
    formula = (
        r"\hat{\sigma}^2 = \frac{1}{n} \sum_i (x_i - \hat{\mu})^2 = "
        f"{frac(tex(summary.scatter), str(summary.n))} = "
        f"{tint('result', tex(summary.most_likely.variance))}"
    )
    return Explanation(sentence, [formula])


def prior(belief: Belief, variance: float) -> Explanation:
    sentence = tr("The mean μ is unknown, so it gets a density of its own: the prior. σ is known.")
    start = belief.posterior
    mean, spread = tint("prior", tex(start.mean)), tint("prior", tex(start.variance))
    given = rf"\mu_0 = {mean}{_AND}\sigma_0^2 = {spread}"
    predictive = (
        rf"p(x) = N(\mu_0, \sigma^2 + \sigma_0^2){_AND}\sigma^2 + \sigma_0^2 = "
        f"{tex(variance)} + {spread} = {tint('likelihood', tex(belief.predictive.variance))}"
    )
    return Explanation(sentence, [rf"p(\mu) = N(\mu_0, \sigma_0^2){_AND}{given}", predictive])


def learnt(belief: Belief, start: Normal, variance: float, sample: float) -> Explanation:
    n, known, before = belief.n, tex(variance), tint("prior", operand(tex(start.variance)))
    sentence = tr(
        "After x{n} = {sample}, the posterior mean blends the sample mean with the prior's, and "
        "the posterior narrows.",
        n=below(n),
        sample=num(sample),
    )
    whole = rf"{n} \times {before} + {known}"
    trust = r"w = \frac{n \sigma_0^2}{n \sigma_0^2 + \sigma^2} = " + frac(
        rf"{n} \times {before}", whole
    )
    spread = (
        rf"\sigma_n^2 = (1 - w) \sigma_0^2 = {tex(belief.doubt)} \times {before} = "
        f"{tint('result', tex(belief.posterior.variance))}"
    )
    mean = (
        rf"\mu_n = w \bar{{x}} + (1 - w) \mu_0 = {tex(belief.trust)} \times "
        rf"{tint('transition', operand(tex(belief.sample_mean)))} + {tex(belief.doubt)} \times "
        f"{tint('prior', operand(tex(start.mean)))} = {tint('result', tex(belief.posterior.mean))}"
    )
    return Explanation(sentence, [f"{trust} = {tex(belief.trust)}{_AND}{spread}", mean])


def _over(top: float, n: int, h: float) -> str:
    return frac(tex(top), rf"{n} \times {operand(tex(h))}")


def _volume(estimate: Estimate) -> str:
    volume = estimate.volume[0]
    radius, width = operand(tex(volume / 2)), tint("transition", tex(volume))
    return rf"{_WINDOWS['nearest']} = 2 \times {radius} = {width}"


def _density(estimate: Estimate, symbol: str = "p(x)", role: str = "result") -> str:
    numbers = frac(
        tint("previous", tex(estimate.k[0])),
        rf"{estimate.n} \times {tint('transition', operand(tex(estimate.volume[0])))}",
    )
    return rf"{symbol} = \frac{{k}}{{n V}} = {numbers} = {tint(role, tex(estimate.density[0]))}"
