"""Hidden Markov models, written up."""

from typing import Any

from pmviz.explain.explanation import Table
from pmviz.i18n import tr
from pmviz.models.hmm import viterbi
from pmviz.session.topics.hmm.answers import model_tables
from pmviz.session.topics.hmm.scene import FAMILY_KEYS, TRAINING
from pmviz.session.writeup.script import MOST_NUMBERS, Script, keywords, literal, needs_a_file
from pmviz.session.writeup.writer import MOST_LISTED, Fact, Given, Writer, exact, listed, place

MOST_SEQUENCES = 8


class HmmWriter(Writer[Any]):
    def __init__(self, run: Any) -> None:
        super().__init__(run)
        self.trains = self.scene.algorithm in TRAINING
        self.draws = self.scene.algorithm == "generate"
        self.sequences = [self.scene.drawn[1]] if self.draws else run.sequences
        self.model = run.steps[-1].model if self.trains else self.scene.model

    def givens(self) -> list[Given]:
        scene, run = self.scene, self.run
        givens: list[Given] = [Fact(tr("States"), listed(scene.names))]
        if self.draws:
            givens.append(Fact(tr("Seed"), str(scene.seed)))
        else:
            many = self.trains and len(self.sequences) > 1
            for index in range(len(self.sequences))[:MOST_SEQUENCES] if many else [run.chosen]:
                name = tr("Observations") + f" {index + 1}" * (len(self.sequences) > 1)
                givens.append(Fact(name, self._observed(self.sequences[index])))
            if many and len(self.sequences) > MOST_SEQUENCES:
                count = tr("{items}, … ({count:,} in all)", items="", count=len(self.sequences))
                givens.append(Fact("", count.lstrip(",， ")))
        if self.trains:
            for path in (scene.alignment or ())[:MOST_SEQUENCES] if run.given else ():
                givens.append(Fact(tr("Path"), listed(path)))
            givens.append(Fact(tr("Iterations"), f"≤ {scene.iterations}"))
            givens.append(Fact(tr("Tolerance"), exact(scene.tolerance)))
        return [*givens, *model_tables(scene, run.steps[0].model if self.trains else scene.model)]

    def _observed(self, x: Any) -> str:
        symbols, first = self.scene.symbols, x[:MOST_LISTED]
        if not symbols and x.size > MOST_LISTED:
            return f"T = {len(x):,}, D = {x.shape[1]}"
        return listed([symbols[k] if symbols else place(k) for k in first], len(x))

    def labels(self) -> Table:
        """The Viterbi path of every sequence."""
        scene, model = self.scene, self.model
        rows: list[list[Any]] = []
        for number, x in enumerate(self.sequences, 1):
            path = viterbi(model.chain, model.emission.scores(x)).path
            states = [""] * len(x) if path is None else [scene.names[i] for i in path.tolist()]
            seen = [[scene.symbols[k]] for k in x.tolist()] if scene.symbols else x.tolist()
            rows += [[number, t + 1, *seen[t], states[t]] for t in range(len(x))]
        size = scene.dimensions
        observed = [f"o{d + 1}" for d in range(size)] if size > 1 else ["o"]
        return Table(tr("Labels"), [tr("Sequence"), "t", *observed, tr("State")], rows, True)

    def parameters(self) -> Table | None:
        if not self.trains:
            return None
        tables = model_tables(self.scene, self.model)
        header = [
            name if name == table.title else f"{table.title} {name}"
            for table in tables
            for name in table.header[1:]
        ]
        rows = [
            [name, *(value for table in tables for value in table.rows[state][1:])]
            for state, name in enumerate(self.scene.names)
        ]
        return Table(tr("Fitted parameters"), [tr("State"), *header], rows)

    def python(self, script: Script) -> None:
        scene = self.scene
        script.uses("pmviz.models", "hmm")
        chain = ["start", "transition", *["end"] * (scene.end is not None)]
        emission = [key for key in FAMILY_KEYS[scene.family] if key != "symbols"]
        script.set("states", scene.names)
        for key in (*["symbols"] * bool(scene.symbols), *chain, *emission):
            script.set(key, getattr(scene, key))
        made = f"hmm.{scene.family.title()}({', '.join(emission)})"
        script.add(f"model = hmm.HMM(hmm.Chain({', '.join(chain)}), {made})", "")
        self._observations(script)
        if self.trains:
            self._training(script)
            names = {"emission": "probabilities"}
            script.show(**{key: f"model.chain.{key}" for key in chain})
            script.show(**{key: f"model.emission.{names.get(key, key)}" for key in emission})
        if self.draws:
            script.show(drawn_observations="[symbols[k] for k in x]" if scene.symbols else "x")
        else:
            self._inference(script)

    def _observations(self, script: Script) -> None:
        """Code that sets `sequences`."""
        scene = self.scene
        if self.draws or scene.is_drawn:
            rng = f"np.random.default_rng({scene.seed})"
            length = scene.length or len(self.sequences[0])
            script.add(f"hidden, x = model.sample({length}, {rng})", "sequences = [x]")
            script.show(drawn_states="[states[i] for i in hidden]")
        elif scene.observations is None and script.can_name(scene.data):
            script.uses("pmviz.io.observations", "read_file")
            what = f"{'symbols' if scene.symbols else '()'}, {scene.dimensions}"
            columns = f", {literal(scene.columns)}" if scene.columns else ""
            script.add(
                f"file = {script.path(scene.data)}",
                f"observed = read_file(file.read_bytes(), file.name, {what}{columns})",
                f"sequences = observed.{'indices(symbols)' if scene.symbols else 'arrays'}",
            )
        elif script.folder is None and sum(x.size for x in self.sequences) > MOST_NUMBERS:
            raise needs_a_file()
        elif scene.symbols:
            script.set("observed", [[scene.symbols[k] for k in x] for x in self.sequences])
            script.add("sequences = [np.array([symbols.index(o) for o in x]) for x in observed]")
        else:
            script.set("sequences", list(self.sequences))

    def _training(self, script: Script) -> None:
        scene, iterations, earlier = self.scene, self.scene.iterations, ""
        script.add("")
        if scene.begin == "guess":
            script.uses("pmviz.models.hmm.guess", "guess")
            script.add(f"model = guess(model, sequences, np.random.default_rng({scene.seed}))")
        if self.run.given and iterations:
            script.set("alignment", self.run.given)
            script.add("first = hmm.count_step(model, sequences, alignment)")
            script.add("model = hmm.m_step(first).model")
            iterations, earlier = iterations - 1, "first.log_likelihood, "
        limits = keywords(iterations=iterations, tolerance=scene.tolerance)
        method = scene.algorithm.replace("-", "_")
        script.add(f"fit = hmm.fit(hmm.{method}(model, sequences, {limits}))", "model = fit.model")
        script.show(history=f"[{earlier}*fit.history]" if earlier else "fit.history")

    def _inference(self, script: Script) -> None:
        algorithm, chosen = self.scene.algorithm, self.run.chosen
        script.add("", f"scores = model.emission.scores(sequences[{chosen}])")
        script.add("forward = hmm.forward(model.chain, scores)")
        short = len(self.sequences[chosen]) <= 100 and bool(self.scene.symbols)

        def table(name: str, logs: str) -> dict[str, str]:
            return {name: f"np.exp({logs})"} if short else {f"log_{name}": logs}

        if algorithm == "forward":
            script.show(**table("alpha", "forward.log_alpha"))
        elif algorithm == "backward":
            script.show(**table("beta", "hmm.backward(model.chain, scores).log_beta"))
        elif algorithm == "enumerate":
            script.add("paths = hmm.enumerate_paths(model.chain, scores)")
            script.show(**table("joint", "paths.log_joint"))
        script.show(log_probability="forward.log_probability")
        if short:
            script.show(probability="np.exp(log_probability)")
        if algorithm in ("forward", "backward", "enumerate"):
            return
        script.add("best = hmm.viterbi(model.chain, scores)")
        if algorithm == "viterbi":
            script.show(**table("delta", "best.log_delta"), psi="best.psi")
        if (
            viterbi(self.model.chain, self.model.emission.scores(self.sequences[chosen])).path
            is None
        ):
            return
        if algorithm == "posterior":
            script.show(posterior="hmm.posterior(model.chain, scores).gamma")
        script.show(
            path="[states[i] for i in best.path]", path_log_probability="best.log_probability"
        )


WRITER = HmmWriter
