"""`learn games` and `learn network`, in tiny runs."""

import gzip
import json
import os
import pty
import shutil
import struct
import subprocess
import time
import zlib
from pathlib import Path

import chess
import pytest

from program import PROGRAM, STORED, Uci, ask, files_in, run, shell
from test_learn import labels_in

GAMES = ["learn", "games", "--nodes", 100, "--games"]
NETWORK = ["learn", "network", "--epochs", 60]
COUNT = 300


def records_in(path):
    """By the manual's layout: each game's number, and its bytes."""
    version, _, data = path.read_bytes().split(b"\n", 2)
    assert version == b"quadrille-games 1"
    records = {}
    while data:
        number, turns = struct.unpack_from("<IH", data)
        size = 15 + 4 * turns
        assert number not in records
        assert struct.unpack_from("<I", data, size) == (zlib.crc32(data[:size]),)
        records[number], data = data[:size], data[size + 4 :]
    return records


def kill_once(condition, *arguments):
    with subprocess.Popen([PROGRAM, *map(str, arguments)]) as process:
        while not condition():
            assert process.poll() is None
            time.sleep(0.001)
        process.kill()


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    return folder, ask(*GAMES, COUNT, "-o", folder)


@pytest.fixture(scope="module")
def trained(tmp_path_factory, games):
    folder = tmp_path_factory.mktemp("trained")
    return folder, ask(*NETWORK, games[0], "-o", folder)


def test_the_games_are_legal_varied_and_counted(games):
    folder, answer = games
    records = records_in(folder / "games.bin")
    assert sorted(records) == list(range(COUNT))
    scored, ranks, openings, mates = 0, set(), set(), 0
    for record in records.values():
        rank = "".join(map(chess.piece_symbol, record[7:15]))
        board = chess.Board(
            f"{rank}/pppppppp/8/8/8/8/PPPPPPPP/{rank.upper()} w KQkq -", chess960=True
        )
        assert board.chess960_pos() is not None
        for move, score in struct.iter_unpack("<Hh", record[15:]):
            board.push_uci(chess.Move(move & 63, move >> 6 & 63, move >> 12 or None).uci())
            scored += score != -32768
        if outcome := board.outcome():
            assert record[6] == {True: 2, None: 1, False: 0}[outcome.winner]
        mates += board.is_checkmate()
        ranks.add(rank)
        openings.add(tuple(board.move_stack[:6]))
    assert (answer["games"], answer["positions"]) == (COUNT, scored)
    assert (len(openings), 5 < len(ranks) < 40, mates > 10) == (COUNT, True, True)


def test_a_game_depends_on_its_seed_and_not_on_threads_or_cards(tmp_path, games):
    whole = records_in(games[0] / "games.bin")
    for name, flags in {"one": ["--threads", 1], "timed": ["--card", "timed:host"]}.items():
        ask(*GAMES, 5, "-o", tmp_path / name, *flags)
        assert records_in(tmp_path / name / "games.bin") == {n: whole[n] for n in range(5)}
    ask(*GAMES, 1, "-o", tmp_path / "other", "--seed", 2)
    assert records_in(tmp_path / "other/games.bin")[0] != whole[0]


@pytest.mark.parametrize("mishap", ["kill", "full disk", "damage"])
def test_self_play_carries_on_and_keeps_what_was_finished(tmp_path, games, mishap):
    path, command = tmp_path / "games.bin", [*GAMES, 60, "-o", tmp_path]
    if mishap == "kill":
        kill_once(lambda: path.exists() and path.stat().st_size > 4000, *command)
        kept = path.read_bytes()
        # As if the kill had come in the middle of a game.
        path.write_bytes(kept + kept[-40:-10])
    else:
        full = shell(f"ulimit -f 8; q {' '.join(map(str, command))}", tmp_path)
        assert (full.returncode, b"cannot write" in full.stderr) == (1, True)
        kept = path.read_bytes()
    if mishap == "damage":
        kept = kept[:1000] + b"damage" + kept[1006:]
        path.write_bytes(kept)
    result = run(*command, "--json")
    assert (json.loads(result.stdout)["games"], "damaged" in result.stderr) == (
        60,
        mishap == "damage",
    )
    assert (len(kept) > 4000, path.read_bytes().startswith(kept)) == (True, True)
    whole = records_in(games[0] / "games.bin")
    assert all(whole[number] in path.read_bytes() for number in range(60))
    if mishap != "damage":
        assert len(records_in(path)) == 60


def test_a_terminal_shows_a_progress_bar(tmp_path):
    ours, theirs = pty.openpty()
    command = [PROGRAM, *map(str, GAMES), "100000", "-o", tmp_path]
    with subprocess.Popen(command, stderr=theirs) as process:
        shown = os.read(ours, 200)
        process.kill()
    assert (b"playing 0% [" in shown, b"positions" in shown) == (True, True)


def test_a_network_is_trained_plotted_and_played_with(trained, games):
    folder, answer = trained
    assert answer["weights"] == str(folder / "weights.txt")
    assert 0 < answer["loss"] < 0.25
    assert 0 < answer["held_out"] < answer["positions"] < games[1]["positions"]
    assert {"held out", "training", "held out, tables alone"} < set(labels_in(folder / "loss.svg"))
    text = (folder / "weights.txt").read_text()
    tables = text[: text.index("network")].replace("weights 2", "weights 1") + "end"
    (folder / "tables.txt").write_text(tables)
    nodes = [
        ask("bench", "--depth", 5, "--weights", folder / name)["nodes"]
        for name in ("weights.txt", "tables.txt")
    ]
    (folder / "tables.txt").unlink()
    assert nodes[0] != nodes[1]


