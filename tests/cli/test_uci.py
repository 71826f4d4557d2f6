import queue
import struct

import chess
import chess.engine
import chess.polyglot
import pytest

from program import PROGRAM, Uci, on_both_cards
from referee import Foul, Player, check_line, is_over


def play_game(card, board, depth, **options):
    player = Player(PROGRAM, {"Card": card, "Hash": 1, **options})
    with player.engine:
        while not is_over(board):
            board.push(player.move(board, chess.engine.Limit(depth=depth))[0])
    return board.move_stack


def answer_to(*commands):
    with Uci() as uci:
        uci.send(*commands)
        return uci.until("bestmove")


@pytest.mark.parametrize(
    "info",
    ["cp 0 pv b1b9", "cp 0 pv b1c2", "mate 1 pv b1b7", "mate 2 pv b1b8", "cp 0 pv b1b8 h8h7"],
)
def test_the_referee_sees_a_bad_line(info):
    with pytest.raises((Foul, ValueError)):
        check_line(chess.Board("7k/8/6K1/8/8/8/8/1R6 w - - 0 1"), info.split())


def test_a_whole_game_is_the_same_on_both_cards():
    moves = play_game("rtl", chess.Board(), 1, Offload="off")
    assert len(moves) > 10
    assert moves == play_game("emulator", chess.Board(), 1)


@pytest.mark.parametrize("start", [None, 3, 700])
def test_whole_games_on_the_emulator(start):
    board = chess.Board() if start is None else chess.Board.from_chess960_pos(start)
    assert len(play_game("emulator", board, 8)) > 10


@pytest.mark.parametrize(("card", "depth"), [("rtl", 3), ("emulator", 6), ("timed:ulx3s-85f", 5)])
def test_a_whole_game_with_offload(card, depth):
    assert len(play_game(card, chess.Board(), depth, Offload="on")) > 10


def test_a_whole_game_on_three_threads():
    assert len(play_game("emulator", chess.Board(), 7, Threads=3)) > 10


@pytest.mark.parametrize("men", ["8/8/8/3k4/8/8/8/KQ6", "8/8/8/3k4/8/8/8/KR6"])
def test_it_mates_a_bare_king(men):
    board = chess.Board(f"{men} w - - 0 1")
    play_game("emulator", board, 14)
    assert board.is_checkmate()


def test_multipv_gives_different_moves_best_first():
    lines = [line.split() for line in answer_to("setoption name MultiPV value 3", "go depth 9")]
    last = lines[-4:-1]
    assert [words[words.index("multipv") + 1] for words in last] == ["1", "2", "3"]
    scores = [int(words[words.index("cp") + 1]) for words in last]
    assert scores == sorted(scores, reverse=True)
    moves = [check_line(chess.Board(), words).uci() for words in last]
    assert (len(set(moves)), moves[0]) == (3, lines[-1][1])


def test_multipv_keeps_to_searchmoves():
    lines = answer_to("setoption name MultiPV value 5", "go depth 1 searchmoves a2a3 h2h4")
    assert {line.split(" pv ")[1][:4] for line in lines[:-1]} == {"a2a3", "h2h4"}


def test_go_mate_finds_a_quiet_sacrifice_and_ends():
    lines = answer_to("position fen kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", "go mate 30")
    assert " score mate 2 " in lines[-2]
    assert lines[-1].startswith("bestmove a1a6")
    assert " score cp " in answer_to("go mate 2")[-2]


def test_a_threefold_repetition_ends_the_line():
    moves = "g8h8 g1h1 h8g7 h1g1 g7h8 g1h1 h8g7 h1g1"
    lines = answer_to(f"position fen 1n4k1/8/8/8/8/8/Q7/6K1 b - - 0 1 moves {moves}", "go depth 12")
    assert " score cp 0 " in lines[-2]
    assert lines[-2].endswith(" pv g7h8")


def test_the_last_move_before_the_control_takes_most_of_the_time():
    words = answer_to("go wtime 400 btime 400 movestogo 1")[-2].split()
    assert int(words[words.index("time") + 1]) > 300


def test_a_book_varies_the_opening_until_it_is_turned_off(tmp_path):
    book = tmp_path / "my book.bin"
    key = chess.polyglot.zobrist_hash(chess.Board())
    moves = [chess.A2 << 6 | chess.A3, chess.H2 << 6 | chess.H3]
    book.write_bytes(b"".join(struct.pack(">QHHI", key, move, 1, 0) for move in moves))
    with Uci() as uci:

        def best_move(*commands):
            uci.send(*commands)
            return uci.until("bestmove")[-1].split()[1]

        uci.send(f"setoption name BookFile value {book}")
        assert {best_move("go depth 8") for _ in range(40)} == {"a2a3", "h2h3"}
        assert best_move("go depth 8 searchmoves b2b3") == "b2b3"
        assert best_move("setoption name OwnBook value false", "go depth 8") not in ("a2a3", "h2h3")


def test_the_stock_lichess_bot_options_play(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # which, like the bot's folder, has no tables
    stock = {"Move Overhead": 100, "Threads": 4, "Hash": 512}
    player = Player(PROGRAM, {**stock, "SyzygyPath": "./syzygy/", "UCI_ShowWDL": True})
    board = chess.Board()
    limit = chess.engine.Limit(white_clock=1, black_clock=1)
    with player.engine as engine:
        for _ in range(3):
            played = engine.play(board, limit, ponder=True, info=chess.engine.INFO_ALL)
            assert played.info["wdl"].relative.total() == 1000
            board.push(played.move)
            board.push(played.ponder or next(iter(board.legal_moves)))
        heard = [*player.greeting, *(line for _, line in player.recorder.heard.copy())]
    (said,) = (line for line in heard if "info string" in line)
    assert "warning: cannot read the Syzygy folder" in said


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
        ("name Offload value always", "auto or on or off"),
        ("name Weights value missing.txt", "missing.txt"),
        ("name BookFile value missing.bin", "missing.bin"),
        ("name Without value magic", "not a feature"),
        ("name Nothing value 1", "no option 'Nothing'"),
    ],
)
def test_a_bad_option_is_reported(setting, cause):
    with Uci() as uci:
        uci.send(f"setoption {setting}", "isready")
        assert cause in uci.until("readyok")[0]


@pytest.mark.parametrize("limits", ["wtime 1000.5 btime 1000.5", "wtime soon", "depth"])
def test_an_odd_limit_still_ends_the_search(limits):
    with Uci() as uci:
        uci.send(f"go {limits}")
        assert uci.until("bestmove", timeout=20)[-1] != "bestmove 0000"
