"""The port that QUADRILLE_PORT names, under Wine or QEMU, against the native program."""

import gzip
import json
import os
import signal
import subprocess
import time

import chess.engine
import pytest

from program import BUILD, DATA, PROGRAM, THREE_MEN, files_in, needs_data
from test_serial import PATIENT, Terminal

PORT = os.environ["QUADRILLE_PORT"]
FOLDER = BUILD / PORT
PORTED = {
    "windows": ["wine", str(FOLDER / "dist/quadrille.exe")],
    "arm64": ["qemu-aarch64", "-L", str(FOLDER / "sysroot"), str(FOLDER / "quadrille")],
}[PORT]
os.environ |= {"WINEPREFIX": str(FOLDER / "wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
GAME = '[White "Réti"]\r\n[Black "Таль"]\r\n\r\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\r\n'
INPUTS = {
    "Таль.pgn.gz": gzip.compress(GAME.encode("utf-16")),
    "some.epd": f"{KIWIPETE}\n7k/8/5K2/8/8/8/8/6R1 w - - 0 1\n".encode() * 10,
}


def answer(program, arguments, folder):
    result = subprocess.run(
        [*program, *map(str, arguments), "--json"],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=900,
        check=False,
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout, object_hook=lambda fields: fields | {"seconds": None})


@pytest.mark.parametrize(
    "arguments",
    [
        ["bench"],
        ["bench", "--depth", 6, "--offload", "on"],
        ["perft", 4, "--fen", KIWIPETE, "--divide", "--threads", 2],
        ["perft", 5, "--merge", "--checkpoint", "count"],
        ["moves", "--fen", KIWIPETE],
        ["analyse", "--depth", 9, "--multipv", 2, "--card", "timed:host"],
        ["analyse", "some.epd", "--depth", 5, "--offload", "on"],
        ["analyse", "some.epd", "--depth", 5, "--epd", "-o", "out.epd"],
        ["mate", 3, "--fen", "7k/8/5K2/8/8/8/8/6R1 w - - 0 1"],
        ["annotate", "Таль.pgn.gz", "--depth", 5, "-o", "Réti 🏆.pgn", "--html", "report.html"],
        ["endgame", "build", "KRK"],
        ["endgame", "probe", "--endgames", THREE_MEN, "--fen", "8/8/8/4k3/8/8/4P3/4K3 w - - 0 1"],
        ["selftest"],
    ],
    ids=lambda arguments: " ".join(map(str, arguments[:2])),
)
def test_a_command_gives_the_same_answer_and_files(arguments, tmp_path):
    outcomes = []
    for name, program in (("native", [PROGRAM]), ("ported", PORTED)):
        folder = tmp_path / name
        folder.mkdir()
        for file, content in INPUTS.items():
            (folder / file).write_bytes(content)
        outcomes.append((answer(program, arguments, folder), files_in(folder)))
    assert outcomes[0] == outcomes[1]


@pytest.mark.skipif(PORT != "windows", reason="only Windows has these rules for names")
def test_names_ignore_case_and_nul_is_a_device(tmp_path):
    (tmp_path / "in.pgn").write_text("1. e4 *")
    annotate = ["annotate", "in.pgn", "--depth", "1", "-o"]
    twins = [*PORTED, *annotate, "a.pgn", "--html", "A.PGN"]
    assert (
        b"same file" in subprocess.run(twins, cwd=tmp_path, capture_output=True, check=False).stderr
    )
    assert answer(PORTED, [*annotate, "NUL"], tmp_path)["games"] == 1
    assert list(files_in(tmp_path)) == ["in.pgn"]


def test_a_killed_run_keeps_its_output_to_itself_and_carries_on(tmp_path):
    (tmp_path / "in.pgn").write_text("1. e4 e5 2. Nf3 Nc6 *\n\n" * 30)
    annotate = ["annotate", str(tmp_path / "in.pgn"), "-o", "out.pgn", "--movetime", "20"]
    partial = tmp_path / "out.pgn.partial"
    with subprocess.Popen([*PORTED, *annotate], cwd=tmp_path) as first:
        while not partial.exists() or partial.read_text().count("[Event") < 3:
            assert first.poll() is None
            time.sleep(0.01)
        first.send_signal(signal.SIGSTOP)
        second = subprocess.run(
            [*PORTED, *annotate], cwd=tmp_path, capture_output=True, check=False
        )
        first.kill()
    assert b"another run is writing" in second.stderr
    finished = "[Event".join(partial.read_text().split("[Event")[:3])
    assert answer(PORTED, annotate, tmp_path)["games"] == 30
    assert (tmp_path / "out.pgn").read_text().startswith(finished)
    assert sorted(files_in(tmp_path)) == ["in.pgn", "out.pgn"]


def test_a_match_runs_its_engines_and_carries_on(tmp_path):
    # QEMU starts no Arm program by itself.
    engines = ["--first", PROGRAM, "--second", PROGRAM] if PORT == "arm64" else []
    match = ["match", *engines, "--nodes", 500, "--pgn", "two games.pgn"]
    for games in (2, 4):
        answer(PORTED, [*match, "--games", games], tmp_path)
        assert (tmp_path / "two games.pgn").read_text().count("[Result ") == games


@needs_data
def test_it_speaks_uci_with_threads_and_syzygy_tables():
    folders = (";" if PORT == "windows" else ":").join([str(DATA / "syzygy")] * 2)
    with chess.engine.SimpleEngine.popen_uci(PORTED, timeout=60) as engine:
        engine.configure({"Threads": 2, "SyzygyPath": folders})
        board = chess.Board("8/8/8/4k3/8/2n5/1Q6/2R1K3 w - - 0 1")
        info = engine.analyse(board, chess.engine.Limit(depth=6))
    assert info["tbhits"] > 0
    assert info["score"].white() > chess.engine.Cp(10_000)


def test_it_hosts_a_board_on_a_serial_port(tmp_path):
    with Terminal() as terminal:
        card = terminal.card.replace("1000000", "115200")  # QEMU passes on no faster rate
        if PORT == "windows":
            link = FOLDER / "wine/dosdevices/com99"
            link.unlink(missing_ok=True)
            link.symlink_to(terminal.path)
            card = card.replace(terminal.path, "COM99")
        count = answer(PORTED, ["perft", 3, "--card", card, *PATIENT], tmp_path)
        assert terminal.counts()[0] > 0
    assert count["nodes"] == 8902


@pytest.mark.parametrize(
    "card", ["rtl", "usb", "pcie", "timed:ulx3s-85f"][: 4 if PORT == "windows" else 1]
)
def test_a_card_that_the_build_lacks_is_refused(card):
    result = subprocess.run(
        [*PORTED, "perft", "1", "--card", card], capture_output=True, check=False
    )
    assert (result.returncode, result.stdout) == (1, b"")
    assert b"build" in result.stderr or b"needs Linux" in result.stderr
