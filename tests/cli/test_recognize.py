import subprocess
import sys

import numpy as np
import pytest

from pmviz.cli import main
from pmviz.resources import ASSETS, SAMPLES
from tests.support.sounds import clip, clip_path, encoded, m4a, recognize, spoken


def seven(rate=16000):
    return 0.5 * clip(7, rate=rate).samples


SEVENS = {
    **{
        f"{subtype}.wav": lambda subtype=subtype: encoded(seven(), 16000, subtype=subtype)
        for subtype in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW")
    },
    **{
        f"{rate}.wav": lambda rate=rate: encoded(seven(rate), rate)
        for rate in (8000, 11025, 22050, 44100, 48000, 96000)
    },
    **{
        f"a.{format.lower()}": lambda format=format: encoded(seven(), 16000, format)
        for format in ("FLAC", "MP3", "OGG", "AIFF")
    },
    "phone.m4a": lambda: m4a(clip(7, rate=44100)),
    "really-m4a.wav": lambda: m4a(clip(7, rate=48000)),
    "stereo.wav": lambda: encoded(np.outer(seven(), [1, 0.7]), 16000),
    "right-only.wav": lambda: encoded(np.outer(seven(), [0, 1]), 16000),
    "wired-backwards.wav": lambda: encoded(np.outer(seven(), [1, -1]), 16000),
    "quiet.wav": lambda: encoded(seven() / 300, 16000),
    "quiet-float.wav": lambda: encoded(seven() / 1000, 16000, subtype="FLOAT"),
    "unscaled-float.wav": lambda: encoded(seven() * 32768, 16000, subtype="FLOAT"),
    "clipped.wav": lambda: encoded(np.clip(8 * seven(), -1, 1), 16000),
    "offset.wav": lambda: encoded(seven() / 10 + 0.4, 16000),
    "七 =1+1.wav": lambda: encoded(seven(), 16000),
}


@pytest.mark.parametrize("name", SEVENS)
def test_one_clip_gives_the_same_digit_however_it_is_stored(name, tmp_path, capsys):
    path = tmp_path / name
    path.write_bytes(SEVENS[name]())
    assert recognize(capsys, path) == (0, {str(path): "7"}, "")


BAD = {
    "empty.wav": (lambda: b"", "is empty"),
    "header.wav": (lambda: encoded(seven())[:30], "cut short"),
    "half.wav": (lambda: encoded(seven())[:9000], "cut short"),
    "half.flac": (lambda: encoded(seven(), format="FLAC")[:5000], "cut short"),
    "half.ogg": (lambda: encoded(seven(), format="OGG")[:-500], "cut short"),
    "half.m4a": (lambda: m4a(clip(7, rate=44100))[:3000], "damaged"),
    "no-samples.wav": (lambda: encoded(np.zeros(0)), "holds no sound"),
    "nan.wav": (lambda: encoded(np.append(seven(), np.nan), subtype="FLOAT"), "not numbers"),
    "text.wav": (lambda: b"one,two\n1,2\n", "not a sound file"),
    "slow.wav": (lambda: encoded(seven(), 100), "100 samples a second"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_named_with_its_cause_and_the_others_are_still_done(name, tmp_path, capsys):
    content, cause = BAD[name]
    (tmp_path / name).write_bytes(content())
    code, heard, errors = recognize(capsys, clip_path(3), tmp_path / name, clip_path(8))
    assert (code, heard) == (2, {str(clip_path(3)): "3", str(clip_path(8)): "8"})
    assert name in errors and cause in errors and errors.count("\n") == 1


def test_a_missing_file_and_a_folder_are_named(tmp_path, capsys):
    code, heard, errors = recognize(capsys, tmp_path / "lost.wav", tmp_path)
    assert (code, heard) == (2, {})
    assert "There is no file" in errors and "is not a file" in errors


@pytest.mark.parametrize(
    "samples", [np.zeros(16000), np.full(16000, 0.3), np.array([0.5]), seven(8000)[2000:2300]]
)
def test_silence_or_too_short_a_clip_is_a_result_with_no_digit(samples, tmp_path, capsys):
    path = tmp_path / "nothing.wav"
    path.write_bytes(encoded(samples))
    assert recognize(capsys, path) == (0, {str(path): ""}, "")


def test_digits_with_pauses_make_a_string(tmp_path, capsys):
    path = tmp_path / "number.wav"
    path.write_bytes(encoded(spoken([4, "oh", 7, 7]).samples))
    assert recognize(capsys, path)[1] == {str(path): "4077"}


def test_a_model_for_the_other_language_is_refused(capsys):
    code, heard, errors = recognize(capsys, clip_path(3), "--model", ASSETS / "voices/zh.voice")
    assert (code, heard) == (2, {})
    assert "“zh”, not “en”" in errors


def test_it_starts_without_the_slow_libraries():
    script = (
        "import sys; from pmviz.cli import main; main(sys.argv[1:]); "
        "print({'scipy', 'av', 'PySide6', 'pydantic'} & set(sys.modules))"
    )
    path = clip_path(3, "zh-gcin3")
    words = [sys.executable, "-c", script, "recognize", path, "--language", "zh"]
    assert subprocess.check_output(words, encoding="utf-8").splitlines() == [f"{path}\t3", "set()"]


def test_a_wildcard_that_the_shell_left_is_expanded(capsys):
    assert main(["recognize", str(SAMPLES / "clips/en-allison-[12].wav"), "--language", "en"]) == 0
    assert [line[-2:] for line in capsys.readouterr().out.splitlines()] == ["\t1", "\t2"]
