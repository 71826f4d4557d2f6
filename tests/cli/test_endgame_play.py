"""The engine with endgame tables, and with draw differentiation."""

import chess
import chess.engine
import pytest

from program import PROGRAM, THREE_MEN, Uci, ask
from referee import Player, check_line, is_over

LONGEST_PAWN_MATE = "8/8/8/1k6/8/8/K5P1/8 w - - 0 1"
ROOK_NEED_NOT_GO = "8/3nk3/8/8/8/8/8/K2R4 w - - 99 90"


def last_info(position, go, *flags, options=()):
    with Uci(*map(str, flags)) as uci:
        uci.send(*(f"setoption name {option}" for option in options))
        uci.send(f"position fen {position}", f"go {go}")
        words = uci.until("bestmove")[-2].split()
    return " ".join(words[words.index("score") + 1 :][:2]), words[words.index("pv") + 1 :], words


def with_tables(position, go, *flags):
    return last_info(position, go, *flags, options=[f"EndgamePath value {THREE_MEN}"])


def play_out(board, **options):
    player = Player(PROGRAM, {"EndgamePath": str(THREE_MEN), **options})
    with player.engine:
        while not is_over(board):
            board.push(player.move(board, chess.engine.Limit(depth=5))[0])
    return board


@pytest.mark.parametrize("options", [{}, {"Threads": 2}, {"Offload": "on"}])
def test_the_longest_mate_takes_just_its_moves(options):
    board = play_out(chess.Board(LONGEST_PAWN_MATE), **options)
    assert board.is_checkmate() and len(board.move_stack) == 55


def test_each_of_several_mates_has_its_whole_line():
    fen = "8/8/8/3k4/8/8/8/KR6 w - - 0 1"
    answer = ask("analyse", "--fen", fen, "--endgames", THREE_MEN, "--multipv", 4)
    assert len(answer["runners_up"]) == 3 and answer["endgame_hits"] > 0
    for each in [answer, *answer["runners_up"]]:
        check_line(chess.Board(fen), ["mate", each["score"]["mate"], "pv", *each["pv"]])


@pytest.mark.parametrize("go", ["nodes 1", "wtime 1 btime 1", "movetime 60000", "mate 3"])
def test_any_search_finds_a_mate_at_the_root(go):
    score, _, words = with_tables(LONGEST_PAWN_MATE, go)
    check_line(chess.Board(LONGEST_PAWN_MATE), words)
    assert score == "mate 28"


@pytest.mark.parametrize("card", ["emulator", "rtl", "timed:ulx3s-85f"])
def test_the_search_sees_a_table_beyond_a_capture(card):
    fork = "8/8/8/3k4/8/8/4K3/n6R w - - 0 1"
    score, line, words = with_tables(fork, "depth 3", "--card", card)
    check_line(chess.Board(fork), words)
    assert score.startswith("mate") and line[0] == "h1a1" and "tbhits" in words
    assert "cp" in ask("analyse", "--fen", fork, "--depth", 3)["score"]


def test_a_drawn_pawn_ending_is_level():
    drawn = "8/8/8/8/8/k7/P7/K7 w - - 0 1"
    assert with_tables(drawn, "depth 6")[0] == "cp 0" != last_info(drawn, "depth 6")[0]


def test_no_mate_is_claimed_past_the_fifty_move_rule():
    men = "8/8/8/3k4/8/8/8/KR6 w - -"
    plies = len(with_tables(f"{men} 0 90", "depth 2")[1])
    assert play_out(chess.Board(f"{men} {100 - plies} 90")).is_checkmate()
    assert with_tables(f"{men} {101 - plies} 90", "depth 6")[0] == "cp 0"


def test_it_moves_the_pawn_in_time():
    fen = "8/8/4k3/8/8/4K3/4P3/8 w - -"
    plies = ask("endgame", "probe", "--fen", fen, "--endgames", THREE_MEN)["plies_to_zeroing"]
    assert plies > 1
    assert play_out(chess.Board(f"{fen} {100 - plies} 90")).is_checkmate()


def test_it_wins_round_a_position_that_has_stood_twice():
    for shuffle in ("g8f8 h1h2 f8g8 h2h1 g8f8 h1b1 f8g8", "g8f8 h1h2 f8g8 h2h1 g8f8 h1h3 f8g8"):
        board = chess.Board("6k1/8/5K2/8/8/8/8/7R b - - 0 1")
        for move in shuffle.split():
            board.push_uci(move)
        assert play_out(board).is_checkmate()


@pytest.mark.parametrize("nodes", [1, 2, 3])
def test_the_shortest_search_avoids_a_third_repetition(nodes):
    game = "8/8/8/3k4/8/8/1K6/1R6 b - - 0 1 moves d5d4 b2a2 d4d5 a2b2 d5e5 b2a1 e5d5"
    score, line, _ = with_tables(game, f"nodes {nodes}")
    assert score == "mate 15" and line[0] != "a1b2"


def test_a_bad_path_is_an_error_and_the_engine_goes_on(tmp_path):
    (tmp_path / "KRK.qet").write_bytes((THREE_MEN / "KRK.qet").read_bytes()[:-1])
    with Uci() as uci:
        uci.send(f"setoption name EndgamePath value {tmp_path}", "go depth 1")
        assert "KRK.qet is cut short" in uci.until("bestmove")[0]


@pytest.mark.parametrize("flags", [[], ["--card", "rtl"]])
def test_differentiation_keeps_a_rook_that_the_plain_engine_gives_up(flags):
    off = ["Draw Differentiation value false"]
    score, line, _ = last_info(ROOK_NEED_NOT_GO, "depth 5", *flags, options=off)
    assert (score, line) == ("cp 0", ["d1d7", "e7d7"])
    score, line, _ = last_info(ROOK_NEED_NOT_GO, "depth 5", *flags)
    assert score == "cp 0" and line[0] != "d1d7"


@pytest.mark.parametrize("fen", ["8/8/8/8/8/2k5/P7/1K6 w - -", "8/8/8/3k4/8/3P4/3K4/8 w - -"])
def test_differentiation_keeps_the_pawn_in_a_table_draw(fen):
    def keeps_the_pawn(on):
        board = chess.Board(fen)
        options = {"EndgamePath": str(THREE_MEN)}
        white = Player(PROGRAM, {**options, "Draw Differentiation": on})
        black = Player(PROGRAM, options)
        with white.engine, black.engine:
            while not is_over(board) and board.ply() < 8:
                player = white if board.turn == chess.WHITE else black
                board.push(player.move(board, chess.engine.Limit(depth=12))[0])
        return bool(board.pawns)

    assert keeps_the_pawn(True) and not keeps_the_pawn(False)
