"""The search as a whole: its node count, its assertions and its parameters."""

import json
import re
import subprocess

import pytest

from program import BUILD, PROGRAM, THREE_MEN, Uci, ask

# A commit that changes the search changes this, and gives the new count in its message.
BENCH_NODES = 4262377


def debug(*arguments, program="quadrille_debug"):
    command = [BUILD / "tests/debug" / program, *map(str, arguments), "--json"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_bench_has_its_node_count():
    assert ask("bench")["nodes"] == BENCH_NODES


@pytest.mark.parametrize(
    "arguments",
    [
        ["bench", "--depth", 11],
        ["bench", "--depth", 8, "--offload", "on"],
        ["analyse", "--depth", 11, "--card", "timed:ulx3s-85f"],
        ["analyse", "--depth", 11, "--card", "timed:ecpix5-85f-hs"],
        ["analyse", "--depth", 7, "--multipv", 4],
        ["analyse", "--mate", 3, "--fen", "8/8/7K/7p/2N5/4Q3/k7/8 w - -"],
        ["analyse", "--depth", 9, "--fen", "6k1/5pp1/7p/3q4/8/4Q2P/5PP1/6K1 w - - 99 90"],
        [
            "analyse",
            "--depth",
            12,
            "--fen",
            "8/8/3k4/3p4/8/2P5/3K4/8 w - -",
            "--endgames",
            THREE_MEN,
        ],
    ],
)
def test_no_assertion_fails_and_none_changes_the_search(arguments):
    result = debug(*arguments)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["nodes"] == ask(*arguments)["nodes"]


def test_a_planted_fault_trips_an_assertion():
    result = debug("bench", "--depth", 6, program="quadrille_planted")
    assert result.returncode < 0
    assert re.search(r"Assertion `.*window.alpha < window.beta", result.stderr)


def nodes(engine):
    engine.send("ucinewgame", "position startpos moves e2e4 c7c5 g1f3 d7d6 d2d4", "go depth 13")
    return re.search(r" nodes (\d+)", engine.until("bestmove")[-2])[1]


def test_each_time_parameter_changes_how_long_moves_take():
    def nodes_on_a_clock(engine):
        found = []
        for moves in ("e2e4 c7c5", "d2d4 g8f6 c2c4", "c2c4 e7e5", "e2e4 e7e5 f2f4", "g2g4 d7d5"):
            engine.send("ucinewgame", f"position startpos moves {moves}", "go wtime 900 btime 900")
            found += re.findall(r" nodes (\d+)", " ".join(engine.until("bestmove")))[-1:]
        return found

    with Uci("--tune", "--card", "timed:host") as engine:
        usual = nodes_on_a_clock(engine)
        timed = [row for row in declared(engine) if row[0].startswith("time_")]
        assert len(timed) >= 2
        for name, default, _, most in timed:
            engine.send(f"setoption name {name} value {most}")
            assert nodes_on_a_clock(engine) != usual, name
            engine.send(f"setoption name {name} value {default}")


def declared(engine):
    engine.send("uci")
    pattern = r"option name ([a-z_0-9]+) type spin default (\d+) min (\d+) max (\d+)"
    return re.findall(pattern, "\n".join(engine.until("uciok")))


def test_every_parameter_is_an_option_that_changes_the_search():
    with Uci() as engine:
        assert declared(engine) == []
    with Uci("--tune") as engine:
        usual, parameters = nodes(engine), declared(engine)
        assert len(parameters) > 40
        for name, default, *ends in parameters:
            if name.startswith("time_"):
                continue
            for value in ends:
                engine.send(f"setoption name {name} value {value}")
                if nodes(engine) != usual:
                    break
            else:
                pytest.fail(f"{name} changes nothing")
            engine.send(f"setoption name {name} value {default}")
        assert nodes(engine) == usual


def test_a_match_can_set_a_parameter():
    command = [PROGRAM, "match", "--tune", "--games", "2", "--nodes", "200", "--adjudicate"]
    subprocess.run([*command, "--first-option", "rfp_per_ply=90"], check=True)
