import queue

import chess
import chess.engine
import pytest

from program import PROGRAM, Uci, on_both_cards


def check_line(board, info):
    board = board.copy()
    for move in info["pv"]:
        assert not board.is_repetition(3) or len(board.move_stack) == 0
        assert board.is_legal(move)
        board.push(move)
    if (mate := info["score"].relative.mate()) is not None:
        assert board.is_checkmate()
        assert len(info["pv"]) == (2 * mate - 1 if mate > 0 else -2 * mate)


def play_game(card, board, depth):
    with chess.engine.SimpleEngine.popen_uci(PROGRAM) as engine:
        engine.configure({"Card": card, "Hash": 1})
        while not board.is_game_over() and not board.is_repetition() and board.halfmove_clock < 100:
            played = engine.play(board, chess.engine.Limit(depth=depth), info=chess.engine.INFO_ALL)
            check_line(board, played.info)
            assert played.move == played.info["pv"][0]
            board.push(played.move)
    return board.move_stack


def test_a_whole_game_is_the_same_on_both_cards():
    moves = play_game("rtl", chess.Board(), 1)
    assert len(moves) > 10
    assert moves == play_game("emulator", chess.Board(), 1)


@pytest.mark.parametrize("start", [None, 3, 700])
def test_whole_games_on_the_emulator(start):
    board = chess.Board() if start is None else chess.Board.from_chess960_pos(start)
    assert len(play_game("emulator", board, 5)) > 10


@on_both_cards
def test_an_infinite_search_answers_isready_and_waits_for_stop(card):
    with Uci("--card", card) as uci:
        uci.send("position fen 7k/8/6K1/8/8/8/8/1R6 w - - 0 1", "go infinite")
        uci.until("info depth 1")
        uci.send("isready")
        assert not any(line.startswith("bestmove") for line in uci.until("readyok"))
        uci.send("stop")
        assert uci.until("bestmove")[-1] == "bestmove b1b8"


@pytest.mark.parametrize("command", ["setoption name Hash value 2", "ucinewgame", "go depth 60"])
def test_stop_is_heard_behind_a_command_that_must_wait(command):
    with Uci() as uci:
        uci.send("go depth 60", command, "isready")
        uci.until("readyok")
        uci.send("stop", "quit")
        uci.until("bestmove")
        assert uci.process.wait(timeout=10) == 0


def test_a_ponder_search_waits_for_the_hit():
    with Uci() as uci:
        uci.send("go ponder wtime 20 btime 20")
        with pytest.raises(queue.Empty):
            uci.until("bestmove", timeout=0.3)
        uci.send("ponderhit")
        uci.until("bestmove")


def test_an_infinite_search_of_a_finished_game_waits_too():
    with Uci() as uci:
        uci.send("position fen 1R5k/8/6K1/8/8/8/8/8 b - - 0 1", "go infinite")
        assert uci.until("info")[-1] == "info depth 0 score mate 0"
        with pytest.raises(queue.Empty):
            uci.until("bestmove", timeout=0.3)
        uci.send("stop")
        assert uci.until("bestmove") == ["bestmove 0000"]


@on_both_cards
def test_it_exits_when_its_input_closes(card):
    with Uci("--card", card) as uci:
        uci.send("go infinite")
        uci.until("info")
        uci.process.stdin.close()
        assert uci.process.wait(timeout=10) == 0


@on_both_cards
@pytest.mark.parametrize(
    "limits", ["wtime 500 btime -40", "wtime 100", "wtime 1 btime 1", "nodes 1", "depth x nodes 9"]
)
def test_odd_limits_give_a_score_and_a_legal_move(card, limits):
    with Uci("--card", card) as uci:
        uci.send(f"go {limits}")
        *_, info, best = uci.until("bestmove")
        assert " score cp " in info
        assert info.split(" pv ")[1].split()[0] == best.split()[1]
        assert chess.Board().is_legal(chess.Move.from_uci(best.split()[1]))


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ("fen 8/8/8/3k4/8/8/P7/8 w - - 0 1", "no king"),
        ("fen 4k3/8/8/8/8/8/8/K3R3 w - - 0 1", "Black is in check"),
        ("startpos moves e2e4 e2e4", "illegal move 'e2e4'"),
        ("", "expected"),
    ],
)
def test_a_refused_position_is_never_searched_and_the_engine_lives(position, cause):
    with Uci() as uci:
        uci.send(f"position {position}", "go depth 1")
        lines = uci.until("bestmove")
        assert cause in lines[0]
        assert lines[-1] == "bestmove 0000"
        uci.send("position startpos", "go depth 1 searchmoves a2a3")
        assert uci.until("bestmove")[-1].startswith("bestmove a2a3")


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("name Hash value 0", "from 1 to"),
        ("name Card value fpga", "unknown card"),
        ("name UCI_Chess960 value maybe", "true or false"),
        ("name Nothing value 1", "no option 'Nothing'"),
    ],
)
def test_a_bad_option_is_reported(setting, cause):
    with Uci() as uci:
        uci.send(f"setoption {setting}", "isready")
        assert cause in uci.until("readyok")[0]
