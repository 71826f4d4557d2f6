"""Searches beside a card, and modelled time, as a user meets them."""

import os

import chess
import chess.pgn
import pytest

from program import Uci, ask, run

BOARD = "timed:ulx3s-85f"
RTL_BOARD = "timed:ecpix5-85f:rtl"
PERFT_BOARD = "timed:ecpix5-85f-perft"


@pytest.mark.parametrize(("card", "depth"), [("emulator", 7), (BOARD, 9)])
def test_bench_with_offload_repeats(card, depth):
    flags = ["bench", "--depth", depth, "--offload", "on", "--card", card]
    result, again = ask(*flags), ask(*flags)
    assert result["nodes"] / 2 < result["card_nodes"] < result["nodes"]
    assert {**result, "seconds": 0} == {**again, "seconds": 0}
    assert ("modelled_seconds" in result) == card.startswith("timed")


def test_the_model_and_the_rtl_give_the_same_search():
    """In full, it is of every bench position, for 6 ms."""
    full = bool(os.environ.get("QUADRILLE_FULL"))
    fens = [
        line.split(maxsplit=2)[2] for line in run("bench", "--depth", 1).stdout.splitlines()[:-1]
    ]
    busy = []
    for fen in fens if full else fens[1:2]:
        flags = ["analyse", "--offload", "on", "--movetime", 6 if full else 2, "--fen", fen]
        modelled = ask(*flags, "--card", "timed:ecpix5-85f-hs")
        simulated = ask(*flags, "--card", "timed:ecpix5-85f-hs:rtl")
        print(*(simulated[field] for field in ("bestmove", "score", "card_nodes", "busy")), fen)
        assert {**modelled, "seconds": 0} == {**simulated, "seconds": 0}
        assert simulated["card_nodes"] >= (100_000 if full else 30_000)
        busy.append(simulated["busy"])
    assert min(busy) >= 0.7


def test_the_rtl_searches_beside_the_host_by_default():
    result = ask("analyse", "--depth", 4, "--card", "rtl")
    assert result["cycles"] > result["card_nodes"] > result["nodes"] / 2
    assert chess.Move.from_uci(result["bestmove"]) in chess.Board().legal_moves


def test_the_host_alone_searches_as_the_emulator_does():
    alone = ask("bench", "--depth", 9, "--card", "timed:host")
    assert alone["nodes"] == ask("bench", "--depth", 9)["nodes"]
    assert 1e6 < alone["nodes"] / alone["modelled_seconds"] < 1e7


def test_asked_for_every_node_a_usb_card_is_slow():
    result = ask("analyse", "--card", BOARD, "--offload", "off", "--movetime", 2000)
    assert result["card_nodes"] == 0
    assert 100 < result["nodes"] / result["modelled_seconds"] < 1000


@pytest.mark.parametrize("others", [[], ["--card", BOARD]])
def test_a_search_warns_of_an_image_that_has_none(others):
    flags = [*others, "--card", PERFT_BOARD]
    assert "has no search" in run("analyse", "--depth", 2, *flags).stderr
    assert run("analyse", "--depth", 2, "--offload", "off", *flags).stderr == ""
    assert run("perft", 2, *flags).stderr == ""
    with Uci(*flags) as engine:
        engine.send("position startpos", "go depth 2")
        assert any("has no search" in line for line in engine.until("bestmove"))


@pytest.mark.parametrize("card", ["emulator", "rtl", "timed:host", BOARD])
def test_other_cards_search_with_no_warning(card):
    assert run("analyse", "--depth", 2, "--card", card).stderr == ""


def test_the_rtl_of_one_lane_does_not_stand_for_three():
    result = run("perft", 2, "--card", f"{PERFT_BOARD}:rtl")
    assert result.returncode == 2
    assert "one lane" in result.stderr


def test_more_cards_count_faster():
    def seconds(cards):
        result = ask("perft", 6, "--link", "pcie", *["--card", BOARD] * cards)
        assert (result["nodes"], result["lanes"]) == (119060324, cards)
        return result["modelled_seconds"]

    assert seconds(1) > 1.7 * seconds(2)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--card", "timed"], "ulx3s-85f"),
        (["--card", "timed:ulx3s"], "ulx3s-85f"),
        (["--card", BOARD, "--link", "wifi"], "uart-3m"),
        (["--link", "pcie"], "timed:BOARD"),
        (["--card", "timed:host", "--link", "pcie"], "timed:BOARD"),
        (["--card", BOARD, "--card", "emulator"], "timed too"),
        (["--offload", "sometimes"], "--offload"),
        (["--offload", "off", "--in-flight", 3], "--offload off"),
        (["--in-flight", 0], "from 1 to 512"),
    ],
)
def test_bad_flags_are_refused_with_the_cause(flags, cause):
    result = run("analyse", "--depth", 2, *flags)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


@pytest.mark.parametrize("card", ["emulator", "rtl", BOARD])
def test_stop_is_prompt_with_jobs_in_flight(card):
    with Uci("--card", card, "--in-flight", "32") as engine:
        for _ in range(2):
            engine.send("position startpos", "go infinite")
            engine.until("info depth 4")
            engine.send("stop")
            move = engine.until("bestmove", timeout=5)[-1].split()[1]
            assert chess.Move.from_uci(move) in chess.Board().legal_moves


def test_uci_options_choose_the_link_and_the_jobs():
    def nodes(*options):
        with Uci() as engine:
            engine.send(*(f"setoption name {option}" for option in options))
            engine.send("isready", "position startpos", "go depth 11")
            words = engine.until("bestmove")[-2].split()
            return int(words[words.index("nodes") + 1])

    few = [f"Card value {BOARD}", "In Flight value 2"]
    flags = ["analyse", "--depth", 11, "--card", BOARD, "--in-flight", 2]
    assert nodes(*few) == ask(*flags)["nodes"] != nodes(few[0])
    assert nodes(*few, "Link value pcie") == ask(*flags, "--link", "pcie")["nodes"] != nodes(*few)


def test_a_match_charges_modelled_time(tmp_path):
    # The simulated RTL takes thousands of times as long as its clock allows.
    path, opening = tmp_path / "games.pgn", tmp_path / "opening.epd"
    opening.write_text("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 84 60")
    result = ask(
        *["match", "--first-option", f"Card={RTL_BOARD}", "--first-option", "Link=pcie"],
        *["--first-option", "Move Overhead=0", "--second-option", "Card=timed:host"],
        *["--second-option", "Move Overhead=0", "--clock", "0.002+0.0001", "--games", 2],
        *["--openings", opening, "--pgn", path],
    )
    assert (result["games"], result["forfeits"]) == (2, [0, 0])
    with path.open() as file:
        assert len(list(chess.pgn.read_game(file).mainline_moves())) > 10
