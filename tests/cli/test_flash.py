"""What `flash` checks before it builds or writes. The build and the loader are stand-ins."""

import gzip
import shlex
import subprocess

import pytest

from program import current_image, run
from usb_rig import BLANK_ULX3S, ECPIX5_R03, Rig

BLANK_ECPIX5 = {**ECPIX5_R03, "design": "none"}
# As the sources of openFPGALoader 0.10 and 0.13 word them.
PROTECTED = "Error: block protection is set"
STUCK = "disable protection failed"
MISMATCH = "mismatch between target's idcode and bitstream idcode"


class Bench(Rig):
    """One board. The loader detects `model`, and fails with `complaint`, if they are given."""

    def __init__(self, folder, board, model=None, complaint=None):
        super().__init__(board)
        self.log = folder / "calls"
        self.log.touch()
        detect = f"printf '\\tfamily ECP5\\n\\tmodel  {model}\\n'" if model else "exit 1"
        load = f"echo {shlex.quote(complaint)} >&2; exit 1" if complaint else ":"
        for name, work in {
            "cmake": ":",
            "openFPGALoader": f'case "$*" in *--detect) {detect};; *) {load};; esac',
        }.items():
            (folder / name).write_text(f'#!/bin/sh\necho {name} "$@" >> "{self.log}"\n{work}\n')
            (folder / name).chmod(0o755)
        self.environment["PATH"] = str(folder)

    def flash(self, *arguments):
        return self.run("flash", *arguments, "--card", "usb:1.2")

    def calls(self):
        return self.log.read_text().splitlines()

    def steps(self):
        return [
            "build" if call.startswith("cmake") else "detect" if "--detect" in call else "load"
            for call in self.calls()
        ]


def ulx3s(name):
    return {**BLANK_ULX3S, "product": f"ULX3S FPGA {name}"}


@pytest.mark.parametrize("size", [45, 85])
@pytest.mark.parametrize(
    "more", [[], ["--dry-run"], ["--unprotect"], ["--image", __file__], ["--offset", "0x1f0000"]]
)
def test_a_bootloader_is_never_overwritten_unasked(tmp_path, size, more):
    with Bench(tmp_path, ulx3s(f"{size}K v3.0.8")) as bench:
        result = bench.flash(f"ulx3s-{size}f", "--permanent", *more)
    assert (result.returncode, result.stdout, bench.calls()) == (2, "", [])
    assert "--offset 0x200000" in result.stderr


@pytest.mark.parametrize(
    ("board", "arguments", "expected"),
    [
        (BLANK_ULX3S, "ulx3s-85f --offset 0x200000", "-f --offset 0x200000"),
        (BLANK_ULX3S, "ulx3s-85f --offset 2097152", "-f --offset 0x200000"),
        (BLANK_ULX3S, "ulx3s-85f --offset 0", "-f"),
        (BLANK_ULX3S, "ulx3s-85f --offset 0 --unprotect", "-f --unprotect-flash"),
        (BLANK_ECPIX5, "ecpix5-85f", "-f"),
    ],
)
def test_flash_is_written_where_and_how_it_was_asked(tmp_path, board, arguments, expected):
    with Bench(tmp_path, board) as bench:
        result = bench.flash(*arguments.split(), "--permanent")
    assert result.returncode == 0
    assert f"--busdev-num 1:2 {expected} /" in bench.calls()[-1]
    assert ("only if a bootloader" in result.stderr) == ("--offset" in expected)


@pytest.mark.parametrize(
    "offset", ["0x200001", "200000", "0x1000000", "0x100000000", "-65536", "0x", "2M"]
)
def test_an_offset_that_could_erase_something_else_is_refused(tmp_path, offset):
    with Bench(tmp_path, BLANK_ULX3S) as bench:
        result = bench.flash("ulx3s-85f", "--permanent", f"--offset={offset}")
    assert (result.returncode, bench.calls()) == (2, [])
    assert "not a multiple of 0x10000" in result.stderr


@pytest.mark.parametrize("option", ["--offset=0", "--unprotect"])
def test_options_for_flash_are_not_ignored_in_a_load_to_sram(tmp_path, option):
    with Bench(tmp_path, BLANK_ULX3S) as bench:
        result = bench.flash("ulx3s-85f", option)
    assert (result.returncode, "requires --permanent" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("complaint", "offset", "cause"),
    [
        (PROTECTED, "0", "guard a bootloader: keep it with --offset 0x200000"),
        (PROTECTED, "0x200000", "add --unprotect"),
        (STUCK, "0", "could not lift"),
        (MISMATCH, "0", "for another FPGA"),
    ],
)
def test_a_failed_write_names_its_cause(tmp_path, complaint, offset, cause):
    with Bench(tmp_path, BLANK_ULX3S, complaint=complaint) as bench:
        result = bench.flash("ulx3s-85f", "--permanent", "--offset", offset)
    assert (result.returncode, bench.steps()) == (1, ["build", "load"])
    assert complaint in result.stderr
    assert cause in result.stderr
    assert "udev" not in result.stderr


