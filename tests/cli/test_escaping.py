"""Users' text stays text."""

import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from program import PROGRAM, Uci, ask, shell

CONTROLS = "\x1b\x07\x7f\x9b\u202e\u2066\u2028"
TEXT = f"é{CONTROLS}z"
FAKE = f'"{sys.executable}" "{Path(__file__).with_name("fake_engine.py")}"'


def assert_shown_safely(output):
    text = output.decode()
    assert not set(text) & set(CONTROLS)
    assert "z" in text


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.epd").write_text(f'7k/8/8/8/8/8/1r6/K7 w - - am Kxb2; id "{TEXT}";')
    (tmp_path / "a.pgn").write_text(f'[White "{TEXT}"]\n1. e4 {{{TEXT}}} *')
    (tmp_path / f"{TEXT}.epd").write_text("7k/8/8/8/8/8/8/K7 w - - ;D1 9")
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        "solve a.epd --depth 1",
        "solve a.epd --depth 1 --json",
        "annotate a.pgn --depth 1",
        "annotate a.pgn --depth 1 --json",
        f"annotate '{TEXT}'",
        f"perft --suite '{TEXT}.epd'",
        f"perft '--{TEXT}'",
        f"match --second '{FAKE} {TEXT}' --second-option x=1",
        f"match --second '{FAKE} {TEXT}' --depth 1 --games 2",
        f"learn pieces --games 1 --depth 1 -o '{TEXT}'",
    ],
)
def test_control_characters_are_never_printed(folder, command):
    result = shell(f"q {command}", folder)
    assert_shown_safely(result.stdout + result.stderr)


def test_json_gives_the_text_back_whole(folder):
    assert ask("solve", folder / "a.epd", "--depth", 1)["missed"][0]["id"] == TEXT


def test_json_shows_bytes_that_are_not_utf_8(folder):
    (folder / "a.epd").write_text('7k/8/8/8/8/8/1r6/K7 w - - am Kxb2; id "Ив";', "cp1251")
    answer = json.loads(shell("q solve a.epd --depth 1 --json", folder).stdout)
    assert answer["missed"][0]["id"] == "\\xc8\\xe2"


def test_marks_of_direction_in_a_name_are_kept(folder):
    (folder / "a.pgn").write_text('[White "גלפנד\u200f"]\n1. e4 *')
    assert "גלפנד\u200f" in ask("annotate", folder / "a.pgn", "--depth", 1)["pgn"]


@pytest.mark.parametrize("output", [[], ["-o", "/dev/stdout"]])
def test_a_copied_game_is_escaped_on_a_terminal(folder, output):
    (folder / "a.pgn").write_bytes(f"1. e4 {{{TEXT}".encode() + b"\x9b} e4 *")
    screen, terminal = pty.openpty()
    subprocess.run([PROGRAM, "annotate", folder / "a.pgn", *output], stdout=terminal, check=False)
    assert_shown_safely(os.read(screen, 4096))


def test_uci_messages_hold_no_control_characters():
    with Uci() as engine:
        engine.send(f"setoption name Weights value {TEXT}")
        assert_shown_safely(engine.until("info string error")[-1].encode())
