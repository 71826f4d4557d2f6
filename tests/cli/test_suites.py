"""The public suites and games. QUADRILLE_FULL=1 adds the runs that take the RTL minutes."""

import csv
import os

import chess
import chess.pgn
import pytest

from oracle import check_both_cards, with_children
from program import DATA, ask, needs_data, on_both_cards

pytestmark = needs_data

SUITES = sorted((DATA / "perft").glob("*.epd"))
each_suite = pytest.mark.parametrize("suite", SUITES, ids=lambda path: path.stem)
MOST_LEAVES = {"emulator": 200_000_000, "rtl": 200_000}


def entries(suite):
    """Each position's FEN, and its counts by depth."""
    for line in suite.read_text(errors="replace").replace("\0", "").splitlines():
        fen, *fields = line.split(";")
        counts = [field.split() for field in fields if field.strip()]
        if fen.strip():
            yield " ".join(fen.split()), {int(depth[1:]): int(count) for depth, count in counts}


def check_counts(card, rows, folder):
    path = folder / "rows.epd"
    path.write_text("".join(f"{fen} ;D{depth} {count}\n" for fen, depth, count in rows))
    result = ask("perft", "--suite", path, "--card", card)
    assert (result["passed"], result["failed"], result["skipped"]) == (len(rows), 0, 0)


@each_suite
def test_the_file_as_it_is_on_the_emulator(suite):
    most = MOST_LEAVES["emulator"]
    fits = [min(counts.values()) <= most for _, counts in entries(suite)]
    result = ask("perft", "--suite", suite, "--max-nodes", most)
    print(suite.name, result)
    assert (result["passed"], result["failed"]) == (sum(fits), 0)
    assert result["skipped"] == fits.count(False)


@on_both_cards
def test_every_count_within_the_limit(card, tmp_path):
    rows = [
        (fen, depth, count)
        for suite in SUITES
        for fen, counts in entries(suite)
        for depth, count in counts.items()
    ]
    small = [row for row in rows if row[2] <= MOST_LEAVES[card]]
    print(f"{card}: {len(small)} counts checked, {len(rows) - len(small)} over the limit")
    check_counts(card, small, tmp_path)


def test_the_en_passant_file_on_the_rtl(tmp_path):
    rows = [
        (fen, depth, count)
        for fen, counts in entries(DATA / "perft/mosca-enpassant-470.epd")
        for depth, count in counts.items()
    ]
    rows = rows if os.environ.get("QUADRILLE_FULL") else rows[::40]
    print(f"rtl: {len(rows)} en passant positions")
    check_counts("rtl", rows, tmp_path)


@each_suite
def test_moves_and_flags_of_each_position_and_its_children(suite):
    boards = [chess.Board(fen, chess960=True) for fen, _ in entries(suite)]
    boards = [each for board in boards for each in with_children(board)]
    print(f"{suite.name}: {len(boards)} positions")
    check_both_cards(boards)


@on_both_cards
def test_breakdown(card):
    with (DATA / "perft/breakdown.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    small = [row for row in rows if int(row["nodes"]) <= MOST_LEAVES[card]]
    print(f"{card}: {len(small)} of {len(rows)} breakdown rows")
    assert small
    for row in small:
        result = ask("perft", row["depth"], "--breakdown", "--fen", row["fen"], "--card", card)
        found = {"nodes": result["nodes"], **result["breakdown"]}
        published = {name: int(row[name]) for name in found if row[name]}
        assert {name: found[name] for name in published} == published, row["position"]


def test_positions_from_real_games_get_the_emulators_results_on_the_rtl(tmp_path):
    count, nodes = (256, 20_000) if os.environ.get("QUADRILLE_FULL") else (32, 3000)
    fens = []
    with (DATA / "games/kasparov-deep-blue-1997.pgn").open() as games:
        while game := chess.pgn.read_game(games):
            fens += [node.parent.board().fen() for node in game.mainline()]
    path = tmp_path / "positions.fen"
    path.write_text("\n".join(fens[:: len(fens) // count][:count]))
    emulated, simulated = (
        ask("analyse", path, "--nodes", nodes, "--offload", "on", "--card", card)["positions"]
        for card in ("emulator", "rtl")
    )
    assert sum(each["card_nodes"] for each in simulated) > 0.9 * count * nodes
    for one, other in zip(emulated, simulated, strict=True):
        assert {**one, "seconds": 0} == {**other, "seconds": 0}
