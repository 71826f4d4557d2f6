"""What `cmake --install` and the Debian package give a user, tried outside the checkout."""

import json
import os
import platform
import re
import shutil
import subprocess
import sys

import chess
import chess.engine
import pytest

from program import BUILD, ROOT, ask, current_image, on_both_cards, run
from usb_rig import BLANK_ULX3S, Rig

DISCOVERIES = "4k3/8/8/8/4N3/8/8/K3R2R w - -"


def output_of(*command, **options):
    result = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=False, **options
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module", autouse=True)
def _keep_the_list_of_a_real_installation():
    manifest = BUILD / "install_manifest.txt"
    kept = manifest.rename(manifest.with_suffix(".kept")) if manifest.exists() else None
    yield
    manifest.unlink(missing_ok=True)
    if kept:
        kept.rename(manifest)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after it is installed, so that no file can depend on where it was put."""
    folder = tmp_path_factory.mktemp("install")
    output_of("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    [deb] = folder.glob("quadrille_*.deb")
    output_of("dpkg-deb", "--extract", deb, folder / "root")
    return deb, folder / "root/usr"


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir()}


@pytest.mark.parametrize("source", ["installed", "packaged"])
def test_it_explains_with_its_own_module(prefix, package, source):
    program = (prefix if source == "installed" else package[1]) / "bin/quadrille"
    assert output_of(program, "explain") == run("explain").stdout


def test_a_program_without_its_module_says_so(prefix, tmp_path):
    alone = shutil.copy(prefix / "bin/quadrille", tmp_path)
    result = subprocess.run([alone, "explain"], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert "watched.so" in result.stderr


@on_both_cards
@pytest.mark.parametrize("source", ["installed", "packaged"])
def test_it_mates_over_uci(prefix, package, card, source, tmp_path):
    program = (prefix if source == "installed" else package[1]) / "bin/quadrille"
    board = chess.Board("r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 1")
    with chess.engine.SimpleEngine.popen_uci([program, "--card", card], cwd=tmp_path) as engine:
        for _ in range(3):
            board.push(engine.play(board, chess.engine.Limit(depth=4)).move)
    assert board.is_checkmate()


def test_the_package_holds_what_is_installed_and_names_its_libraries(prefix, package):
    deb, root = package
    assert files_in(root) == files_in(prefix)
    assert (root / "lib/udev/rules.d/70-quadrille.rules").is_file()
    depends = output_of("dpkg-deb", "--field", deb, "Depends")
    assert all(name in depends for name in ("libusb-1.0", "libftdi1", "libboost-context"))


def test_the_public_headers_are_these_and_each_stands_alone(prefix):
    names = sorted(path.stem for path in (prefix / "include/quadrille").iterdir())
    assert " ".join(names) == (
        "attacks board card deepen draws emulator error fen hardware job move position score "
        "timing weights wire_format"
    )
    output_of(
        "c++",
        "-std=c++20",
        "-fsyntax-only",
        f"-I{prefix}/include",
        "-xc++-header",
        *(prefix / "include/quadrille").iterdir(),
    )


def check_example(program, **options):
    *checks, leaves = output_of(program, DISCOVERIES, **options).splitlines()
    moves = ask("moves", "--only", "checks", "--fen", DISCOVERIES)["moves"]
    assert len(checks) == 9
    assert checks == [move["uci"] + " discovered" * move["discovered_check"] for move in moves]
    assert leaves == f"{ask('perft', 3, '--fen', DISCOVERIES)['nodes']} leaves at depth 3"


def test_the_example_builds_with_cmake(prefix, tmp_path):
    example = prefix / "share/doc/quadrille/docs/example"
    output_of("cmake", "-S", example, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", tmp_path)
    check_example(tmp_path / "checks")
    with Rig() as rig:
        for bus, complaint in (("usb", "no board was found"), ("pcie", "no device on PCIe")):
            result = subprocess.run(
                [tmp_path / "checks", DISCOVERIES, bus],
                env=rig.environment,
                capture_output=True,
                text=True,
                check=False,
            )
            assert result.returncode == 1
            assert complaint in result.stderr


def test_the_example_builds_with_pkg_config(package, tmp_path):
    [library] = package[1].rglob("libquadrille.so")
    environment = {
        **os.environ,
        "PKG_CONFIG_PATH": str(library.parent / "pkgconfig"),
        "LD_LIBRARY_PATH": str(library.parent),
    }
    flags = output_of("pkg-config", "--cflags", "--libs", "quadrille", env=environment).split()
    source = ROOT / "docs/example/checks.cpp"
    output_of("c++", "-std=c++20", source, *flags, "-o", tmp_path / "checks")
    check_example(tmp_path / "checks", env=environment)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the program is not for x86-64")
def test_the_first_x86_64_processor_gives_the_same_answers(package):
    oldest = ["qemu-x86_64", "-cpu", "Opteron_G1", package[1] / "bin/quadrille", "--json"]
    for arguments in (
        ["perft", 4, "--fen", "r3k2r/1P6/8/3pP3/8/8/6p1/R3K2R w KQkq d6"],
        ["perft", 2, "--card", "rtl"],
        ["bench", "--depth", 5],
        ["bench", "--depth", 5, "--offload", "on"],
    ):
        assert json.loads(output_of(*oldest, *arguments))["nodes"] == ask(*arguments)["nodes"]


def test_the_manual_page_has_every_command_and_option(prefix):
    result = subprocess.run(
        ["groff", "-man", "-Tascii", "-ww", "-P-cbou", prefix / "share/man/man1/quadrille.1"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert result.stderr == ""
    assert "quadrille solve [options] file" in result.stdout
    assert "quadrille learn pieces [options] --output" in result.stdout
    words = set(re.findall(r"[-\w]+", result.stdout))
    commands = re.findall(r"^  ([a-z]+) ", run("--help").stdout, re.MULTILINE)
    assert {"perft", "flash"} <= set(commands) <= words
    for command in ([], *([each] for each in commands), ["endgame", "build"]):
        assert set(re.findall(r"--[-\w]+", run(*command, "--help").stdout)) <= words


@pytest.mark.parametrize(
    ("line", "completions"),
    [
        ("p", "perft play"),
        ("--json --card rtl an", "analyse annotate"),
        ("--weights perft s", "selftest solve"),
        ("perft 5 --d", "--divide"),
        ("perft --ca", "--card"),
        ("perft --suite ", ""),
        ("moves --only c", "captures checks"),
        ("analyse --offload=o", "off on"),
        ("bench --card timed:u", "ulx3s-25f ulx3s-45f ulx3s-85f"),
        ("--link ua", "uart-12m uart-1m uart-3m"),
        ("flash --dry-run u", "ulx3s-25f ulx3s-45f ulx3s-85f"),
        ("endgame ", "build export probe"),
        ("endgame build KRK --ou", "--output"),
        ("$(touch${IFS}ran) ] * @ --fen $(touch${IFS}ran) fl", "flash"),
    ],
)
def test_bash_completes(prefix, line, completions, tmp_path):
    script = 'source "$0"; COMP_LINE=$1 COMP_POINT=${#1}; _quadrille; echo "${COMPREPLY[*]}"'
    completion = prefix / "share/bash-completion/completions/quadrille"
    found = output_of("bash", "-c", script, completion, f"quadrille {line}", cwd=tmp_path)
    assert found.strip() == completions
    assert not list(tmp_path.iterdir())


def test_a_program_copied_alone_says_why_it_cannot_build_an_image(prefix, tmp_path):
    program = shutil.copy(prefix / "bin/quadrille", tmp_path)
    with Rig(BLANK_ULX3S) as rig:
        result = subprocess.run(
            [program, "flash", "ulx3s-85f"],
            env=rig.environment,
            capture_output=True,
            text=True,
            check=False,
        )
    assert result.returncode == 2
    assert "flow.py is missing" in result.stderr


def test_a_ready_image_needs_no_fpga_tools(package, tmp_path):
    image = tmp_path / "quadrille-colorlight-i5.bit"
    image.write_bytes(current_image())
    command = [package[1] / "bin/quadrille", "flash", "colorlight-i5", "--image", image]
    printed = output_of(*command, "--dry-run", env={"PATH": str(tmp_path)})
    assert printed == f"openFPGALoader -b colorlight-i5 {image}\n"


def test_flash_builds_in_the_cache_once_for_each_recipe(prefix, tmp_path):
    """The tools are mocks, so this follows the flow and its inputs, not the design."""
    report = {
        "utilization": {
            cell: {"used": 1} for cell in ("TRELLIS_COMB", "TRELLIS_RAMW", "TRELLIS_FF", "DP16KD")
        },
        "fmax": {"clk": {"achieved": 70, "constraint": 65}},
        "critical_paths": [
            {"from": start, "to": end, "path": [{"delay": 1}]}
            for start, end in (("<async>", "negedge clk"), ("posedge clk", "<async>"))
        ],
    }
    tools = tmp_path / "tools"
    tools.mkdir()
    (tools / "python3").symlink_to(sys.executable)
    for name, work in {
        "yosys": ":",
        "nextpnr-ecp5": f"echo '{json.dumps(report)}' > report.json",
        "ecppack": r"printf '\377\000' > packing.bit",
        "openFPGALoader": ":",
        "c++": ":",
    }.items():
        (tools / name).write_text(
            f'#!/bin/sh\n[ "$1" = --version ] && echo 9.9 && exit\n'
            f'echo {name} >> "{tmp_path}/calls"\n{work}\n'
        )
        (tools / name).chmod(0o755)

    # The project's own placer and router run in the pinned tools' environment.
    pinned = tmp_path / "a home/.cache/quadrille/tools"
    (pinned / "bin").mkdir(parents=True)
    (pinned / "bin/python").write_text(
        f'#!/bin/sh\n[ -f "$2" ] && echo pnr >> "{tmp_path}/calls"\n'
    )
    (pinned / "bin/python").chmod(0o755)
    wanted = (prefix / "share/quadrille/firmware/requirements.txt").read_text()
    (pinned / "requirements.txt").write_text("# Python {}.{}\n".format(*sys.version_info) + wanted)

    def flash():
        program = prefix / "bin/quadrille"
        answer = output_of(program, "flash", "ulx3s-85f", "--json", env=environment)
        calls = (tmp_path / "calls").read_text().split()
        (tmp_path / "calls").unlink()
        return json.loads(answer)["command"][-1], calls

    image = str(tmp_path / "a home/.cache/quadrille/ulx3s-85f/quadrille.bit")
    every_step = ["yosys", "nextpnr-ecp5", "pnr", "nextpnr-ecp5", "ecppack", "openFPGALoader"]
    with Rig(BLANK_ULX3S) as rig:
        environment = {
            **rig.environment,
            "PATH": str(tools),
            "HOME": str(tmp_path / "a home"),
            "XDG_CACHE_HOME": "",
            "QUADRILLE_TOOLS_FROM_PATH": "1",
        }
        assert flash() == (image, every_step)
        assert flash() == (image, ["openFPGALoader"])
        with (prefix / "share/quadrille/rtl/core/qd_core.sv").open("a") as source:
            source.write("\n")
        assert flash() == (image, every_step)


def test_tools_install_while_a_caller_holds_stderr_and_leave_stdout_alone(prefix, tmp_path):
    wanted = tmp_path / "requirements.txt"
    wanted.write_text("pip\n")
    script = (
        "import io, pathlib, sys, toolchain; sys.stderr = io.StringIO(); "
        "toolchain.install(*map(pathlib.Path, sys.argv[1:]), 'pip')"
    )
    flow = prefix / "share/quadrille/firmware"
    assert output_of(sys.executable, "-B", "-c", script, tmp_path / "tools", wanted, cwd=flow) == ""
    assert (tmp_path / "tools/requirements.txt").exists()
