"""The build lets a folder include only what it may use."""

import json
import shlex
import subprocess
from pathlib import Path

import pytest

from program import BUILD, ROOT

HOST = sorted({path.parent.name for path in ROOT.glob("host/*/*.cpp")})
EMULATOR = ["emulator/emulator_card.hpp", "lane/lane.hpp", "quadrille/emulator.hpp"]
OTHER_MODELS = ["rtl/rtl_card.hpp", "timed/core.hpp"]


def can_include(folder, header):
    """With the flags that the build gives that folder."""
    target = "describe_commands" if folder == "package" else f"quadrille_{folder}"
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    entry = next(entry for entry in commands if f"/{target}.dir/" in entry["command"])
    compiler, *words = shlex.split(entry["command"].split(" -o ")[0])
    result = subprocess.run(
        [compiler, *words, "-x", "c++", "-E", "-"],
        input=f'#if !__has_include("{header}")\n#error not found\n#endif\n',
        cwd=entry["directory"],
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0 or "not found" in result.stderr, result.stderr
    return result.returncode == 0


@pytest.mark.parametrize("folder", HOST)
def test_only_the_openers_of_cards_can_include_the_models(folder):
    allowed = {"cards": EMULATOR + OTHER_MODELS, "emulation": EMULATOR}.get(folder, [])
    assert [each for each in EMULATOR + OTHER_MODELS if can_include(folder, each)] == allowed


@pytest.mark.parametrize(
    ("folder", "header"),
    [
        ("search", "offload/vote.hpp"),
        ("search", "cards/open_card.hpp"),
        ("search", "formats/pgn.hpp"),
        ("emulator", "search/searcher.hpp"),
        ("chess", "emulator/run.hpp"),
        ("chess", "usb/usb.hpp"),
    ],
)
def test_an_include_against_the_direction_fails(folder, header):
    assert can_include(Path(header).parent.name, header)
    assert not can_include(folder, header)


def test_no_include_climbs_out_of_its_folder():
    sources = [path for top in ("driver", "sim", "host") for path in (ROOT / top).rglob("*.?pp")]
    assert [path for path in sources if '#include "..' in path.read_text()] == []
