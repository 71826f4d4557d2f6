"""UCI_ShowWDL, UCI_LimitStrength and UCI_Elo."""

import re

import chess
import numpy as np
import pytest

import wdl
from program import Uci, ask

LIMITED = "setoption name UCI_LimitStrength value true"


def lines_for(engine, *commands):
    engine.send(*commands)
    return engine.until("bestmove")


@pytest.mark.parametrize(
    "fen",
    [
        chess.STARTING_FEN,
        "4k3/pp3ppp/8/8/8/8/PPP2PPP/4K3 b - - 0 1",
        "4k3/p7/8/8/8/8/8/RN2K3 w - -",
    ],
)
def test_each_line_shows_the_fitted_models_chances(fen):
    with Uci() as engine:
        assert " wdl " not in "".join(lines_for(engine, f"position fen {fen}", "go depth 4"))
        options = ["setoption name UCI_ShowWDL value true", "setoption name MultiPV value 3"]
        text = "\n".join(lines_for(engine, *options, "go depth 4"))
    shown = np.array(re.findall(r"score cp (\S+) wdl (\d+) (\d+) (\d+) nodes", text), dtype=float)
    assert len(shown) == text.count("info depth") >= 12
    material = np.full(len(shown), wdl.material_left(chess.Board(fen)))
    expected = 1000 * wdl.chances(wdl.shipped(), shown[:, 0], material)
    assert np.abs(shown[:, 1:] - expected).max() <= 1


@pytest.mark.parametrize(
    ("fen", "shown"),
    [
        ("7k/8/6K1/8/8/8/8/1R6 w - -", "mate 1 wdl 1000 0 0"),
        ("7k/8/6K1/8/8/8/8/1R6 b - -", "mate -1 wdl 0 0 1000"),
        ("8/8/8/4k3/8/8/8/4KB2 w - -", "cp 0 wdl 0 1000 0"),
        ("7k/8/8/8/8/8/7P/K7 w - -", " 0 nodes "),
    ],
)
def test_what_the_rules_settle_is_certain(fen, shown):
    with Uci() as engine:
        engine.send("setoption name UCI_ShowWDL value true", f"position fen {fen}")
        assert shown in lines_for(engine, "go depth 4")[-2]


def test_a_limited_engine_varies_its_moves_only_while_the_limit_is_on():
    def moves(engine, go):
        return {lines_for(engine, "ucinewgame", go)[-1].split()[1] for _ in range(20)}

    with Uci("--threads", "2") as engine:
        engine.send("setoption name Hash value 1", "setoption name UCI_Elo value 1350", LIMITED)
        assert len(moves(engine, "go wtime 900000 btime 900000")) > 4
        assert lines_for(engine, "go movetime 900000")[-2].startswith("info depth 2 ")
        assert moves(engine, "go depth 9 searchmoves a2a3 h2h3") == {"a2a3", "h2h3"}
        engine.send(LIMITED.replace("true", "false"), "setoption name Threads value 1")
        assert len(moves(engine, "go depth 3")) == 1


def test_a_level_gains_nothing_from_a_stronger_search_before_it():
    with Uci() as engine:
        lines_for(engine, "go depth 12")
        engine.send("setoption name UCI_Elo value 800", LIMITED)
        assert " hashfull 0 " in lines_for(engine, "go")[-2]


def test_the_weakest_level_takes_a_mate_that_it_sees_and_solves_a_problem_in_full():
    with Uci() as engine:
        engine.send("setoption name UCI_Elo value 800", LIMITED)
        for _ in range(10):
            answer = lines_for(engine, "position fen 7k/8/6K1/8/8/8/8/1R6 w - -", "go")
            assert answer[-1] == "bestmove b1b8"
        answer = lines_for(engine, "position fen kbK5/pp6/1P6/8/8/8/8/R7 w - -", "go mate 2")
        assert answer[-1].startswith("bestmove a1a6")


def test_a_higher_level_beats_a_lower():
    flags = []
    for side, elo in (("first", 1750), ("second", 1100)):
        flags += [f"--{side}-option=UCI_LimitStrength=true", f"--{side}-option=UCI_Elo={elo}"]
    assert ask("match", "--games", 20, "--depth", 30, "--adjudicate", *flags)["score"] > 0.7
