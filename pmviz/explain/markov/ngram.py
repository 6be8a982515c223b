"""An N-gram model's steps. In a formula, w is the token and h its history: words stay out."""

from math import isinf

from pmviz.explain.explanation import Explanation
from pmviz.explain.latex import frac, operand, tex, tex_exp, tint
from pmviz.explain.numbers import num, num_exp
from pmviz.i18n import tr
from pmviz.models.ngram import Estimate, Score

_COUNT, _TOTAL = tint("transition", "C(h, w)"), tint("previous", "C(h)")


def idea(order: int, k: float) -> Explanation:
    if order == 1:
        sentence = tr("A unigram model ignores the order: a token's probability is its frequency.")
    else:
        sentence = tr(
            "This model predicts each token w from its history h, the {count} before it. "
            "It learns by counting. <s> and </s> mark a sentence's start and end.",
            count=order - 1,
        )
    return Explanation(
        sentence, [rf"P(w_1 \ldots w_T) = \prod_t P(w_t \mid h_t),\quad P(w \mid h) = {_rule(k)}"]
    )


def counted(estimate: Estimate, finished: bool) -> Explanation:
    words = _words(estimate)
    if finished:
        sentence = tr("The last count: “{token}” after “{history}”. The table is full.", **words)
    else:
        sentence = tr("Count “{token}” after “{history}”, and add 1 to the row's total.", **words)
    if not estimate.history:
        sentence = tr("Count “{token}”, and add 1 to the total.", **words)
    count, total = estimate.count, estimate.total
    return Explanation(
        sentence,
        [
            rf"{_TOTAL} = {total - 1} + 1 = {tint('previous', str(total))},\quad "
            rf"{_COUNT} = {count - 1} + 1 = {tint('transition', str(count))}"
        ],
    )


def factor(score: Score, t: int) -> Explanation:
    estimate = score.factors[t]
    count, total = tint("transition", str(estimate.count)), tint("previous", str(estimate.total))
    if estimate.k:
        k = tint("prior", operand(tex(estimate.k)))
        count, total = f"{count} + {k}", rf"{total} + {k} \times {estimate.vocabulary}"
    own = tint("result", operand(tex(estimate.probability)))
    sign = "=" if estimate.total or estimate.k else r"\to"
    before = operand(tex_exp(score.log_running[t - 1] if t else 0.0))
    so_far = rf"P(w_1 \ldots w_{{{t + 1}}})" if t else "P(w_1)"
    return Explanation(
        _reason(estimate),
        [
            rf"P(w \mid h) = {_rule(estimate.k)} = {frac(count, total)} {sign} {own},\quad "
            rf"{so_far} = {before} \times {own} = {tex_exp(score.log_running[t])}"
        ],
    )


def whole_sentence(score: Score) -> Explanation:
    total, length = score.log_running[-1], len(score.factors)
    numbers = [operand(tex(factor.probability, 3)) for factor in score.factors]
    if length > 8:
        numbers[6:-1] = [r"\cdots"]
    product = r" \times ".join(numbers)
    formula = rf"P(w_1 \ldots w_{{{length}}}) = {product} = {tint('result', tex_exp(total))}"
    if isinf(total):
        sentence = tr(
            "One zero makes the whole sentence impossible, only because the text is too short to "
            "hold every n-gram. Raise k to smooth the counts."
        )
        return Explanation(sentence, [formula])
    sentence = tr(
        "The sentence has probability {p}. Its perplexity is {perplexity}: on average, each token "
        "was like one pick from so many equal choices.",
        p=num_exp(total),
        perplexity=num_exp(score.log_perplexity, 3),
    )
    perplexity = rf"\mathrm{{PP}} = P^{{-1/{length}}} = {tex_exp(score.log_perplexity, 3)}"
    return Explanation(sentence, [perplexity, formula])


def _reason(estimate: Estimate) -> str:
    words = _words(estimate)
    if estimate.count == 0 and estimate.k:
        return tr(
            "This n-gram, “{gram}”, is not in the text. Adding k = {k} to each of the row's "
            "V = {size} counts gives it a share all the same.",
            **words,
        )
    if estimate.total == 0:
        return tr("The history “{history}” is not in the text, so 0/0 is taken as 0.", **words)
    if estimate.count == 0:
        return tr("This n-gram, “{gram}”, is not in the text, so its probability is 0.", **words)
    if not estimate.history:
        return tr("“{token}” makes up {count} of the {total} tokens.", **words)
    return tr("In the text, “{token}” follows “{history}” in {count} of {total} cases.", **words)


def _rule(k: float) -> str:
    added = tint("prior", "k")
    return frac(f"{_COUNT} + {added}", f"{_TOTAL} + {added} V") if k else frac(_COUNT, _TOTAL)


def _words(estimate: Estimate) -> dict[str, object]:
    return {
        "token": estimate.token,
        "history": " ".join(estimate.history),
        "gram": " ".join([*estimate.history, estimate.token]),
        "count": estimate.count,
        "total": estimate.total,
        "k": num(estimate.k),
        "size": estimate.vocabulary,
    }
