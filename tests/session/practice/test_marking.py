"""Marking, against a student who does the sums independently. A + means end probabilities, votes
by 1/d, or densities."""

import itertools
import math

import numpy as np
import pytest

from pmviz.session.practice.exercises import exercise_of
from pmviz.session.practice.marking import Marking, Verdict
from pmviz.session.practice.slips import Slip
from pmviz.session.samples import locate
from pmviz.session.scene_file import load_scene, parse_scene
from tests.support.student import Student, digits, problem, typed

KINDS = [
    "forward", "forward+", "backward", "backward+", "posterior", "viterbi", "viterbi+",
    "baum-welch", "baum-welch+", "kmeans", "gmm", "knn", "knn+", "bayes", "bayes+",
]  # fmt: skip
PLANTED = {
    "forward": "TRANSPOSED NO_EMISSION WRONG_SYMBOL MAX_FOR_SUM NO_START NO_TRANSITION",
    "forward+": "NO_END TRANSPOSED",
    "backward": "TRANSPOSED NO_EMISSION WRONG_SYMBOL WRONG_STATE MAX_FOR_SUM NO_START",
    "backward+": "NO_END",
    "posterior": "NOT_NORMALISED NO_BETA",
    "viterbi": "SUM_FOR_MAX COLUMN_BEST WRONG_POINTER TRANSPOSED NO_EMISSION WRONG_SYMBOL",
    "viterbi+": "NO_END",
    "baum-welch": "LAST_TIME NOT_LAST_TIME NOT_NORMALISED",
    "kmeans": "ROOT MANHATTAN LARGEST NOT_NORMALISED ALL_POINTS CENTRE_COUNTED OLD_MEAN AVERAGED",
    "gmm": "NO_WEIGHT NOT_NORMALISED NO_CONSTANT NO_HALF SIGMA ALL_POINTS OLD_MEAN "
    "SQUARED_TWICE WEIGHT_INCLUDED HARD ONE_LESS NOT_SQUARED",
    "knn": "NO_ROOT MANHATTAN LARGEST EVERYONE_VOTES NEAREST_DECIDES",
    "knn+": "UNWEIGHTED BY_DISTANCE",
    "bayes": "NO_PRIOR NOT_NORMALISED CLUES_ADDED LOSS_TRANSPOSED JOINT_FOR_POSTERIOR NO_LOSS",
    "bayes+": "NO_PRIOR SIGMA NO_CONSTANT",
}
DNA = load_scene(locate("dna"))
FORWARD = DNA.replace(algorithm="forward")  # α: 0.2, 0.05; 0.015, 0.04; 0.00185, 0.0146


def verdicts(scene, answers):
    marks = Marking(exercise_of(scene), answers).marks
    return [marks[key].verdict.name for key in answers]


def not_right(marking):
    return marking.having(*set(Verdict) - {Verdict.RIGHT, Verdict.EMPTY})


@pytest.mark.parametrize("kind", KINDS)
def test_the_models_answers_are_those_worked_by_hand(kind):
    for seed in range(5):
        scene = problem(kind, seed)
        sheet = Student().solve(scene)
        for key, cell in exercise_of(scene).cells.items():
            if cell.options:
                assert sheet[key] in cell.answer
            else:
                assert cell.answer == pytest.approx(sheet[key], rel=1e-9, abs=1e-12)


