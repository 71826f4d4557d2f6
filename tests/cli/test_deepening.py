"""A board whose contexts each search the whole tree, as a user meets it."""

import re
import time

import chess
import chess.engine
import pytest

from program import PROGRAM, THREE_MEN, Uci, ask, run
from referee import Player, check_line, is_over, opening

BOARD = "timed:ulx3s-85f"
FAST_BOARD = "timed:ecpix5-85f-hs"
MIDDLEGAME = "r1bq1rk1/pp2bppp/2n1pn2/2pp4/3P1B2/2PBPN2/PP1N1PPP/R2QK2R w KQ - 0 8"
MATE_IN_THREE = "r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq - 0 1"


def analyse(*flags, card=BOARD):
    return ask("analyse", "--card", card, "--fen", MIDDLEGAME, *flags)


def test_on_its_uart_the_ulx3s_is_busy_and_makes_25_million_nodes_a_second():
    result = analyse("--movetime", 100)
    assert result["modelled_seconds"] == pytest.approx(0.1, abs=0.001)
    assert 0.9 < result["busy"] <= 1
    assert result["nodes"] / result["modelled_seconds"] > 25e6
    assert result["card_nodes"] < 65e6 * result["modelled_seconds"]


@pytest.mark.parametrize("link", ["uart-3m", "uart-12m", "usb-hs", "pcie"])
def test_a_search_repeats_on_every_link(link):
    result, again = (analyse("--link", link, "--movetime", 15) for _ in range(2))
    assert {**result, "seconds": 0} == {**again, "seconds": 0}
    assert 0.7 * result["nodes"] < result["card_nodes"] < result["nodes"]


def test_contexts_and_cards_add_nodes():
    def card_nodes(*flags):
        return analyse("--movetime", 8, *flags, card=FAST_BOARD)["card_nodes"]

    one = card_nodes()
    assert card_nodes("--in-flight", 4) == pytest.approx(one / 4, rel=0.2)
    assert card_nodes("--card", FAST_BOARD) == pytest.approx(2 * one, rel=0.2)
    assert card_nodes("--card", FAST_BOARD, "--in-flight", 24) == pytest.approx(1.5 * one, rel=0.2)


def test_it_has_the_network_and_warns_of_nothing():
    assert run("analyse", "--depth", 6, "--card", BOARD).stderr == ""
    first = ["analyse", "--depth", 1, "--fen", MIDDLEGAME]
    assert ask(*first, "--card", BOARD)["score"] == ask(*first)["score"]


def test_the_tables_alone_can_be_loaded_too():
    assert analyse("--weights", "plain", "--movetime", 5, card=FAST_BOARD)["card_nodes"] > 0


def test_with_offload_off_it_only_generates_moves():
    result = analyse("--offload", "off", "--depth", 3)
    assert (result["card_nodes"], result["nodes"]) == (
        0,
        analyse("--depth", 3, card="emulator")["nodes"],
    )


def test_a_node_limit_counts_the_cards_nodes():
    result = analyse("--nodes", 400_000, card=FAST_BOARD)
    assert 400_000 <= result["nodes"] < 450_000


@pytest.mark.parametrize("limit", ["mate 3", "movetime 20"])
def test_a_mate_comes_with_its_whole_line(limit):
    with Uci("--card", FAST_BOARD) as engine:
        engine.send(f"position fen {MATE_IN_THREE}", f"go {limit}")
        *_, info, best = engine.until("bestmove")
    assert " score mate 3 " in info
    assert check_line(chess.Board(MATE_IN_THREE), info.split()).uci() == best.split()[1]


def test_a_root_in_the_endgame_tables_is_left_to_them():
    flags = ["analyse", "--endgames", THREE_MEN, "--fen", "8/8/8/3k4/8/8/8/KR6 w - -", "--depth", 9]
    result = ask(*flags, "--card", BOARD)
    assert (result["card_nodes"], result["pv"]) == (0, ask(*flags)["pv"])


