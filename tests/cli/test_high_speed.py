"""The program through real libusb, into the ULPI pins of the high-speed design."""

import json
import re
import shlex

import pytest

from program import ROOT, Uci, ask
from usb_rig import BLANK_ULX3S, ECPIX5, HIGH_SPEED, PATIENT, Rig, finish

UNNAMED = ["--card", "usb"]
# A lost frame is asked for again after a second, and a device may be away for 50.
BRISK = ["--timeout-scale", 50]
MANY_JOBS = ["perft", 3, "--breakdown"]
# What the card sends while the driver connects.
OPENING_BYTES = 800


def start_in_mid_work(rig, *arguments):
    process = rig.start(*arguments, *UNNAMED, "--json")
    rig.wait_for(lambda board: board["bytes_to_host"] > OPENING_BYTES + 2000)
    return process


def assert_counts_rightly(process):
    result = finish(process)
    assert result.returncode == 0, result.stderr
    assert {**json.loads(result.stdout), "seconds": 0} == {**ask(*MANY_JOBS), "seconds": 0}


def test_selftest_finds_the_device_and_passes():
    with Rig(HIGH_SPEED, {**ECPIX5, "design": "none"}) as rig:
        result = rig.ask("selftest", *UNNAMED)
        board = rig.board()
        assert rig.board(1)["requests"] == 0
    assert (result["passed"], result["failed"], result["link_faults"]) == (564, 0, 0)
    assert "baud" not in result
    assert min(board["most_reads_queued"], board["most_writes_queued"]) > 1
    assert board["writes"] < 250, "the 680 jobs were not batched"
    assert not board["claimed"]


def test_contexts_on_the_board_give_the_emulators_search(tmp_path):
    path = tmp_path / "start.fen"
    path.write_text("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1")
    flags = ["analyse", path, "--depth", 4, "--offload", "on"]
    with Rig(HIGH_SPEED) as rig:
        (result,) = rig.ask(*flags, "--card", "usb:Q1")["positions"]
    assert result["card_nodes"] > 0
    assert {**result, "seconds": 0} == {**ask(*flags)["positions"][0], "seconds": 0}


@pytest.mark.parametrize("fault", [{"stall": "reads"}, {"stall": "writes"}, {"reset": True}])
def test_a_stall_or_a_bus_reset_is_made_good(fault):
    with Rig(HIGH_SPEED) as rig:
        process = start_in_mid_work(rig, *MANY_JOBS, *BRISK)
        before = rig.board(**fault)["bytes_to_host"]
        assert_counts_rightly(process)
        assert rig.board()["bytes_to_host"] > before + 2000
        assert not rig.board()["stalled"]


def test_work_goes_on_when_the_cable_is_plugged_in_again():
    with Rig(HIGH_SPEED) as rig:
        process = start_in_mid_work(rig, *MANY_JOBS, *BRISK)
        before = rig.board(unplugged=True)["bytes_to_host"]
        rig.board(unplugged=False, address=9)
        assert_counts_rightly(process)
        assert rig.board()["bytes_to_host"] > before + 2000
        assert rig.ask("devices")["devices"][0]["card"] == "usb:1.9"


def test_a_cable_that_stays_out_fails_a_command():
    with Rig(HIGH_SPEED) as rig:
        process = start_in_mid_work(rig, "perft", 9, "--breakdown", "--timeout-scale", 5)
        rig.board(unplugged=True)
        result = finish(process)
    assert (result.returncode, result.stdout) == (1, "")
    assert "unplugged" in result.stderr


def test_one_program_at_a_time_and_a_killed_one_misleads_no_other():
    with Rig(HIGH_SPEED) as rig:
        killed = start_in_mid_work(rig, "perft", 9, "--breakdown", *PATIENT)
        assert "usb:1.2 is busy" in rig.run("perft", 1, *UNNAMED).stderr
        killed.kill()
        finish(killed)
        rig.board(killed=True)
        with Uci(*UNNAMED, *PATIENT, "--offload", "off", environment=rig.environment) as uci:
            uci.send("go depth 1")
            lines = uci.until("bestmove")
        assert not any(line.startswith("info string") for line in lines)
        assert lines[-1].split()[1] == ask("analyse", "--depth", 1)["bestmove"]


def test_devices_tells_the_kinds_apart_and_a_stranger_with_the_same_ids_is_left_alone():
    with Rig(HIGH_SPEED, BLANK_ULX3S, {"product": "Someone's test"}) as rig:
        devices = rig.ask("devices")["devices"]
        assert [(each["high_speed"], each["recognised"]) for each in devices] == [
            (True, True),
            (False, True),
            (True, False),
        ]
        assert "several boards fit" in rig.run("perft", 1, *UNNAMED).stderr
        assert [rig.board(index)["requests"] for index in range(3)] == [0, 0, 0]
    rules = (ROOT / "driver/udev/70-quadrille.rules").read_text()
    assert devices[0]["product"] in re.findall(r'^ATTR{product}=="(.*?)"', rules, re.MULTILINE)


@pytest.mark.parametrize(
    ("spec", "card", "cause"),
    [({"megabits": 12}, "usb", "not at high speed"), (HIGH_SPEED, "usb:baud=1000000", "no UART")],
)
def test_a_refusal_names_its_cause(spec, card, cause):
    with Rig(spec) as rig:
        result = rig.run("perft", 1, "--card", card)
    assert (result.returncode, cause in result.stderr) == (1, True)


def test_the_image_is_loaded_through_the_ftdi_chip():
    with Rig(HIGH_SPEED, {**ECPIX5, "design": "none"}) as rig:
        flash = ["flash", "ecpix5-85f-hs", "--dry-run", "--card"]
        *words, image = shlex.split(rig.run(*flash, "usb:1.3").stdout)
        assert words == ["openFPGALoader", "-b", "ecpix5", "--busdev-num", "1:3"]
        assert image.endswith("/ecpix5-85f-hs/quadrille.bit")
        assert "programming port" in rig.run(*flash, "usb:Q1").stderr