@pytest.mark.parametrize("every_part", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_three_digits_carried_forward_pass(kind, every_part):
    for seed in range(12):
        scene = problem(kind, seed)
        exercise = exercise_of(scene)
        answers = typed(Student(r=digits(3), every_part=every_part).solve(scene), exercise)
        assert len(Marking(exercise, answers).having(Verdict.RIGHT)) == len(exercise.cells)
        last = list(exercise.cells)[-3:]
        assert not_right(Marking(exercise, {key: answers[key] for key in last})) == []


@pytest.mark.parametrize("kind", KINDS)
def test_an_answer_that_is_five_percent_off_fails(kind):
    for seed in range(3):
        scene = problem(kind, seed)
        exercise, sheet = exercise_of(scene), Student().solve(scene)
        right = typed(sheet, exercise)
        for key, cell in list(exercise.cells.items())[seed::4]:
            if not cell.options and abs(cell.answer) > 0.05 * bool(cell.negligible):
                wrong = {key: f"{1.05 * sheet[key]:.3g}"}
                assert Marking(exercise, right | wrong).first_fault == key
                assert Marking(exercise, wrong).first_fault == key


@pytest.mark.parametrize(
    ("kind", "slip"), [(kind, slip) for kind, slips in PLANTED.items() for slip in slips.split()]
)
def test_a_planted_slip_is_named_at_the_first_wrong_cell(kind, slip):
    named = 0
    for seed in range(60):
        scene = problem(kind, seed)
        exercise = exercise_of(scene)
        right, wrong = Student().solve(scene), Student(slip).solve(scene)
        first = next((k for k in exercise.cells if not math.isclose(right[k], wrong[k])), None)
        if first is None or math.isclose(right[first], wrong[first], rel_tol=0.05, abs_tol=1e-3):
            continue  # here the slip makes no difference, or one that passes for rounding
        marking = Marking(exercise, typed(Student(slip, digits(3)).solve(scene), exercise))
        assert marking.first_fault == first
        assert Slip[slip] in marking.marks[first].slips[:2]
        if (named := named + 1) == 4:
            return
    pytest.fail("too few problems showed the slip")


def test_the_wrong_distance_is_named():
    scene = problem("knn", 0)
    exercise = exercise_of(scene.replace(metric="l1"))
    marking = Marking(exercise, typed(Student().solve(scene), exercise))
    assert marking.marks[marking.first_fault].slips == (Slip.EUCLIDEAN,)


def test_a_slip_is_named_from_the_final_answer_alone():
    scene = problem("forward", 3)
    answer = Student("TRANSPOSED", digits(3)).solve(scene)["P"]
    assert Marking(exercise_of(scene), {"P": str(answer)}).marks["P"].slips == (Slip.TRANSPOSED,)


@pytest.mark.parametrize("kind", KINDS)
def test_what_follows_from_one_slip_is_not_counted_wrong(kind):
    class Careless(Student):
        def write(self, table, value, *indices):
            spoilt = "-".join([table, *(str(i + 1) for i in indices)]) == first
            return super().write(table, value * 0.3 if spoilt else value, *indices)

    followed = 0
    for seed in range(8):
        scene = problem(kind, seed)
        exercise = exercise_of(scene)
        first = next(iter(exercise.cells))
        marking = Marking(exercise, typed(Careless(r=digits(3)).solve(scene), exercise))
        assert marking.having(Verdict.WRONG, Verdict.CLOSE) == [first]
        followed += len(marking.having(Verdict.FOLLOWS))
    assert followed


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        *((text, "RIGHT") for text in ["0.0146", "0,0146", ".01460", "1.46e-2", "０．０１４６"]),
        *((text, "RIGHT") for text in ["73/5000", "1.46%", "1.46×10⁻²", "0.015"]),
        ("0.01", "CLOSE"),
        *((text, "WRONG") for text in ["0", "0.0", "0.1", "0.02", "0.0147", "0.0150", "-0.0146"]),
        *((text, "WRONG") for text in ["1/70", "0.01461", "1e308", "1e-320"]),
        *((text, "UNREADABLE") for text in ["abc", "1/0", "nan", "inf", "=1+1", "1e999"]),
    ],
)
def test_the_tolerance_follows_the_digits(text, verdict):
    assert verdicts(FORWARD, {"alpha-3-2": text}) == [verdict]


@pytest.mark.parametrize(
    ("text", "slip"),
    [
        ("0", "ROUNDED_AWAY"),
        ("0.00146", "DECIMAL_POINT"),
        ("-4.227", "LOGARITHM"),
        ("0.888", "SCALED"),
    ],
)
def test_the_right_number_in_the_wrong_form(text, slip):
    assert Marking(exercise_of(FORWARD), {"alpha-3-2": text}).marks["alpha-3-2"].slips == (
        Slip[slip],
    )


@pytest.mark.parametrize("text", ["0", "1e308", "-1e308", "1e-320", "-5", "2"])
@pytest.mark.parametrize("kind", KINDS)
def test_wild_answers_are_marked_and_nothing_breaks(kind, text):
    exercise = exercise_of(problem(kind, 0))
    for keys in (list(exercise.cells), list(exercise.cells)[::2]):
        assert Marking(exercise, dict.fromkeys(keys, text)).first_fault


def test_a_number_that_is_cut_off_is_close():
    scene = parse_scene({"kind": "bayes", "likelihoods": [0.4, 0.2]})
    found = [verdicts(scene, {"posterior-1": x})[0] for x in ("0.667", "0.666", "0.7", "0.66", "1")]
    assert found == ["RIGHT", "CLOSE", "CLOSE", "CLOSE", "WRONG"]


