"""Subtrees on the card, and modelled time, as a user meets them."""

import re

import chess
import chess.pgn
import pytest

from program import ROOT, Uci, ask, run

BOARD = "timed:ulx3s-45f"
RTL_BOARD = "timed:ulx3s-85f:rtl"
PERFT_BOARD = "timed:ecpix5-85f-perft"
LINKS = ["uart-3m", "uart-12m", "usb-hs", "pcie"]


def test_bench_with_offload_is_the_same_on_every_card():
    flags = ["bench", "--depth", 4, "--offload", "on", "--job-depth", 2]
    expected = ask(*flags)
    assert 0 < expected["card_nodes"] < expected["nodes"]
    for card in ["rtl", BOARD, "timed:ecpix5-85f:rtl"]:
        result = ask(*flags, "--card", card)
        assert (result["nodes"], result["card_nodes"]) == (
            expected["nodes"],
            expected["card_nodes"],
        )
        assert result["cycles"] > 0
        assert ("modelled_seconds" in result) == card.startswith("timed")


def test_the_host_alone_searches_as_the_emulator_does():
    alone = ask("bench", "--depth", 9, "--card", "timed:host")
    assert alone["nodes"] == ask("bench", "--depth", 9)["nodes"]
    assert 1e6 < alone["nodes"] / alone["modelled_seconds"] < 1e7


@pytest.mark.parametrize("link", LINKS)
def test_movetime_is_modelled_and_the_search_repeats(link):
    flags = ["analyse", "--card", BOARD, "--link", link, "--movetime", 100]
    result, again = ask(*flags), ask(*flags)
    assert result["modelled_seconds"] == pytest.approx(0.1, abs=0.002)
    assert 0 < result["card_nodes"] < result["nodes"]
    assert 0 < result["busy"] <= 1
    assert {**result, "seconds": 0} == {**again, "seconds": 0}
    board = chess.Board()
    for move in result["pv"]:
        board.push_uci(move)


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


@pytest.mark.parametrize("card", ["emulator", "timed:host", BOARD])
def test_other_cards_search_with_no_warning(card):
    assert run("analyse", "--depth", 2, "--card", card, "--weights", "plain").stderr == ""


@pytest.mark.parametrize(
    "command", [["analyse"], ["bench"], ["match", "--games", 2, "--adjudicate"]], ids=lambda c: c[0]
)
def test_offload_says_that_it_drops_the_network(command):
    notice = "uses the piece-square tables alone"
    said = run(*command, "--depth", 2, "--offload", "on").stderr
    assert said.count(notice) == (2 if command[0] == "match" else 1)
    assert run(*command, "--depth", 2).stderr == ""


def test_the_scores_of_the_network_and_of_a_card_are_never_mixed(tmp_path):
    text = (ROOT / "driver/eval/shipped_weights.txt").read_text()
    tables = tmp_path / "tables.txt"
    tables.write_text(text[: text.index("network")].replace("weights 2", "weights 1") + "end")

    def searches(weights, *modes):
        found = []
        with Uci("--weights", weights, "--in-flight", "1", "--job-depth", "2") as engine:
            for mode in modes:
                engine.send(f"setoption name Offload value {mode}", "go depth 7")
                said = " ".join(engine.until("bestmove"))
                assert ("tables alone" in said) == (mode == "on" and weights == "shipped")
                found.append(re.findall(r" score cp (\S+) nodes (\d+)", said)[-1])
        return found

    network, card = searches("shipped", "off", "on")
    assert searches(tables, "on") == [card]
    assert searches("shipped", "on", "off") == [card, network]
    assert searches(tables, "off") != [network]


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
        (["--offload", "off", "--job-depth", 3], "--offload off"),
        (["--job-depth", 16], "from 1 to 15"),
        (["--in-flight", 0], "from 1 to 512"),
    ],
)
def test_bad_flags_are_refused_with_the_cause(flags, cause):
    result = run("analyse", "--depth", 2, *flags)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_bench_refuses_a_count_that_would_not_repeat():
    result = run("bench", "--in-flight", 16)
    assert result.returncode == 2
    assert "one job in flight" in result.stderr


@pytest.mark.parametrize("card", ["emulator", "rtl", BOARD])
def test_stop_is_prompt_with_jobs_in_flight(card):
    with Uci("--card", card, "--in-flight", "32") as engine:
        for _ in range(2):
            engine.send("position startpos", "go infinite")
            engine.until("info depth 5")
            engine.send("stop")
            move = engine.until("bestmove", timeout=5)[-1].split()[1]
            assert chess.Move.from_uci(move) in chess.Board().legal_moves


def test_uci_options_choose_the_link_and_the_jobs():
    def last_info(*options):
        with Uci() as engine:
            engine.send(*(f"setoption name {option}" for option in options))
            engine.send("position startpos", "go depth 6")
            words = engine.until("bestmove")[-2].split()
            return {name: int(words[words.index(name) + 1]) for name in ("nodes", "time")}

    jobs = ["Offload value on", "In Flight value 1", "Job Depth value 3"]
    slow = last_info(f"Card value {BOARD}", *jobs)
    fast = last_info(f"Card value {BOARD}", "Link value pcie", *jobs)
    expected = ask("analyse", "--depth", 6, "--in-flight", 1, "--job-depth", 3)
    assert slow["nodes"] == fast["nodes"] == expected["nodes"]
    assert slow["time"] > 10 * fast["time"]


def test_a_match_charges_modelled_time(tmp_path):
    # The simulated RTL takes hundreds of times as long as its clock allows.
    path, opening = tmp_path / "games.pgn", tmp_path / "opening.epd"
    opening.write_text("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 84 60")
    result = ask(
        *["match", "--first-option", f"Card={RTL_BOARD}", "--first-option", "Link=pcie"],
        *["--first-option", "Move Overhead=0", "--second-option", "Card=timed:host"],
        *["--second-option", "Move Overhead=0", "--clock", "0.02+0.001", "--games", 2],
        *["--openings", opening, "--pgn", path],
    )
    assert (result["games"], result["forfeits"]) == (2, [0, 0])
    with path.open() as file:
        assert len(list(chess.pgn.read_game(file).mainline_moves())) > 10