def test_the_real_loader_takes_these_options():
    with Rig(BLANK_ULX3S) as rig:
        arguments = ["ulx3s-85f", "--permanent", "--offset", "0x200000", "--unprotect"]
        command = rig.ask("flash", *arguments, "--dry-run")["command"]

        def complains(*more):
            """With --help, it only parses its arguments."""
            answer = subprocess.run(
                [*command, *more, "--help"], env=rig.environment, capture_output=True, check=False
            )
            return b"Error parsing" in answer.stdout + answer.stderr

        assert not complains("--detect")
        assert complains("--no-such-option")


@pytest.mark.parametrize(
    ("board", "model", "image", "cure"),
    [
        (ulx3s("45K v3.0.3"), None, "ulx3s-85f", "flash ulx3s-45f"),
        (ulx3s("85K v3.0.8"), "LFE5U-85", "ulx3s-45f", "flash ulx3s-85f"),
        (ulx3s("25K v3.0.8"), "LFE5U-25", "ulx3s-85f", "flash ulx3s-25f"),
        (ulx3s("12K v3.0.3"), "LFE5U-12", "ulx3s-45f", "no image fits"),
        (ulx3s("board"), "LFE5U-45", "ulx3s-85f", "flash ulx3s-45f"),
        (BLANK_ECPIX5, "LFE5UM5G-45", "ecpix5-85f-hs", "no image fits"),
    ],
)
def test_the_wrong_size_of_fpga_is_refused_before_the_build(tmp_path, board, model, image, cure):
    with Bench(tmp_path, board, model) as bench:
        result = bench.flash(image)
    assert (result.returncode, bench.steps()) == (2, ["detect"])
    assert cure in result.stderr


def test_a_dry_run_checks_the_size_by_name_alone(tmp_path):
    with Bench(tmp_path, ulx3s("45K v3.0.3"), "LFE5U-45") as bench:
        result = bench.flash("ulx3s-85f", "--dry-run")
    assert (result.returncode, bench.steps()) == (2, [])


@pytest.mark.parametrize(("name", "model"), [("12K v3.0.3", "LFE5U-85"), ("v1.7", None)])
def test_a_board_with_a_wrong_name_or_no_known_size_is_still_loaded(tmp_path, name, model):
    with Bench(tmp_path, ulx3s(name), model) as bench:
        result = bench.flash("ulx3s-85f")
    assert (result.returncode, bench.steps()) == (0, ["detect", "build", "load"])
    assert ("could not be read" in result.stderr) == (model is None)


LABELLED = current_image()


def flash_image(folder, content, board="colorlight-i5", name="image.bit"):
    (folder / name).write_bytes(content)
    return run("flash", board, "--dry-run", "--image", folder / name)


def test_a_labelled_image_loads_without_a_word_and_another_with_a_warning(tmp_path):
    for content, name in ((LABELLED, "image.bit"), (gzip.compress(LABELLED), "image.bit.gz")):
        result = flash_image(tmp_path, content, name=name)
        assert (result.returncode, result.stderr) == (0, "")
    result = flash_image(tmp_path, b"\xff\x00Part: LFE5U-25F-6CABGA381\x00\xff" + bytes(5 << 20))
    assert (result.returncode, "does not say which board" in result.stderr) == (0, True)


@pytest.mark.parametrize(
    ("content", "board", "cause"),
    [
        (LABELLED, "ulx3s-25f", "is for 'colorlight-i5', not for ulx3s-25f"),
        (LABELLED[:-1], "colorlight-i5", "damaged or cut short"),
        (LABELLED[:30], "colorlight-i5", "damaged or cut short"),
        (LABELLED.replace(b"image: 1", b"image: 2"), "colorlight-i5", "a later release"),
        (LABELLED.replace(b"Protocol: 2", b"Protocol: 9"), "colorlight-i5", "protocol version '9'"),
        (gzip.compress(LABELLED), "colorlight-i5", "unpack it"),
        (LABELLED[:12], "colorlight-i5", "damaged or cut short"),
        (b"", "colorlight-i5", "damaged or cut short"),
        (LABELLED + bytes(5 << 20), "colorlight-i5", "larger than"),
    ],
    ids=["board", "payload", "label", "version", "protocol", "packed", "start", "empty", "huge"],
)
def test_a_wrong_image_is_refused_with_its_cause(tmp_path, content, board, cause):
    result = flash_image(tmp_path, content, board)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_the_colorlight_is_loaded_through_its_own_programmer():
    with Rig(BLANK_ULX3S) as rig:
        command = rig.ask("flash", "colorlight-i5", "--permanent", "--dry-run")["command"]
        assert command[:-1] == ["openFPGALoader", "-b", "colorlight-i5", "-f"]
        assert "leave out --card" in rig.run("flash", "colorlight-i5", "--card", "usb").stderr
        past_its_flash = rig.run("flash", "colorlight-i5", "--permanent", "--offset", "0x200000")
        assert "from 0 to 0x100000" in past_its_flash.stderr
