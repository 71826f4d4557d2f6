"""Syzygy tables in the engine, against python-chess. QUADRILLE_FULL=1 adds Stockfish."""

import contextlib
import os
import random
import shutil

import chess
import chess.engine
import chess.syzygy
import pytest

from program import DATA, PROGRAM, THREE_MEN, Uci, needs_data

FULL = "QUADRILLE_FULL" in os.environ
TABLES = DATA / "syzygy"
WIN = 24_000  # less than any win from the tables
QUICK = chess.engine.Limit(depth=1)
# White is in no check, and can take either piece.
FIVE_MEN = "8/8/8/3r4/k7/8/3Q2n1/7K w - - 0 1"


@pytest.fixture(scope="module")
def oracle():
    with chess.syzygy.open_tablebase(TABLES) as tables:
        yield tables


@contextlib.contextmanager
def engine_with(path=TABLES, program=PROGRAM, **options):
    with chess.engine.SimpleEngine.popen_uci(program, timeout=120) as engine:
        engine.configure({"SyzygyPath": str(path), "Hash": 1, **options})
        yield engine


def positions(seed):
    """Of three and four men, with a move to make. One in twenty can take en passant."""
    chance = random.Random(seed)
    while True:
        board = chess.Board(None)
        men = ["K", "k", *chance.choices("QRBNPPqrbnpp", k=chance.choice([1, 2, 2, 2]))]
        for man, square in zip(men, chance.sample(chess.SQUARES, len(men)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(man))
        board.turn = chance.random() < 0.5
        if chance.random() < 0.05:
            file = chance.randrange(1, 8)
            board.set_piece_map({s: p for s, p in board.piece_map().items() if p.symbol() in "Kk"})
            board.set_piece_at(32 + file, chess.Piece.from_symbol("p"))
            board.set_piece_at(31 + file, chess.Piece.from_symbol("P"))
            board.turn, board.ep_square = chess.WHITE, 40 + file
        if board.is_valid() and any(board.legal_moves):
            yield board


def result_of(info):
    score = info["score"].relative.score(mate_score=32_000)
    return (score > WIN) - (score < -WIN)


def result_after(oracle, board, move):
    board = board.copy()
    board.push(move)
    return -int(oracle.probe_wdl(board) / 2)


@needs_data
def test_root_probes_agree(oracle):
    source = positions(1)
    with engine_with() as engine:
        for _ in range(10_000 if FULL else 400):
            board = next(source)
            info = engine.analyse(board, QUICK)
            expected = int(oracle.probe_wdl(board) / 2)
            assert (result_of(info), info["tbhits"] > 0) == (expected, True), board.fen()
            assert result_after(oracle, board, info["pv"][0]) == expected, board.fen()
            assert expected != 0 or info["score"].relative.score() == 0, board.fen()


@needs_data
def test_probes_in_the_search_agree_and_need_no_dtz(oracle, tmp_path):
    for path in TABLES.glob("*.rtbw"):
        (tmp_path / path.name).symlink_to(path)
    source = positions(2)
    with engine_with(tmp_path) as engine:
        for _ in range(10_000 if FULL else 400):
            board = next(source)
            if moves := [move for move in board.legal_moves if board.is_zeroing(move)]:
                for info in engine.analyse(board, QUICK, root_moves=moves, multipv=len(moves)):
                    expected = result_after(oracle, board, info["pv"][0])
                    assert result_of(info) == expected, board.fen()


def stubborn_move(oracle, board):
    """The best result, and in a loss the longest way to it."""

    def worth(move):
        after = board.copy(stack=False)
        after.push(move)
        return (
            -oracle.probe_wdl(after),
            not after.is_insufficient_material(),
            abs(oracle.probe_dtz(after)),
        )

    return max(board.legal_moves, key=worth)


@needs_data
@pytest.mark.parametrize(("wdl", "points"), [(2, 1), (0, 0.5)])
def test_it_wins_won_endings_and_holds_drawn_ones(oracle, wdl, points):
    source = (board for board in positions(3) if oracle.probe_wdl(board) == wdl)
    # The longer ones, with the clock so far on that there is little room to wander.
    source = (board for board in source if wdl == 0 or oracle.probe_dtz(board) > 8)
    source = (board for board in source if not board.is_insufficient_material())
    with contextlib.ExitStack() as stack:
        engine = stack.enter_context(engine_with())
        peer = FULL and stack.enter_context(engine_with(program="/usr/games/stockfish"))
        for game in range(200 if FULL else 6):
            board = next(source)
            if game % 2 == 1 and wdl != 0:
                board.halfmove_clock = 97 - oracle.probe_dtz(board)
            side, limit = board.turn, chess.engine.Limit(depth=4)
            while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
                player = engine if board.turn == side else peer
                board.push(
                    player.play(board, limit).move if player else stubborn_move(oracle, board)
                )
            scored = (board.turn != side) if board.is_checkmate() else 0.5
            assert scored >= points, board.root().fen()


@needs_data
@pytest.mark.parametrize(
    ("fen", "moves", "expected"),
    [
        ("8/8/8/4k3/8/8/8/KBN5 w - - 0 1", "", 1),
        ("8/8/8/4k3/8/8/8/KBN5 w - - 90 1", "", 0),
        # Black's only saving chance is to repeat the first position a third time.
        ("7k/8/8/8/8/8/8/KQ6 w - - 0 1", "b1b2 h8g8 b2b1 g8h8 b1b2 h8g8 b2b1", 0),
        # En passant alone wins.
        ("8/2k5/8/5Pp1/8/8/8/5K2 w - g6 0 1", "", 1),
        ("8/2k5/8/5Pp1/8/8/8/5K2 w - - 0 1", "", 0),
    ],
)
def test_the_clock_and_the_history_count(fen, moves, expected):
    board = chess.Board(fen)
    for move in moves.split():
        board.push_uci(move)
    with engine_with() as engine:
        info = engine.analyse(board, QUICK)
    assert result_of(info) == expected


@needs_data
def test_a_position_with_castling_rights_is_left_to_the_search():
    with engine_with() as engine:
        assert "tbhits" not in engine.analyse(chess.Board("4k3/8/8/8/8/8/8/4K2R w K -"), QUICK)


@needs_data
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"Threads": 2},
        {"Card": "timed:ecpix5-85f-hs"},
        {"Card": "timed:ulx3s-85f"},
        {"Card": "rtl"},
    ],
    ids=str,
)
def test_a_capture_into_the_tables_is_seen_on_every_card_with_multipv(oracle, options):
    board = chess.Board(FIVE_MEN)
    with engine_with(**options) as engine:
        lines = engine.analyse(board, chess.engine.Limit(depth=4), multipv=2)
    assert len(lines) == 2
    assert lines[0]["tbhits"] > 0
    assert result_of(lines[0]) == result_after(oracle, board, lines[0]["pv"][0]) == 1


