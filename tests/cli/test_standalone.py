"""The engine alone, as OpenBench builds and runs it."""

import re
import subprocess

import chess.engine
import pytest

from program import ROOT, Uci, ask


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("standalone")
    command = ["make", "-j2", f"EXE={folder}/q", f"OBJECTS={folder}"]
    subprocess.run(command, cwd=ROOT, stdout=subprocess.DEVNULL, check=True)
    return folder / "q"


def test_it_needs_no_library(engine):
    rules = "".join(path.read_text() for path in engine.parent.rglob("*.d"))
    headers = {word for word in rules.split() if word.endswith((".h", ".hpp"))}
    text = "".join((ROOT / header).read_text() for header in headers)
    text += "".join((ROOT / name).read_text() for name in re.findall(r"\S+\.cpp", rules))
    stood_in_for = {"fmt/format.h", "fmt/ranges.h", "zlib.h"}
    of_the_compiler = {"arm_neon.h", "immintrin.h", "sys/mman.h"}
    assert set(re.findall(r"#include <(.*\..*)>", text)) == stood_in_for | of_the_compiler
    assert {f"host/standalone/include/{name}" for name in stood_in_for} <= headers


def test_bench_ends_with_the_programs_count(engine):
    lines = subprocess.check_output([engine, "bench"], text=True).splitlines()
    assert re.fullmatch(rf"{ask('bench')['nodes']} nodes \d+ nps", lines[-1])


def test_it_answers_as_the_program_does(engine):
    commands = [
        "position startpos moves e2e4 f7f6 d2d4",
        *(
            "d",
            "eval",
            "go perft 3",
            "bench 3",
            "setoption name Hash value 0",
            "go depth x\x1b depth 5",
        ),
    ]

    def answers(dialogue):
        with dialogue:
            dialogue.send(*commands)
            text = "\n".join(dialogue.until("bestmove"))
        return re.sub(r"(?m)\d+ nps$|(nps|time) \d+", "", text)

    assert answers(Uci(program=engine)) == answers(Uci())


def test_it_plays_on_threads_and_offers_only_what_it_has(engine):
    with chess.engine.SimpleEngine.popen_uci(str(engine)) as player:
        assert not {"Card", "SyzygyPath", "BookFile"} & set(player.options)
        player.configure({"Threads": 2, "Hash": 8})
        board = chess.Board("6k1/5ppp/8/8/8/8/8/3RK3 w - - 0 1")
        assert player.play(board, chess.engine.Limit(time=0.1)).move.uci() == "d1d8"


@pytest.mark.parametrize(("words", "cause"), [(["perft"], "./run"), (["bench", "x"], "depth")])
def test_other_arguments_are_refused(engine, words, cause):
    result = subprocess.run([engine, *words], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