def test_the_other_textbook_forms_round_differently_and_pass():
    r = digits(3)
    for seed in range(20):
        scene = problem("posterior", seed)
        x, a, b, states = (
            scene.sequences()[0],
            scene.transition,
            scene.emission,
            range(len(scene.start)),
        )
        sheet, alpha = Student(r=r).solve(scene), None
        for t, seen in enumerate(x):
            alpha = [
                r(sum(r(alpha[i] * a[i, j] * b[j, seen]) for i in states))
                if t else r(scene.start[j] * b[j, seen])
                for j in states
            ]  # fmt: skip
            both = [r(alpha[j] * sheet[f"beta-{t + 1}-{j + 1}"]) for j in states]
            for j in states:
                sheet[f"alpha-{t + 1}-{j + 1}"] = alpha[j]
                sheet[f"gamma-{t + 1}-{j + 1}"] = r(both[j] / sum(both))
        sheet["P"] = r(sum(alpha))
        exercise = exercise_of(scene)
        assert not_right(Marking(exercise, typed(sheet, exercise))) == []


def test_every_tied_path_is_accepted_and_no_other():
    scene = DNA.replace(
        transition=[[0.2, 0.8], [0.8, 0.2]], emission=[[0.25] * 4] * 2, observations="ACTG"
    )
    exercise, accepted = exercise_of(scene), []
    for path in itertools.product("12", repeat=4):
        answers = {f"path-{t + 1}": state for t, state in enumerate(path)}
        if not not_right(Marking(exercise, answers)):
            accepted.append("".join(path))
    assert accepted == ["1212", "2121"]


def test_a_tied_pointer_does_not_bind_the_path():
    scene = DNA.replace(transition=[[0.5, 0.5]] * 2, emission=[[0.25] * 4] * 2, observations="AC")
    assert set(verdicts(scene, {"psi-2-1": "S1", "path-2": "s1", "path-1": "S2"})) == {"RIGHT"}


def test_a_tied_point_may_go_either_way_and_the_centres_follow():
    scene = parse_scene({"kind": "kmeans", "points": [[0], [2], [4]], "centres": [[0], [4]]})
    first = {"cluster-2": "1", "centre-1-1": "1", "centre-2-1": "4", "J": "2"}
    second = {"cluster-2": "2", "centre-1-1": "0", "centre-2-1": "3", "J": "2"}
    assert set(verdicts(scene, first) + verdicts(scene, second)) == {"RIGHT"}
    assert verdicts(scene, first | {"cluster-2": "2"})[:3] == ["RIGHT", "WRONG", "WRONG"]


def test_either_of_two_equally_far_points_may_be_the_neighbour():
    keys = {"kind": "knn", "points": [[-1], [1], [5]], "labels": ["A", "B", "B"], "k": 1}
    scene = parse_scene(keys | {"queries": [[0]]})
    for point, votes, winner in (("x1", "1", "A"), ("2", "0", "B")):
        answers = {"neighbour-1": point, "votes-1": votes, "decision": winner}
        assert set(verdicts(scene, answers)) == {"RIGHT"}
    assert verdicts(scene, {"neighbour-1": "x1", "decision": "B"}) == ["RIGHT", "WRONG"]
    assert verdicts(scene.replace(k=2), {"neighbour-1": "2", "neighbour-2": "2"}) == [
        "RIGHT",
        "WRONG",
    ]


def test_viterbi_in_logs_rounded_to_three_digits():
    r = digits(3)
    for seed in range(20):
        scene = problem("viterbi", seed).replace(values="log")
        start, a, b = (
            np.vectorize(r)(np.log(p)) for p in (scene.start, scene.transition, scene.emission)
        )
        answers, before = {}, None
        for t, seen in enumerate(scene.sequences()[0]):
            ways = np.vectorize(r)((before[:, None] + a).max(axis=0)) if t else start
            before = np.vectorize(r)(ways + b[:, seen])
            answers |= {f"delta-{t + 1}-{j + 1}": f"{x:.3g}" for j, x in enumerate(before)}
        assert set(verdicts(scene, answers)) == {"RIGHT"}
    logs = exercise_of(DNA.replace(values="log"))
    marks = Marking(logs, {"delta-1-1": "0.2", "delta-1-2": "-1.301"}).marks
    assert marks["delta-1-1"].slips == (Slip.NO_LOGARITHM,)
    assert marks["delta-1-2"].slips == (Slip.OTHER_BASE,)


def test_numbers_as_names_are_not_taken_for_positions():
    scene = DNA.replace(states=["1", "0"])  # the best path ends in the second state
    assert verdicts(scene, {"path-3": "0"}) == ["RIGHT"]
    assert verdicts(scene, {"path-3": "1"}) == ["WRONG"]
    assert verdicts(scene, {"path-3": "2"}) == ["UNREADABLE"]
