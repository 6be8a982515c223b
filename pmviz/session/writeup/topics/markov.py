"""Markov chains and N-grams, written up."""

from dataclasses import replace
from typing import Any

from pmviz.explain.explanation import Table
from pmviz.i18n import tr
from pmviz.session.writeup.script import Script, literal
from pmviz.session.writeup.writer import Fact, Given, Writer, equations, grid, listed, place

MOST_SENTENCES, MOST_LETTERS = 12, 300


class MarkovWriter(Writer[Any]):
    def givens(self) -> list[Given]:
        scene = self.scene
        if scene.algorithm == "ngram":
            return self._text_givens()
        givens: list[Given] = [
            Fact(tr("States"), listed(scene.states)),
            Fact(tr("Start π"), place(scene.start)),
        ]
        if scene.algorithm == "probability":
            givens.append(Fact(tr("Sequence"), listed(scene.sequence)))
        elif scene.algorithm != "stay":
            givens.append(Fact(tr("Steps"), str(scene.length)))
        if scene.algorithm == "sample":
            givens.append(Fact(tr("Seed"), str(scene.seed)))
        return [*givens, grid(tr("Transitions A"), scene.states, scene.states, scene.transition)]

    def _text_givens(self) -> list[Given]:
        scene, corpus = self.scene, self.run.model.corpus
        gap = " " if scene.unit == "word" else ""
        lines = [gap.join(sentence) for sentence in corpus[:MOST_SENTENCES]]
        lines = [line[:MOST_LETTERS] + "…" * (len(line) > MOST_LETTERS) for line in lines]
        if len(corpus) > MOST_SENTENCES:
            lines[-1] = tr("{items}, … ({count:,} in all)", items=lines[-1], count=len(corpus))
        return [
            *(Fact("" if i else tr("Text to count"), line) for i, line in enumerate(lines)),
            Fact(tr("N-grams"), equations(n=scene.order, k=scene.k)),
            Fact(tr("Sentence"), gap.join(self.run.query)),
        ]

    def parameters(self) -> Table | None:
        if self.scene.algorithm != "ngram":
            return None
        return replace(self.run.tables()[0], title=tr("Fitted parameters"))

    def python(self, script: Script) -> None:
        scene = self.scene
        if scene.algorithm == "ngram":
            self._ngrams(script)
            return
        script.uses("pmviz.models", "markov")
        script.uses("pmviz.models.hmm", "Chain")
        for key in ("states", "start", "transition"):
            script.set(key, getattr(scene, key))
        script.add("chain = Chain(start, transition)", "")
        if scene.algorithm == "probability":
            script.set("sequence", scene.sequence)
            script.add(
                "path = np.array([states.index(name) for name in sequence])",
                "product = markov.sequence_probability(chain, path)",
            )
            script.show(
                factors="product.factors",
                log_probability="product.log_running[-1]",
                probability="np.exp(log_probability)",
            )
        elif scene.algorithm == "sample":
            script.add(f"walk = markov.walk(chain, length={scene.length}, seed={scene.seed})")
            script.show(path="[states[i] for i in walk.states]", shares="walk.shares[-1]")
        elif scene.algorithm == "distribution":
            script.show(distributions=f"markov.distributions(chain, length={scene.length})")
        script.show(
            expected_stays="markov.expected_stays(chain)",
            stationary="markov.long_run(chain).stationary",
        )

    def _ngrams(self, script: Script) -> None:
        scene = self.scene
        script.uses("pmviz.models", "ngram")
        script.set("lines", scene.text.split("\n"))
        script.set("sentence", self.run.query)
        script.add(
            "",
            f'corpus = ngram.sentences("\\n".join(lines), {literal(scene.unit)})',
            f"model = ngram.NGrams(corpus, order={scene.order}, extra=sentence)",
            f"score = model.score(sentence, k={literal(scene.k)})",
        )
        script.show(
            factors="[factor.probability for factor in score.factors]",
            log_probability="score.log_running[-1]",
            probability="np.exp(log_probability)",
            perplexity="np.exp(score.log_perplexity)",
        )


WRITER = MarkovWriter
