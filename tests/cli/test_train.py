import shutil
from dataclasses import replace

import numpy as np
import pytest

from pmviz.cli import main
from pmviz.io.voice_file import bundled_voice, read_voice
from pmviz.speech.building import PLANS
from tests.support.sounds import clip, clip_path, encoded, recognize, spoken


@pytest.fixture(autouse=True)
def few_copies(monkeypatch):
    for language, plan in PLANS.items():
        monkeypatch.setitem(PLANS, language, replace(plan, copies=8, mixtures=2))


def named_files(folder, speaker, digits=range(10)):
    for digit in digits:
        source = clip_path(digit, speaker)
        shutil.copy(source, folder / f"{digit}_me_1{source.suffix}")


def manifest(folder, speaker):
    """Single digits, and a run of them."""
    (folder / "run.wav").write_bytes(encoded(spoken(range(5, 10), speaker).samples))
    rows = ["path,language,text", f"run.wav,{speaker[:2]},5 6 7 8 9"]
    for digit in range(5):
        source = clip_path(digit, speaker)
        shutil.copy(source, folder)
        rows.append(f"{source.name},{speaker[:2]},{digit}")
    (folder / "manifest.csv").write_text("\n".join(rows))


def train(folder, *options, language="en", output="my.voice"):
    words = ["train", folder, "--language", language, "-o", folder / output, *options]
    return main(list(map(str, words)))


def heard_with(capsys, model, speaker):
    paths = [clip_path(digit, speaker) for digit in range(10)]
    return "".join(recognize(capsys, *paths, "--model", model, language=speaker[:2])[1].values())


@pytest.mark.parametrize("options", [(), ("--adapt",)])
@pytest.mark.parametrize(
    ("lay_out", "speaker"), [(named_files, "en-allison"), (manifest, "zh-gcin3")]
)
def test_a_folder_becomes_a_model_with_a_progress_bar(lay_out, speaker, options, tmp_path, capsys):
    lay_out(tmp_path, speaker)
    assert train(tmp_path, *options, language=speaker[:2]) == 0
    printed = capsys.readouterr()
    assert "Training: 100%" in printed.err and "from 10 spoken words" in printed.out
    assert heard_with(capsys, tmp_path / "my.voice", speaker) == "0123456789"


def test_training_learns_the_labels_that_it_is_given(tmp_path, capsys):
    for digit in range(10):
        shutil.copy(clip_path(digit), tmp_path / f"{9 - digit}_me.wav")
    assert train(tmp_path) == 0
    assert heard_with(capsys, tmp_path / "my.voice", "en-allison") == "9876543210"


def test_several_folders_are_learned_together(tmp_path, capsys):
    more = tmp_path / "more"
    more.mkdir()
    named_files(more, "en-allison", range(5))
    (few := tmp_path / "few").mkdir()
    named_files(few, "en-allison", range(5, 10))
    assert main(["train", *map(str, (few, more, "--language", "en", "-o", few / "my.voice"))]) == 0
    assert "from 10 spoken words" in capsys.readouterr().out
    assert heard_with(capsys, few / "my.voice", "en-allison") == "0123456789"


def test_a_string_without_pauses_is_cut_by_the_words_said_alone(tmp_path, capsys):
    named_files(tmp_path, "en-allison")
    words = [clip(digit).between(0.05, 0.65).samples for digit in (2, 9, 4)]
    (tmp_path / "run.wav").write_bytes(encoded(np.concatenate(words)))
    rows = ["path,text", "run.wav,294", *(f"{digit}_me_1.wav,{digit}" for digit in range(10))]
    (tmp_path / "manifest.csv").write_text("\n".join(rows))
    assert train(tmp_path) == 0
    assert "from 13 spoken words" in capsys.readouterr().out
    assert heard_with(capsys, tmp_path / "my.voice", "en-allison") == "0123456789"


def test_a_missing_digit_stops_training_but_not_adapting(tmp_path, capsys):
    named_files(tmp_path, "en-allison", range(8))
    assert train(tmp_path) == 2
    assert "no usable recording of 8, 9" in capsys.readouterr().err
    assert not (tmp_path / "my.voice").exists()
    assert train(tmp_path, "--adapt") == 0
    assert heard_with(capsys, tmp_path / "my.voice", "en-allison") == "0123456789"


def test_bad_and_silent_files_are_named_and_the_rest_are_learned(tmp_path, capsys):
    named_files(tmp_path, "en-allison", range(2))
    (tmp_path / "3_empty.wav").touch()
    (tmp_path / "4_silent.wav").write_bytes(encoded(spoken([]).samples))
    assert train(tmp_path, "--adapt") == 2
    errors = capsys.readouterr().err
    assert "3_empty.wav is empty" in errors and "4_silent.wav: its words were not found" in errors
    assert read_voice(tmp_path / "my.voice").language == "en"


def test_a_recording_is_never_overwritten_by_the_model(tmp_path, capsys):
    named_files(tmp_path, "en-allison", [1])
    assert train(tmp_path, "--adapt", output="1_me_1.wav") == 2
    assert "is not a voice file" in capsys.readouterr().err
    assert (tmp_path / "1_me_1.wav").read_bytes() == clip_path(1).read_bytes()


def test_an_empty_folder_says_how_to_name_the_files(tmp_path, capsys):
    assert train(tmp_path) == 2
    assert "7_me_1.wav" in capsys.readouterr().err


def test_one_mandarin_speaker_gets_smaller_models_than_the_bundled_ones(tmp_path):
    named_files(tmp_path, "zh-gcin3")
    assert train(tmp_path, language="zh") == 0
    assert read_voice(tmp_path / "my.voice").states < bundled_voice("zh").states