@needs_data
def test_mates_are_still_shown_and_the_projects_own_tables_come_first():
    with engine_with(EndgamePath=str(THREE_MEN)) as engine:
        own = engine.analyse(chess.Board("8/8/8/4k3/8/8/8/KR6 w - -"), QUICK)
        assert own["score"].relative.mate() > 10
        found = engine.analyse(
            chess.Board("7k/8/8/8/8/8/R7/KR6 w - -"), chess.engine.Limit(depth=6)
        )
        assert found["score"].relative.mate() == 2


def said_for(*folders):
    with Uci() as uci:
        path = ":".join(map(str, folders))
        uci.send(f"setoption name SyzygyPath value {path}", "position fen 7k/8/8/8/8/8/8/KQ6 w - -")
        uci.send("go depth 3")
        return "\n".join(uci.until("bestmove"))


@needs_data
def test_several_folders_make_one_set(tmp_path):
    for kind in ("rtbw", "rtbz"):
        (tmp_path / f"my {kind}").mkdir()
        for path in TABLES.glob(f"*.{kind}"):
            (tmp_path / f"my {kind}" / path.name).symlink_to(path)
    said = said_for(tmp_path / "my rtbw", tmp_path / "my rtbz")
    assert "35 WDL and 35 DTZ files, of up to 4 men" in said
    assert ("warning" in said, "score cp 25000" in said) == (False, True)


