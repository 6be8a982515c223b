"""Check my work: a scene as an exercise, and the marking of a student's answers.

    exercise = exercise_of(scene)                       # exercises.py
    marks = Marking(exercise, scene.practice.answers).marks

Each cell has its answer, from `pmviz.models`, and its rule as a small expression. The rule is what
gets applied to the student's own numbers, bent into each known slip, and written out as a hint.
"""
