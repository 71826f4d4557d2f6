"""Jobs and games through real libusb, into the boards' UART pins."""

import json
import signal
import time

import chess
import pytest

from program import Uci, ask
from usb_rig import ECPIX5, ECPIX5_R03, PATIENT, ULX3S, Rig, finish

NAMED = ["--card", "usb:1.2"]
EVERY_NODE = ["--offload", "off"]
LONG_LIST = ["--fen", "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"]
# What the card sends while the driver connects and tries the rate.
OPENING_BYTES = 800


def milliseconds(info):
    return int(info.split(" time ")[1].split()[0])


def test_selftest_from_echo_to_every_job():
    with Rig(ECPIX5) as rig:
        result = rig.ask("selftest", *NAMED)
        board = rig.board()
    assert (result["passed"], result["failed"]) == (564, 0)
    assert (result["baud"], result["link_faults"]) == (12_000_000, 0)
    assert result["round_trip_seconds"] > 0
    assert result["bytes_per_second"] > 0
    assert (board["latency_ms"], board["overruns"]) == (1, 0)
    assert board["most_reads_queued"] > 1
    assert board["writes"] < 250, "the 680 jobs were not batched"
    assert board["kernel_driver"]


def test_a_ulx3s_is_found_unnamed_and_counts():
    with Rig(ULX3S) as rig:
        assert rig.ask("perft", 3, "--card", "usb")["nodes"] == 8902
        assert rig.board()["baud"] == 3_000_000


def test_the_engine_plays_moves():
    board = chess.Board("8/8/4k3/8/8/4K3/4P3/8 w - - 0 1")
    with (
        Rig(ECPIX5_R03) as rig,
        Uci(*NAMED, *PATIENT, *EVERY_NODE, environment=rig.environment) as uci,
    ):
        for _ in range(4):
            before = rig.board()["bytes_to_host"]
            uci.send(f"position fen {board.fen()}", "go depth 1")
            lines = uci.until("bestmove")
            assert not any(line.startswith("info string") for line in lines)
            assert rig.board()["bytes_to_host"] > before
            assert (
                lines[-1].split()[1]
                == ask("analyse", "--depth", 1, "--fen", board.fen())["bestmove"]
            )
            board.push_uci(lines[-1].split()[1])


def test_contexts_on_the_board_give_the_emulators_search(tmp_path):
    path = tmp_path / "start.fen"
    path.write_text("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1")
    flags = ["analyse", path, "--depth", 4, "--offload", "on"]
    with Rig(ECPIX5) as rig:
        (result,) = rig.ask(*flags, *NAMED)["positions"]
    assert result["card_nodes"] > 0
    assert {**result, "seconds": 0} == {**ask(*flags)["positions"][0], "seconds": 0}


def test_a_host_that_races_the_card_still_notices_its_death():
    with Rig(ECPIX5) as rig:
        process = rig.start("analyse", "--depth", 60, *NAMED, *PATIENT, "--json")
        rig.wait_for(lambda board: board["bytes_to_host"] > OPENING_BYTES + 100)
        rig.board(unplugged=True)
        result = finish(process)
        assert (result.returncode, result.stdout) == (1, "")
        assert "unplugged" in result.stderr


def test_a_rate_that_spoils_frames_gives_way_to_the_slow_one():
    with Rig(ECPIX5) as rig:
        rig.board(top_baud=3e6)
        result = rig.run("perft", 1, *NAMED, "--timeout-scale", 300)
        assert result.stdout.startswith("20 leaves")
        assert "at 12000000 baud" in result.stderr
        assert "using 1000000 baud" in result.stderr


def test_replies_around_the_size_of_a_packet():
    # A frame of n moves is 18 + 4n bytes and a packet holds 62, so 11 moves just fill one.
    with Rig(ULX3S) as rig:
        fens = [
            "7k/8/8/8/8/P7/8/K2N3N w - - 0 1",
            "7k/8/8/8/8/P6P/8/K2N3N w - - 0 1",
            "7k/8/8/8/8/P4P1P/8/K2N3N w - - 0 1",
        ]
        assert [chess.Board(fen).legal_moves.count() for fen in fens] == [10, 11, 12]
        with Uci("--card", "usb", *PATIENT, *EVERY_NODE, environment=rig.environment) as uci:
            for fen in fens:
                uci.send(f"position fen {fen}", "go depth 1")
                lines = uci.until("bestmove")
                assert not any(line.startswith("info string") for line in lines)
                assert f" nodes {ask('analyse', '--depth', 1, '--fen', fen)['nodes']} " in lines[-2]


