"""Every bundled lesson, given with the clicker alone, on a 1280×720 projector."""

import re
from itertools import pairwise

import pytest
from PySide6.QtCore import QSize

from pmviz import i18n
from pmviz.session.lesson import bundled_lessons, load_lesson
from pmviz.session.samples import locate
from pmviz.ui.settle import settle
from pmviz.ui.theme import BODY, projector_scale, theme
from tests.support.driving import press, reactivate
from tests.support.microphones import clip

SMALLEST_TEXT = 20
every_lesson = pytest.mark.parametrize("name", bundled_lessons())


@every_lesson
def test_all_its_words_are_in_both_languages(name):
    lesson = load_lesson(bundled_lessons()[name])
    words = [lesson.title, *(slide.title for slide in lesson.slides)]
    for slide in lesson.slides:
        words += filter(None, [slide.card, *(showing.caption for showing in (slide, *slide.then))])
    for versions in words:
        assert set(versions) == {"en", "zh"}
        assert not re.search("[一-鿿]{6}", versions["en"])


@every_lesson
def test_its_links_lead_somewhere_and_its_formulas_are_the_same_in_both_languages(name):
    lesson = load_lesson(bundled_lessons()[name])
    for card in filter(None, (slide.card for slide in lesson.slides)):
        english, chinese = (re.findall(r"\$\$.+?\$\$|!\[\]\(.+?\)", card[key]) for key in card)
        assert english == chinese
        for target in re.findall(r"(?<!!)\[[^\]$]+\]\(([\w.-]+)\)", "".join(card.values())):
            assert locate(target, lesson.path.parent).is_file()


def test_the_clicker_goes_on_from_each_lesson_into_the_next(open_window, audio):
    window = open_window("twenty-points")
    for path, following in pairwise(bundled_lessons().values()):
        window.files.open(path)
        settle(window)
        window.lecture.go_to(len(window.lecture.lesson.slides) - 1, -1)
        settle(window)
        press(window, *["PgDown"] * (1 + window.lecture.lesson.slides[-1].listen))
        assert (window.lecture.lesson.path, window.lecture.number) == (following, 0)


def test_the_clicker_alone_listens_to_a_digit_and_moves_on(open_window, audio, qtbot):
    window = open_window("twenty-points")
    window.files.open(bundled_lessons()["lesson-digits"])
    settle(window)
    lecture = window.lecture
    number = next(n for n, slide in enumerate(lecture.lesson.slides) if slide.listen)
    lecture.go_to(number)
    settle(window)
    assert not audio.streams
    press(window, "PgDown")
    qtbot.waitUntil(lambda: bool(audio.streams))
    audio.say(clip(7, "zh-gcin3"))
    view = window.slides.stage.view
    qtbot.waitUntil(lambda: view.hearing is not None)
    settle(window)
    assert [word.digit for word in view.hearing.words] == [7]
    press(window, "PgDown")
    assert lecture.number == number + 1
    qtbot.waitUntil(lambda: not audio.streams)


@every_lesson
@pytest.mark.parametrize("language", ["en", "zh"])
def test_page_down_to_the_end_and_page_up_back(name, language, open_window, audio):
    i18n.set_language(language)
    window = open_window("twenty-points")
    window.files.open(bundled_lessons()[name])
    settle(window)
    project(window)
    lecture = window.lecture
    last = len(lecture.lesson.slides) - 1

    pictures = {}
    while True:
        place = (lecture.number, lecture.beat_number)
        pictures.setdefault(place, legible_picture(window))
        if place == (last, len(lecture.current.beats) - 1):
            break
        assert lecture.number == last or lecture.number + 1 in lecture.prepared
        press(window, "PgDown")

    for place in reversed(pictures):
        assert (lecture.number, lecture.beat_number) == place
        same = legible_picture(window) == pictures[place]
        assert same, f"slide {place[0] + 1}, beat {place[1]} differs on the way back"
        press(window, "PgUp")
    assert {number for number, _ in pictures} == set(range(last + 1))


def project(window):
    """Full screen, whatever the size of the screen that the tests have."""
    projector = type("Projector", (), {"size": lambda: QSize(1280, 720)})
    window.appearance.presenting_screen = lambda: projector
    window.appearance.presenting = True
    window.rebuild()
    reactivate(window)
    settle(window)
    assert theme().scale == projector_scale(QSize(1280, 720))
    assert theme().px(BODY) >= SMALLEST_TEXT


def legible_picture(window):
    slide, where = window.slides.slide, f"slide {window.lecture.number + 1}"
    assert window.size() == QSize(1280, 720), where
    assert not slide.problem
    assert slide.title.sizeHint().width() <= slide.title.width(), where
    if slide.card:
        assert slide.card.text_size() >= SMALLEST_TEXT, where
    if slide.stage and slide.stage.explanation.isVisible():
        assert slide.stage.explanation.formula_size() >= SMALLEST_TEXT, where
    if slide.stage and slide.panel.isVisible():
        assert slide.panel.verticalScrollBar().maximum() == 0, where
    picture = slide.grab().toImage()
    return hash(bytes(picture.constBits()))
