"""Each version of each stored format opens whole. The files were written by the releases that had
those versions, and must never be written again."""

import lzma
import re
import shutil

import chess
import pytest

from oracle import random_fens
from program import STORED, THREE_MEN, Uci, ask, current_image, run


def test_every_stored_format_has_its_test_here():
    tested = ["checkpoint-1", "endgames-1", "games-1", "image-1", "journal-1", "match-1", "match-2"]
    tested += [
        "mate-checkpoint-1",
        "perft-checkpoint-1",
        "population-1",
        "style-1",
        "weights-1",
        "weights-2",
    ]
    assert sorted(path.name for path in STORED.iterdir()) == tested


def network_score(numbers, board, phase):
    """`numbers` are those of the file, from the first row of weights on."""
    rows = [numbers[start : start + 32] for start in range(0, 769 * 32, 32)]
    assert len(numbers) == 769 * 32 + 8 * 65
    bias, *output = numbers[769 * 32 + 65 * min((phase + 2) // 3, 7) :][:65]
    sums = []
    for side in (board.turn, not board.turn):
        chosen = [
            rows[128 * (man.piece_type - 1) + 64 * (man.color != side) + (square ^ 56 * side)]
            for square, man in board.piece_map().items()
        ]
        sums += map(sum, zip(rows[768], *chosen, strict=True))
    total = sum(min(max(s, 0), 127) ** 2 * weight for s, weight in zip(sums, output, strict=True))
    return (total >> 12) + bias


@pytest.mark.parametrize("version", [1, 2])
def test_weights_give_the_scores_that_the_manual_defines(version):
    path = STORED / f"weights-{version}/weights.txt"
    text = re.sub(r"(network|checksum) .*", "", path.read_text())
    _, tempo, *numbers = map(int, re.findall(r"-?\d+", text))
    numbers, network = numbers[: 12 * 64], numbers[12 * 64 :]
    assert bool(network) == (version == 2)

    def score(board):
        sums = [0, 0]
        for square, piece in board.piece_map().items():
            index = 128 * (piece.piece_type - 1) + (square ^ 56 if piece.color else square)
            for stage in (0, 1):
                sums[stage] += numbers[index + 64 * stage] * (
                    1 if piece.color == board.turn else -1
                )
        phase = sum([0, 0, 1, 1, 2, 4, 0][piece.piece_type] for piece in board.piece_map().values())
        tables = int((sums[0] * phase + sums[1] * (24 - phase)) / 24) + tempo
        return tables + (network_score(network, board, phase) if network else 0)

    with Uci("--weights", path) as engine:
        engine.send("setoption name Without value correction")
        for fen in (chess.STARTING_FEN, "rn2k3/pp6/8/8/8/8/5PPP/3QKB2 w - - 0 1"):
            board = chess.Board(fen)
            board.push_uci("h2h3")
            engine.send(f"position fen {fen}", "go depth 1 searchmoves h2h3")
            assert f" score cp {-score(board)} " in engine.until("bestmove")[-2]


def test_games_1_and_a_checkpoint_1_give_their_network(tmp_path):
    packed = (STORED / "checkpoint-1/checkpoint.bin.xz").read_bytes()
    (tmp_path / "checkpoint.bin").write_bytes(lzma.decompress(packed))
    answer = ask("learn", "network", STORED / "games-1", "--epochs", 2, "-o", tmp_path)
    assert (answer["positions"], answer["held_out"]) == (3332, 74)
    assert "checksum efabd0fa" in (tmp_path / "weights.txt").read_text()


def test_games_1_can_be_extended(tmp_path):
    stored = (STORED / "games-1/games.bin").read_bytes()
    (tmp_path / "games.bin").write_bytes(stored)
    command = ["learn", "games", "--nodes", 100, "--weights", STORED / "weights-2/weights.txt"]
    assert ask(*command, "-o", tmp_path, "--games", 49)["games"] == 49
    assert (tmp_path / "games.bin").read_bytes().startswith(stored)


def test_a_journal_1_of_pieces_is_read_and_not_played_again(tmp_path):
    text = (STORED / "journal-1/pieces.txt").read_text()
    (tmp_path / "journal.txt").write_text(text)
    answer = ask("learn", "pieces", "--games", 3, "--depth", 1, "-o", tmp_path)
    assert list(answer["values"].values()) == list(map(float, text.splitlines()[-1].split()))
    assert (tmp_path / "journal.txt").read_text() == text


def test_a_journal_1_of_tables_gives_its_weights_and_can_be_extended(tmp_path):
    text = (STORED / "journal-1/tables.txt").read_text()
    (tmp_path / "journal.txt").write_text(text)
    command = ["learn", "tables", "--games", 4, "--nodes", 100, "-o", tmp_path, "--rounds"]
    ask(*command, 1)
    assert (tmp_path / "weights.txt").read_text() == (STORED / "weights-1/weights.txt").read_text()
    ask(*command, 2)
    extended = (tmp_path / "journal.txt").read_text()
    assert (extended.startswith(text), extended.count("\n")) == (True, 2 + 8)


@pytest.mark.parametrize("version", [1, 2])
def test_a_match_is_counted_and_carries_on(tmp_path, version):
    path = shutil.copy(STORED / f"match-{version}/games.pgn", tmp_path)
    text = (tmp_path / "games.pgn").read_text()
    command = ["match", "--depth", 2, "--adjudicate", "--second-option", "Weights=plain"]
    answer = ask(*command, "--pgn", path, "--games", 4)
    assert (answer["wins"], answer["losses"], answer["pairs"]) == (1, 3, [1, 0, 1, 0, 0])
    assert ask(*command, "--pgn", path, "--games", 6)["games"] == 6
    extended = (tmp_path / "games.pgn").read_text()
    assert (extended.startswith(text), extended.count("[Event")) == (True, 6)


@pytest.mark.parametrize("ending", ["KPK", "KQK", "KRK"])
def test_an_endgame_table_1_has_the_rows_of_a_new_one(tmp_path, ending):
    stored = run("endgame", "export", ending, "--endgames", THREE_MEN)
    built = run("endgame", "export", ending, cwd=tmp_path)
    assert (stored.returncode, stored.stdout.count("\n") > 20_000) == (0, True)
    assert stored.stdout == built.stdout


def test_a_perft_checkpoint_1_carries_on(tmp_path):
    path = shutil.copy(STORED / "perft-checkpoint-1/count.txt", tmp_path)
    command = ["perft", 7, "--merge", "--card", "timed:ecpix5-85f-perft", "--link", "pcie"]
    resumed, whole = ask(*command, "--checkpoint", path), ask(*command)
    assert (resumed["nodes"], resumed["cycles"] < 0.9 * whole["cycles"]) == (3_195_901_860, True)


def test_a_mate_checkpoint_1_spares_its_proofs(tmp_path):
    path = shutil.copy(STORED / "mate-checkpoint-1/proof.txt", tmp_path)
    command = ["mate", 4, "--no-tree", "--fen", "8/8/8/2k5/8/8/1Q6/R3K3 w - -"]
    resumed, whole = ask(*command, "--checkpoint", path), ask(*command)
    assert (resumed["keys"], 3 * resumed["nodes"] < whole["nodes"]) == (whole["keys"], True)
    assert whole["mate_in"] is not None


def test_a_population_1_gives_its_rules_and_can_be_extended(tmp_path):
    folder = shutil.copytree(STORED / "population-1", tmp_path / "run")
    command = ["learn", "rules", "KRK", "--population", 20, "-o", folder, "--generations"]
    assert ask(*command, 10)["program"] in (STORED / "population-1/rules.txt").read_text()
    assert ask(*command, 12)["generations"] == 12


def test_a_style_1_has_its_taste_for_captures(tmp_path):
    fens = random_fens(200)
    (tmp_path / "positions.epd").write_text("\n".join(fens))

    def captures(*style):
        answer = ask("analyse", tmp_path / "positions.epd", "--depth", 2, "--chess960", *style)
        return sum(
            chess.Board(fen, chess960=True).is_capture(chess.Move.from_uci(each["bestmove"]))
            for fen, each in zip(fens, answer["positions"], strict=True)
        )

    assert captures("--style", STORED / "style-1") > captures() + 3


def test_an_image_1_is_read_and_says_which_protocol_and_board_it_is_for(tmp_path):
    flags = ["flash", "ulx3s-25f", "--dry-run", "--image"]
    refusal = run(*flags, STORED / "image-1/label.bin").stderr
    assert "protocol version '1'" in refusal and "take the image from the same release" in refusal
    (tmp_path / "image.bit").write_bytes(current_image())
    assert "is for 'colorlight-i5'" in run(*flags, tmp_path / "image.bit").stderr