@pytest.mark.parametrize("fault", [{"spoil_after": 100}, {"stall": "reads"}])
def test_a_lost_byte_or_a_stall_is_made_good(fault):
    with Rig(ECPIX5) as rig:
        process = rig.start("moves", *LONG_LIST, *NAMED, *PATIENT, "--json")
        rig.wait_for(lambda board: board["bytes_to_host"] > OPENING_BYTES)
        rig.board(**fault)
        assert json.loads(finish(process).stdout) == ask("moves", *LONG_LIST)
        assert (rig.board()["spoil_after"], rig.board()["stalled"]) == (-1, False)


def test_an_overflow_of_the_chips_buffer_is_made_good():
    arguments = ["perft", 2, "--breakdown"]
    with Rig(ULX3S) as rig:
        process = rig.start(*arguments, "--card", "usb", *PATIENT, "--json")
        rig.wait_for(lambda board: board["bytes_to_host"] > OPENING_BYTES + 200)
        rig.board(starve_bytes=700)
        assert json.loads(finish(process).stdout)["nodes"] == 400
        assert rig.board()["overruns"] > 0


def test_a_killed_program_leaves_nothing_that_misleads_the_next():
    with Rig(ECPIX5) as rig:
        killed = rig.start("perft", 4, *NAMED, *PATIENT)
        rig.wait_for(lambda board: board["bytes_to_host"] > OPENING_BYTES + 500)
        refused = rig.run("perft", 1, *NAMED)
        assert (refused.returncode, "usb:1.2 is busy" in refused.stderr) == (1, True)
        killed.kill()
        finish(killed)
        rig.board(killed=True)
        assert rig.ask("perft", 2, *NAMED)["nodes"] == 400


@pytest.mark.parametrize(("command", "kind"), [(["perft", 9], signal.SIGINT), ([], signal.SIGHUP)])
def test_a_signal_gives_the_device_back_to_the_kernel(command, kind):
    with (
        Rig(ECPIX5) as rig,
        Uci(
            *map(str, command), *NAMED, *PATIENT, environment=rig.environment, ready=not command
        ) as program,
    ):
        rig.wait_for(lambda board: board["bytes_to_host"] > 100)
        program.process.send_signal(kind)
        assert program.process.wait(timeout=60) == -kind
        assert rig.board()["kernel_driver"]


def test_unplugging_fails_a_command():
    with Rig(ECPIX5) as rig:
        process = rig.start("perft", 9, *NAMED, *PATIENT)
        rig.wait_for(lambda board: board["bytes_to_host"] > OPENING_BYTES)
        rig.board(unplugged=True)
        result = finish(process)
        assert (result.returncode, result.stdout) == (1, "")
        assert "unplugged" in result.stderr


def test_a_card_that_dies_in_a_shared_search_is_left_out_and_then_replaced():
    with Rig(ECPIX5) as rig, Uci(*NAMED, *PATIENT, environment=rig.environment) as uci:
        uci.send("go infinite")
        uci.until("info depth 5")
        rig.board(unplugged=True)
        assert "goes on without that card" in uci.until("info string warning", timeout=60)[-1]
        uci.send("stop")
        move = uci.until("bestmove")[-1].split()[1]
        assert chess.Move.from_uci(move) in chess.Board().legal_moves
        uci.send("go wtime 2000 btime 2000 depth 3")
        assert any("the emulator plays the rest" in line for line in uci.until("bestmove"))


@pytest.mark.parametrize("death", ["unplugged", "mute"])
def test_a_card_that_dies_in_a_game_is_replaced_openly_and_tried_again(death):
    # The clocks are stretched as the timeouts are: this stands for two seconds each.
    scale = 250
    clocks = f"wtime {2000 * scale} btime {2000 * scale} depth 3"
    with (
        Rig(ECPIX5) as rig,
        Uci(*NAMED, *EVERY_NODE, "--timeout-scale", str(scale), environment=rig.environment) as uci,
    ):
        started = time.monotonic()
        uci.send(f"go {clocks}")
        before = uci.until("info depth 1")[-1]
        rig.board(**{death: True})
        lines = uci.until("bestmove")
        assert any(line.startswith("info string error: the card") for line in lines)
        assert any("the emulator plays the rest of this game" in line for line in lines)
        assert lines[-2].startswith("info depth 3")
        assert time.monotonic() - started < 2 * scale
        assert milliseconds(lines[-2]) >= milliseconds(before), "the clock started again"

        rig.board(**{death: False})
        uci.send("go depth 1")
        uci.until("bestmove")
        assert not rig.board()["claimed"]
        uci.send("ucinewgame", "isready")
        assert uci.until("readyok") == ["readyok"]
        assert rig.board()["claimed"]