@needs_data
@pytest.mark.parametrize("name", ["KQvK.rtbw", "KQvK.rtbz", "KPvKP.rtbz"])
@pytest.mark.parametrize("kept", [0, 16, 80, -64, -1])
def test_a_truncated_file_is_reported_and_the_search_goes_on(tmp_path, name, kept):
    for path in TABLES.glob("K?vK.*"):
        shutil.copyfile(path, tmp_path / path.name)
    (tmp_path / name).write_bytes((TABLES / name).read_bytes()[:kept])
    said = said_for(tmp_path)
    assert f"cut short, damaged or unreadable: {name}" in said
    assert ("tbhits" in said, "info depth 3" in said) == (False, True)


@needs_data
def test_missing_files_are_named(tmp_path):
    for name in ("KQvK.rtbw", "KQvKR.rtbw", "KQvKR.rtbz"):
        (tmp_path / name).symlink_to(TABLES / name)
    assert "left to the search: KQvK.rtbz, KRvK.rtbw" in said_for(tmp_path)


def test_what_holds_no_tables_is_reported(tmp_path):
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/KQvK.rtbw").write_text("<html>Not found</html>".ljust(80))
    said = said_for(tmp_path / "none", tmp_path, tmp_path / "pages")
    for cause in ("cannot read the Syzygy folder", "there is no Syzygy table", "damaged"):
        assert cause in said
    assert "info depth 3" in said


@needs_data
def test_a_loss_that_was_rounded_to_the_hundredth_ply_is_held():
    with engine_with() as engine:
        board = chess.Board("K6B/8/4k3/8/5N2/8/8/8 b - - 41 1")
        info = engine.analyse(board, chess.engine.Limit(depth=7))
    assert (info["pv"][0].uci(), result_of(info)) == ("e6f5", 0)


@needs_data
def test_a_pawn_move_wins_however_far_the_clock_has_run():
    with engine_with() as engine:
        assert (
            result_of(engine.analyse(chess.Board("8/P7/8/8/8/8/k7/7K w - - 120 200"), QUICK)) == 1
        )


@needs_data
def test_the_tables_that_promotions_need_are_named(tmp_path):
    for path in TABLES.glob("KPvK.*"):
        (tmp_path / path.name).symlink_to(path)
    assert "KBvK.rtbw, KNvK.rtbw, KQvK.rtbw, KRvK.rtbw" in said_for(tmp_path)


@needs_data
@pytest.mark.parametrize("kept", [0, 16, 200, 1000, 3000, 5000, 9000])
def test_a_file_cut_during_a_search_is_survived_and_reported(tmp_path, kept):
    for path in TABLES.glob("*.rtbw"):
        shutil.copyfile(path, tmp_path / path.name)
    with Uci() as uci:
        uci.send(f"setoption name SyzygyPath value {tmp_path}")
        uci.send("position fen 4k3/2p2p2/8/3r4/8/8/2P1R3/4K3 b - - 0 1", "go infinite")
        while "tbhits" not in (line := uci.until("info depth")[-1]):
            pass
        for path in tmp_path.iterdir():
            os.truncate(path, min(kept, path.stat().st_size))
        uci.until(f"info depth {int(line.split()[2]) + 12}", timeout=30)
        uci.send("stop", "go depth 2")
        assert uci.until("bestmove")[-1] != "bestmove 0000"
        assert "cut short" in "\n".join(uci.until("bestmove"))


@needs_data
@pytest.mark.parametrize("probed", [False, True])
def test_a_file_cut_between_searches_is_reported(tmp_path, probed):
    for path in TABLES.glob("K?vK.*"):
        shutil.copyfile(path, tmp_path / path.name)
    with Uci() as uci:
        uci.send(f"setoption name SyzygyPath value {tmp_path}")
        uci.send("position fen 7k/8/8/8/8/8/8/KQ6 w - -" if probed else "ucinewgame", "go depth 1")
        uci.until("bestmove")
        (tmp_path / "KQvK.rtbz").write_bytes(b"")
        uci.send("position fen 8/8/8/4k3/8/8/8/KQ6 w - -", "go depth 2")
        assert "unreadable: KQvK.rtbz" in "\n".join(uci.until("bestmove"))
