"""The board table, and the parameters that follow from an entry."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from toolchain import FlowError

ROOT = Path(__file__).resolve().parents[1]
TABLE = ROOT / "firmware/boards.json"
PLL = ROOT / "firmware/ecp5_pll.v"
USB_DEVICE = ROOT / "firmware/usb_device.py"
USB_DEVICE_TOOLS = ROOT / "firmware/usb_device_requirements.txt"

# The ECP5 PLL's ranges, in kHz.
SLOWEST_PHASE_DETECTOR = 10_000
SLOWEST_VCO, FASTEST_VCO = 400_000, 800_000
# The SDRAM's controller counts its delays and refreshes in clocks of these rates.
SLOWEST_SDRAM, FASTEST_SDRAM = 64_000, 65_000
SDRAM_SLOT_BYTES = 8
# The UART receiver needs this many clocks in a bit to bear a 2% error in the rate.
FEWEST_CLOCKS_A_BIT = 5
# The rates at which an ECP5 can read its flash, in MHz.
BOOT_RATES = (2.4, 4.8, 9.7, 19.4, 38.8, 62.0)
DRIVER_KEYS = ("usb", "loader", "bootloader_end", "last_offset")


def rtl_sources(folder: str = "rtl") -> list[Path]:
    return [ROOT / folder / name for name in (ROOT / folder / "sources.f").read_text().split()]


def board_names() -> list[str]:
    return list(json.loads(TABLE.read_text()))


@dataclass(frozen=True)
class Board:
    name: str
    number: int
    top: str
    device: str
    seed: int
    most_luts: int
    lanes: int
    contexts: int
    search: bool
    bulk_counter: bool
    input_khz: int
    clock_khz: int
    boot_mhz: float = BOOT_RATES[0]
    sdram_mib: int = 0
    fast_baud: int = 0
    slow_baud: int = 0
    ulpi: dict[str, str] | None = None  # the USB device's identity, on a board with no UART

    @staticmethod
    def named(name: str) -> "Board":
        table = json.loads(TABLE.read_text())
        if name not in table:
            raise FlowError(f"unknown board {name!r}: choose from {', '.join(table)}")
        entry = {key: value for key, value in table[name].items() if key not in DRIVER_KEYS}
        return Board(name, **entry)

    @property
    def pin_file(self) -> Path:
        return ROOT / f"constraints/{self.top}.lpf"

    @property
    def sources(self) -> list[Path]:
        link = rtl_sources("rtl/usb") if self.ulpi else [ROOT / "firmware/ecp5_card.sv"]
        return [*rtl_sources(), *link, ROOT / f"firmware/boards/{self.top}.sv"]

    def parameters(self) -> dict[str, int]:
        numbers = {
            "Number": self.number,
            "Lanes": self.lanes,
            "Contexts": self.contexts,
            "ClockKhz": self.clock_khz,
            "SdramSlotBits": max((self.sdram_mib * 2**20 // SDRAM_SLOT_BYTES).bit_length() - 1, 0),
        }
        rates = {} if self.ulpi else {"FastBaud": self.fast_baud, "SlowBaud": self.slow_baud}
        return {**numbers, **rates, "Search": self.search, "BulkCounter": self.bulk_counter}

    def build_id(self) -> int:
        """It is part of the netlist, so the seed is left out, that seeds may be compared."""
        entry = (self.parameters(), self.device, self.input_khz, self.ulpi)
        digest = hashlib.sha256(repr(entry).encode())
        generators = (USB_DEVICE, USB_DEVICE_TOOLS) if self.ulpi else ()
        for path in (*self.sources, *generators, PLL, self.pin_file):
            digest.update(path.read_bytes())
        return int.from_bytes(digest.digest()[:4], "big")

    def pll_dividers(self) -> tuple[int, int, int]:
        """Input, feedback and output: the fastest phase detector, then the most central VCO."""
        middle = (SLOWEST_VCO + FASTEST_VCO) // 2
        outputs = range(-(-SLOWEST_VCO // self.clock_khz), FASTEST_VCO // self.clock_khz + 1)
        for divider in range(1, self.input_khz // SLOWEST_PHASE_DETECTOR + 1):
            for output in sorted(outputs, key=lambda each: abs(each * self.clock_khz - middle)):
                feedback, remainder = divmod(output * self.clock_khz * divider, self.input_khz)
                if remainder == 0:
                    return divider, feedback, output
        raise FlowError(f"the PLL cannot make {self.clock_khz} kHz from {self.input_khz} kHz")

    def packing_options(self) -> list[str]:
        if self.boot_mhz not in BOOT_RATES:
            raise FlowError(f"boot_mhz is {self.boot_mhz!r}, not one of {BOOT_RATES}")
        return ["--compress", "--freq", f"{self.boot_mhz:.1f}"]

    def package(self) -> str:
        if 1000 * self.clock_khz < FEWEST_CLOCKS_A_BIT * self.fast_baud:
            raise FlowError(f"{self.fast_baud} baud is too fast for a {self.clock_khz} kHz clock")
        if self.sdram_mib and not SLOWEST_SDRAM <= self.clock_khz <= FASTEST_SDRAM:
            raise FlowError(
                f"the SDRAM needs a clock of {SLOWEST_SDRAM} to {FASTEST_SDRAM} kHz:"
                f' for {self.clock_khz}, remove the "sdram_mib" of {self.name}'
            )
        lines = [
            f"  localparam {'bit' if isinstance(value, bool) else 'int'} {name} = {value:d};"
            for name, value in self.parameters().items()
        ]
        lines.append(f"  localparam logic [31:0] BuildId = 32'h{self.build_id():08x};")
        return "\n".join(["package qd_board_pkg;", *lines, "endpackage\n"])