@pytest.mark.parametrize(("seed", "key_bits"), [(0, 13), (1, 2), (3, 0)])
def test_whole_games_have_legal_lines_however_short_the_keys(seed, key_bits):
    board = opening(seed)
    player = Player(PROGRAM, {"Card": f"{BOARD}:key-bits={key_bits}", "Link": "pcie", "Hash": 1})
    with player.engine:
        while not is_over(board):
            board.push(player.move(board, chess.engine.Limit(time=0.001))[0])
    assert player.lines_checked > 100


def test_stop_is_answered_within_50_ms():
    waits = []
    with Uci("--card", BOARD) as engine:
        for _ in range(5):
            engine.send("ucinewgame", f"position fen {MIDDLEGAME}", "go infinite")
            engine.until("info depth 10")
            engine.send("isready")
            engine.until("readyok")
            started = time.perf_counter()
            engine.send("stop")
            *_, info, best = engine.until("bestmove")
            waits.append(time.perf_counter() - started)
            assert check_line(chess.Board(MIDDLEGAME), info.split()).uci() == best.split()[1]
    # The least is the engine's own. The others may include waits for a busy machine.
    assert min(waits) < 0.05


def test_each_way_of_using_the_card_can_be_turned_off():
    def last_line(without):
        with Uci("--card", FAST_BOARD) as engine:
            engine.send(f"setoption name Without value {without}", f"position fen {MIDDLEGAME}")
            engine.send("go movetime 10")
            return re.sub(r" (nps|time) \d+", "", engine.until("bestmove")[-2])

    names = ["", "card-entries", "card-vote", "card-deferring", "card-correction"]
    assert len({last_line(name) for name in names}) == len(names)


def test_the_ulx3s_alone_has_sdram_and_it_can_be_left_out():
    def nodes(card):
        return analyse("--movetime", 10, "--link", "pcie", card=card)["card_nodes"]

    assert nodes(BOARD) != nodes(f"{BOARD}:sdram=0")
    assert nodes(FAST_BOARD) == nodes(f"{FAST_BOARD}:sdram=0")


@pytest.mark.parametrize(
    ("card", "cause"),
    [
        (f"{BOARD}:table-bits=25", "from 6 to 24"),
        (f"{BOARD}:key-bits=few", "from 0 to 13"),
        (f"{BOARD}:rtl:key-bits=4", "no transposition table"),
        ("timed:ulx3s-45f:table-bits=10", "no transposition table"),
        (f"{BOARD}:colour=red", "unknown card"),
    ],
)
def test_a_bad_shape_is_refused_with_the_cause(card, cause):
    result = run("analyse", "--depth", 2, "--card", card)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_beside_a_board_with_no_search_it_only_generates_moves():
    flags = ["analyse", "--card", BOARD, "--card", "timed:ulx3s-45f", "--depth", 2]
    assert "has no search" in run(*flags).stderr
    assert ask(*flags)["card_nodes"] == 0


def test_a_won_ending_is_mated_with_scores_that_mean_something():
    board = chess.Board("8/8/8/4k3/8/8/8/KR6 w - - 0 1")
    with chess.engine.SimpleEngine.popen_uci([str(PROGRAM), "--card", FAST_BOARD]) as engine:
        while not is_over(board):
            played = engine.play(board, chess.engine.Limit(time=0.004), info=chess.engine.INFO_ALL)
            assert abs(played.info["score"].white().score() or 0) < 2500
            board.push(played.move)
    assert board.is_checkmate()


def test_a_history_too_long_for_a_job_does_not_lead_into_a_threefold_repetition():
    # White is a pawn up. After Nf3, Black can repeat the oldest position that has stood twice.
    position = (
        "position fen rnbqkbnr/1ppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1 moves g1f3 g8f6 "
        "b1c3 b8c6 c3b1 c6b8 b1a3 b8a6 f3g5 f6g4 g5h3 g4h6 h3g1 h6g8 g1f3 g8f6 f3g5 f6g4 g5h3 "
        "g4h6 h3g1 h6g8 g1f3 g8h6 a3b1 a6b8 f3g1 h6g8"
    )
    with Uci("--card", FAST_BOARD) as uci:
        uci.send(position, "go movetime 10 searchmoves g1f3 a2a3")
        assert uci.until("bestmove")[-1].split()[1] == "a2a3"
