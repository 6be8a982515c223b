"""From a scene to its exercise, and from a cell back to the step that works it out."""

from importlib import import_module
from typing import Any

from pmviz.session.kinds import new_run
from pmviz.session.practice.exercise import Cell, Exercise
from pmviz.session.practice.state import Practice
from pmviz.session.scene import Scene

_MOST_WORK = 200  # pieces; enough to reach the last iteration that can be asked for


def exercise_of(scene: Scene) -> Exercise:
    """Raises InputError if the scene has no solution, or is too large to work by hand."""
    iteration = scene.practice.iteration if scene.practice else 1
    return import_module(f"pmviz.session.practice.{scene.kind}").exercise(scene, iteration)


def with_practice(scene: Scene, **changes: Any) -> Scene:
    return scene.replace(practice=(scene.practice or Practice.parse({})).replace(**changes))


def with_answers(scene: Scene, texts: dict[str, str], **changes: Any) -> Scene:
    """Empty text takes an answer away."""
    answers = (scene.practice.answers if scene.practice else {}) | texts
    kept = {key: text.strip() for key, text in answers.items() if text.strip()}
    return with_practice(scene, answers=kept, **changes)


def worked_out(scene: Scene, exercise: Exercise, cell: Cell) -> tuple[Scene, int]:
    """The scene with its sheet put away, and the step at which to see this cell's arithmetic."""
    shown = exercise.scene.replace(practice=scene.practice, **cell.step.keys or {})
    run = new_run(shown)
    for _ in range(_MOST_WORK):
        if not run.solved:
            run.advance()
    found, last = cell.step.find(run), max(run.count() - 1, 0)
    index = last if found is None else min(found, last)  # the run may have converged sooner
    for size in (shown.step_by, *run.step_sizes()):
        run.scene = shown.replace(step_by=size)
        if run.stop_before(index) == index:
            break
    return with_practice(run.scene, open=False), index