def test_a_folder_can_hold_a_generation_of_games_and_its_network(tmp_path, trained):
    weights = ["--weights", trained[1]["weights"]]
    ask(*GAMES, 120, "-o", tmp_path, *weights)
    answer = ask("learn", "network", "--epochs", 2, "-o", tmp_path, *weights, "--threads", 2)
    with Uci("--weights", answer["weights"]) as engine:
        engine.send("go depth 3")
        assert chess.Board().parse_uci(engine.until("bestmove")[-1].split()[1])


def test_a_network_learns_what_poor_tables_miss(tmp_path, games):
    flags = ["--epochs", 120, "--weights", "plain", "--lambda", 0]
    answer = ask("learn", "network", games[0], "-o", tmp_path, *flags)
    assert answer["loss"] < 0.9 * answer["tables_loss"]


def test_training_starts_from_the_network_of_its_weights(tmp_path, games):
    command = ["learn", "network", games[0], "--epochs", 1, "-o"]
    shipped = ask(*command, tmp_path / "shipped", "--weights", "shipped")
    assert shipped["loss"] < 0.9 * ask(*command, tmp_path / "random")["loss"]


def test_a_heading_that_was_cut_short_is_written_again(tmp_path):
    (tmp_path / "games.bin").write_text("quadrille-g")
    assert ask(*GAMES, 1, "-o", tmp_path)["games"] == 1


@pytest.mark.parametrize("mishap", ["kill", "full disk"])
def test_training_carries_on_to_the_same_network(tmp_path, games, trained, mishap):
    source = shutil.copytree(games[0], tmp_path / "games")
    out = tmp_path / "out"
    command = [*NETWORK, source, "-o", out]
    kill_once((out / "checkpoint.bin").exists, *command)
    assert not (out / "weights.txt").exists()
    if mishap == "full disk":
        saved = (out / "checkpoint.bin").read_bytes()
        full = shell(f"ulimit -f 8; q {' '.join(map(str, command))}", tmp_path)
        assert (full.returncode, b"cannot write" in full.stderr) == (1, True)
        assert (out / "checkpoint.bin").read_bytes() == saved
    ask(*GAMES, COUNT + 1, "-o", source)
    result = run(*command)
    assert (result.returncode, "leaves out the later ones" in result.stderr) == (0, True)
    assert files_in(out) == files_in(trained[0])


def test_packed_games_train_alike(tmp_path, games, trained):
    packed = tmp_path / "games.bin.gz"
    packed.write_bytes(gzip.compress((games[0] / "games.bin").read_bytes()))
    ask(*NETWORK, packed, "-o", tmp_path / "out")
    assert files_in(tmp_path / "out") == files_in(trained[0])


def test_memory_does_not_grow_with_the_games(tmp_path, games):
    def train(copies, megabytes):
        out = tmp_path / f"{copies}-{megabytes}"
        command = ["learn", "network", "--epochs", 1, "--memory", megabytes, "-o", out, "--json"]
        with subprocess.Popen(
            [PROGRAM, *map(str, command), *[games[0]] * copies], stdout=subprocess.PIPE
        ) as process:
            peak = 0
            # The peak that wait4 gives would be this Python's, from before the exec.
            while process.poll() is None:
                status = Path(f"/proc/{process.pid}/status").read_text().splitlines()
                peak = max([peak] + [int(line.split()[1]) for line in status if "VmHWM" in line])
                time.sleep(0.002)
            return json.load(process.stdout)["positions"], peak

    (few, least), (many, bounded), (all_at_once, most) = train(4, 4), train(24, 4), train(24, 100)
    assert many == all_at_once == 6 * few
    assert bounded < least + 4096 < most


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (["--epochs", 61], "repeat its settings"),
        (["--epochs", 60, "--lambda", 0.5], "repeat its settings"),
        (["--lambda", "nan"], "--lambda"),
        (["--lambda", ""], "--lambda"),
    ],
)
def test_other_settings_are_refused(trained, games, change, cause):
    before = files_in(trained[0])
    result = run("learn", "network", games[0], "-o", trained[0], *change)
    assert (result.returncode, cause in result.stderr) == (2, True)
    assert files_in(trained[0]) == before


def test_other_work_is_left_alone(tmp_path, games, trained):
    def refusal(*command, folder):
        before = files_in(folder)
        result = run(*command, "-o", folder)
        assert (result.returncode, files_in(folder)) == (2, before)
        return result.stderr

    assert "repeat its settings" in refusal(*GAMES, 5, "--seed", 9, folder=games[0])
    assert "other games" in refusal(*NETWORK, STORED / "games-1", folder=trained[0])
    assert "no games in" in refusal(*NETWORK, folder=tmp_path)
    assert "must be a file" in refusal(*NETWORK, "-", folder=tmp_path)
    assert "not a file of games" in refusal(*NETWORK, trained[1]["weights"], folder=tmp_path)
    ask(*GAMES, 1, "-o", tmp_path)
    assert "too few games" in refusal(*NETWORK, folder=tmp_path)
    (tmp_path / "games.bin").write_text("mine")
    assert "not a file of games" in refusal(*GAMES, 5, folder=tmp_path)
    (tmp_path / "weights.txt").write_text("mine")
    assert "from no run's checkpoint" in refusal(*NETWORK, games[0], folder=tmp_path)

    copy = shutil.copytree(trained[0], tmp_path / "copy")
    with (copy / "weights.txt").open("a") as weights:
        weights.write("# my notes\n")
    assert "has been edited" in refusal(*NETWORK, games[0], folder=copy)
    (copy / "checkpoint.bin").write_bytes((copy / "checkpoint.bin").read_bytes()[:-1])
    assert "is damaged" in refusal(*NETWORK, games[0], folder=copy)
