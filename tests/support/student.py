"""A student with a pencil: plain Python, nothing of pmviz's arithmetic, and a slip if asked for.

`r` rounds what gets written down. Each method returns {cell: number, or an option's index}.
"""

import math
from decimal import ROUND_HALF_UP, Decimal

import numpy as np

from pmviz.session.scene_file import parse_scene


def digits(count):
    def written(x):
        value = Decimal(f"{x:.13g}")
        return float(value.quantize(Decimal(1).scaleb(value.adjusted() - count + 1), ROUND_HALF_UP))

    return written


class Student:
    def __init__(self, slip="", r=float, every_part=False):
        self.slip, self.r, self.part = slip, r, r if every_part else float
        self.sheet = {}

    def write(self, table, value, *indices):
        value = value if isinstance(value, int) else self.r(float(value))
        self.sheet["-".join([table, *(str(i + 1) for i in indices)])] = value
        return value

    def unless(self, slip, right, wrong=1.0):
        return wrong if self.slip == slip else right

    def times(self, *factors):
        result = factors[0]
        for factor in factors[1:]:
            result = self.part(result * factor)
        return result

    def solve(self, scene):
        getattr(self, scene.kind)(scene)
        return self.sheet

    def hmm(self, scene):
        x, write, times, unless = scene.sequences()[0], self.write, self.times, self.unless
        states, length, viterbi = range(len(scene.start)), len(x), scene.algorithm == "viterbi"
        a = unless("TRANSPOSED", scene.transition, scene.transition.T)
        a = unless("NO_TRANSITION", a, np.ones_like(a))
        ones = [1.0] * len(a)
        start = unless("NO_START", scene.start, ones)
        end = ones if scene.end is None else unless("NO_END", scene.end, ones)
        gather = unless("SUM_FOR_MAX", max, sum) if viterbi else unless("MAX_FOR_SUM", sum, max)

        def b(j, t):
            t = unless("WRONG_SYMBOL", t, max(t - 1, 0))
            return unless("NO_EMISSION", scene.emission[j, x[t]])

        name, table, psi = "delta" if viterbi else "alpha", [], {}
        for t in range(length):
            table.append([])
            for j in states:
                ways = [times(table[t - 1][i], a[i, j]) for i in states] if t else [start[j]]
                table[t].append(write(name, self.part(gather(ways)) * b(j, t), t, j))
                psi[t, j] = write("psi", int(np.argmax(ways)), t, j)
        last = [times(table[-1][i], end[i]) for i in states]
        if viterbi:
            write("best", gather(last))
            q = write("path", int(np.argmax(last)), length - 1)
            for t in reversed(range(length - 1)):
                q = write(
                    "path",
                    unless(
                        "COLUMN_BEST",
                        psi[unless("WRONG_POINTER", t + 1, t or 1), q],
                        int(np.argmax(table[t])),
                    ),
                    t,
                )
            return
        beta = {length - 1: [write("beta", end[i], length - 1, i) for i in states]}
        for t in reversed(range(length - 1)):
            ways = [
                [
                    times(a[i, j], b(unless("WRONG_STATE", j, i), t + 1), beta[t + 1][j])
                    for j in states
                ]
                for i in states
            ]
            beta[t] = [write("beta", gather(ways[i]), t, i) for i in states]
        if scene.algorithm == "backward":
            last = [times(start[i], b(i, 0), beta[0][i]) for i in states]
        p = unless("NOT_NORMALISED", write("P", gather(last)))
        gamma = np.zeros((length, len(a)))
        for t, i in np.ndindex(gamma.shape):
            value = unless(
                "NO_BETA", times(table[t][i], beta[t][i]) / p, table[t][i] / sum(table[t])
            )
            gamma[t, i] = write("gamma", value, t, i)
        for i in states:
            write("start", gamma[0, i], i, 0)
            visits = self.part(unless("NOT_LAST_TIME", gamma, gamma[:-1])[:, i].sum())
            leavings = self.part(gamma[:-1, i].sum()) if scene.end is None else visits
            for j in states:
                moves = [
                    write(
                        "xi", times(table[t][i], a[i, j], b(j, t + 1), beta[t + 1][j]) / p, t, i, j
                    )
                    for t in range(length - 1)
                ]
                write(
                    "transition",
                    self.part(sum(moves)) / unless("LAST_TIME", leavings, visits),
                    i,
                    j,
                )
            write("end", gamma[-1, i] / visits, i, 0)
            for k in range(len(scene.symbols)):
                write("emission", self.part(gamma[x == k, i].sum()) / visits, i, k)

    def apart(self, one, other, root):
        if self.slip == "MANHATTAN":
            return float(np.abs(one - other).sum())
        squared = self.part(sum(self.part(d * d) for d in one - other))
        return math.sqrt(squared) if root else squared

    def kmeans(self, scene):
        points, write, labels, new = scene.points, self.write, [], []
        for i, x in enumerate(points):
            far = [
                write("distance", self.apart(x, m, self.slip == "ROOT"), i, k)
                for k, m in enumerate(scene.centres)
            ]
            labels.append(
                write("cluster", int(self.unless("LARGEST", np.argmin, np.argmax)(far)), i)
            )
        for k, old in enumerate(scene.centres):
            own = [x for x, label in zip(points, labels, strict=True) if label == k]
            own += [old] * (self.slip == "CENTRE_COUNTED" or not own)
            count = self.unless("NOT_NORMALISED", self.unless("ALL_POINTS", len(own), len(points)))
            new.append([write("centre", v / count, k, d) for d, v in enumerate(sum(own))])
        centres = self.unless("OLD_MEAN", np.array(new), scene.centres)
        error = sum(self.apart(x, centres[k], False) for x, k in zip(points, labels, strict=True))
        write("J", self.unless("AVERAGED", error, error / len(points)))

    def bell(self, x, mean, variance):
        variance = variance ** {"SIGMA": 0.5, "SQUARED_TWICE": 2}.get(self.slip, 1)
        exponent = self.part(self.part((x - mean) ** 2) / (self.unless("NO_HALF", 2) * variance))
        below = self.unless("NO_CONSTANT", self.part(math.sqrt(2 * math.pi * variance)))
        return self.part(math.exp(-exponent)) / below

    def gmm(self, scene):
        xs, write, unless, gamma = scene.points[:, 0], self.write, self.unless, []
        for i, x in enumerate(xs):
            joint = [
                self.times(
                    unless("NO_WEIGHT", w),
                    write(
                        "density",
                        self.bell(x, m[0], v.item()) * unless("WEIGHT_INCLUDED", 1, w),
                        i,
                        k,
                    ),
                )
                for k, (w, m, v) in enumerate(
                    zip(scene.weights, scene.centres, scene.covariances, strict=True)
                )
            ]
            joint = unless("HARD", joint, [float(each == max(joint)) for each in joint])
            whole = unless("NOT_NORMALISED", self.part(sum(joint)))
            gamma.append([write("gamma", each / whole, i, k) for k, each in enumerate(joint)])
        for k, shares in enumerate(np.transpose(gamma)):
            count = write("count", shares.sum(), k)
            write("weight", count / len(xs), k)
            count = count or math.inf  # nothing to average
            count = unless("ALL_POINTS", count, len(xs))
            mean = write("mean", self.part(sum(map(self.times, shares, xs))) / count, k, 0)
            mean = unless("OLD_MEAN", mean, scene.centres[k, 0])
            squares = [self.part((x - mean) ** 2) for x in xs]
            spread = self.part(sum(map(self.times, shares, squares))) / unless(
                "ONE_LESS", count, count - 1 or math.inf
            )
            write("covariance", unless("NOT_SQUARED", spread, abs(spread) ** 0.5), k, 0, 0)

    def knn(self, scene):
        data, write = scene.dataset(), self.write
        far = [
            write("distance", self.apart(x, scene.queries[0], self.slip != "NO_ROOT"), i)
            for i, x in enumerate(data.points)
        ]
        order = sorted(range(len(far)), key=far.__getitem__, reverse=self.slip == "LARGEST")
        nearest = [write("neighbour", i, rank) for rank, i in enumerate(order[: scene.k])]
        weighted = scene.weights == "distance" and self.slip != "UNWEIGHTED"
        voters = self.unless("EVERYONE_VOTES", nearest, order)
        votes = [
            write(
                "votes",
                0.0
                + sum(
                    self.part(far[i] ** self.unless("BY_DISTANCE", -1)) if weighted else 1
                    for i in voters
                    if data.labels[i] == c
                ),
                c,
            )
            for c in range(len(data.class_names))
        ]
        write(
            "decision", int(self.unless("NEAREST_DECIDES", np.argmax(votes), data.labels[order[0]]))
        )

    def bayes(self, scene):
        write, unless, joint = self.write, self.unless, []
        for j, prior in enumerate(scene.priors):
            if scene.method == "densities":
                value = self.bell(scene.x, scene.means[j], scene.deviations[j] ** 2)
            else:
                value = unless("CLUES_ADDED", math.prod, sum)(scene.likelihoods[:, j])
            joint.append(
                write("joint", write("likelihood", value, j) * unless("NO_PRIOR", prior), j)
            )
        evidence = unless("NOT_NORMALISED", write("evidence", sum(joint)))
        posterior = [write("posterior", each / evidence, j) for j, each in enumerate(joint)]
        write("decision", int(np.argmax(posterior)))
        risks = [
            write(
                "risk",
                sum(map(self.times, row, unless("JOINT_FOR_POSTERIOR", posterior, joint))),
                i,
            )
            for i, row in enumerate(unless("LOSS_TRANSPOSED", scene.loss, scene.loss.T))
        ]
        write("action", int(unless("NO_LOSS", np.argmin(risks), np.argmax(posterior))))


