"""Finding a card on PCIe, in a mock sysfs whose BARs are plain files."""

import fcntl
from pathlib import Path

import pytest

from program import Uci, run
from usb_rig import WITHOUT_ROOTS_RIGHTS, Rig

CARD = {"vendor": "0x10ee", "device": "0x7011", "subsystem_device": "0x5144", "enable": "1"}
OTHER_DESIGN = bytes(range(256)) * 64


def plug(rig, address, bar=OTHER_DESIGN, driver=None, group=None, **attributes):
    folder = Path(rig.folder, "sys/bus/pci/devices", address)
    folder.mkdir(parents=True)
    for name, value in {**CARD, **attributes}.items():
        (folder / name).write_text(f"{value}\n")
    (folder / "resource0").write_bytes(bar)
    for link, target in (("driver", driver), ("iommu_group", group)):
        if target:
            (folder / link).symlink_to(f"../../{target}")
    return folder / "resource0"


def refusal(rig, card="pcie", **options):
    result = rig.run("perft", 1, "--card", card, **options)
    assert (result.returncode, result.stdout) == (1, "")
    return result.stderr


def test_cards_are_listed_and_never_guessed_between():
    with Rig() as rig:
        assert "rescan" in refusal(rig)
        plug(rig, "0000:0a:00.0", driver="vfio-pci", group="14")
        plug(rig, "0000:03:00.0")
        plug(rig, "0000:04:00.0", subsystem_device="0x0007")
        assert rig.ask("devices")["devices"] == [
            {"card": "pcie:0000:03:00.0", "driver": "", "iommu_group": ""},
            {"card": "pcie:0000:0a:00.0", "driver": "vfio-pci", "iommu_group": "14"},
        ]
        assert "pcie:0000:0a:00.0" in refusal(rig)
        assert "no device on PCIe at 0000:04:00.0" in refusal(rig, "pcie:04:00.0")
        assert "no IOMMU guards pcie:0000:0a:00.0" in refusal(rig, "pcie:0A:00.0")


@pytest.mark.parametrize(
    ("bar", "cause"),
    [
        (OTHER_DESIGN, "another design"),
        (b"\xff" * 0x4000, "gone from the bus"),
        (b"QDRL\x63" + OTHER_DESIGN[5:], "protocol version"),
        (bytes(0x1000), "no BAR0 as large"),
    ],
    ids=["other", "gone", "version", "small"],
)
def test_nothing_is_written_to_a_device_that_is_no_card(bar, cause):
    with Rig() as rig:
        resource = plug(rig, "0000:03:00.0", bar)
        assert cause in refusal(rig)
        assert resource.read_bytes() == bar


def test_each_obstacle_is_told_its_cure():
    with Rig() as rig:
        plug(rig, "0000:04:00.0", driver="xdma", group="7")
        assert "xdma: run 'sudo driverctl set-override 0000:04:00.0 vfio-pci'" in refusal(rig)
        resource = plug(rig, "0000:03:00.0")
        with resource.open() as first_user:
            fcntl.flock(first_user, fcntl.LOCK_EX)
            assert "is busy" in refusal(rig, "pcie:03:00.0")
        resource.chmod(0)
        assert "run as root" in refusal(rig, "pcie:03:00.0", prefix=WITHOUT_ROOTS_RIGHTS)


def test_a_game_goes_on_openly_without_its_card():
    with Rig() as rig, Uci("--card", "pcie", environment=rig.environment, ready=False) as uci:
        uci.send("isready")
        error, warning, _ = uci.until("readyok")
    assert "no device on PCIe" in error
    assert "the emulator plays" in warning


@pytest.mark.parametrize("address", ["", "3:0.0", "../../../etc", "0000:03:00.0/x", "0g:00.0"])
def test_a_bad_address_is_bad_input(address):
    result = run("perft", 1, "--card", f"pcie:{address}")
    assert (result.returncode, "not a PCI address" in result.stderr) == (2, True)