def typed(sheet, exercise, form=".3g"):
    """As it goes into the cells that the exercise has."""
    cells = exercise.cells
    return {
        key: cells[key].options[value] if cells[key].options else format(value, form)
        for key, value in sheet.items()
        if key in cells
    }


def problem(name, seed):
    """A random problem with numbers of two decimals, harder than those that the app makes."""
    rng = np.random.default_rng(seed)

    def shares(size):
        return (1 + rng.multinomial(100 - size, rng.dirichlet(np.full(size, 2.0)))) / 100

    def places(*shape):
        return rng.integers(0, 80, shape) / 10

    n, kind = int(rng.integers(2, 4)), name.removesuffix("+")
    if kind in ("kmeans", "knn"):
        keys = {"points": places(7, 2)}
        if kind == "kmeans":
            return parse_scene(keys | {"kind": kind, "centres": places(n, 2)})
        keys |= {"labels": list("ABABAAB"), "queries": places(1, 2) + 0.05, "k": 3}
        return parse_scene(
            keys | {"kind": kind, "weights": "distance" if "+" in name else "uniform"}
        )
    if kind == "gmm":
        keys = {"points": places(5, 1), "centres": places(2, 1), "weights": shares(2)}
        return parse_scene(keys | {"kind": kind, "covariances": 2 + places(2, 1, 1)})
    if kind == "bayes":
        keys = {"kind": kind, "priors": shares(n), "loss": places(n, n)}
        if "+" in name:
            return parse_scene(keys | {"means": places(n), "deviations": 1.5 + places(n), "x": 4})
        return parse_scene(keys | {"likelihoods": [shares(n + 1)[:n], shares(n + 1)[:n]]})
    moves = np.array([shares(n + ("+" in name)) for _ in range(n)])
    keys = {"kind": "hmm", "algorithm": kind, "start": shares(n), "transition": moves[:, :n]}
    keys |= {"symbols": list("abc"), "emission": [shares(3) for _ in range(n)]}
    keys |= {"observations": [rng.choice(list("abc"), rng.integers(3, 6)).tolist()]}
    return parse_scene(keys | ({"end": moves[:, n]} if "+" in name else {}))
