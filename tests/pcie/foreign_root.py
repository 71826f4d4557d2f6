"""cocotbext-pcie's root complex enumerates the Verilated endpoint, and runs jobs through it.

Takes the build folder. cocotb needs a simulator to keep its time, so Icarus runs an empty design.
"""

import atexit
import os
import struct
import subprocess
import sys
from pathlib import Path

import cocotb
from cocotb.triggers import Timer
from cocotbext.pcie.core import Device, Endpoint, RootComplex
from cocotbext.pcie.core.tlp import Tlp, TlpType

sys.path.append(str(Path(__file__).resolve().parents[2] / "driver/protocol"))
from definition import PCIE

AT = {each.name: each.value for each in PCIE.constants}
BAR0_HIT = 4
IDENTIFY, PERFT = 1, 3
# The start position: castling rights and kings, then the ranks.
START = [0xF0408F8F, 0xCABEDBAC, 0x99999999, 0, 0, 0, 0, 0x11111111, 0x42365324]
LEAVES = [1, 20, 400, 8902]


class HardBlock(Endpoint):
    """The configuration space is cocotbext-pcie's. Memory requests go to the card."""

    def __init__(self, long_address):
        super().__init__()
        self.vendor_id = AT["vendor_id"]
        self.device_id = AT["device_id"]
        self.subsystem_id = AT["subsystem_id"]
        self.configure_bar(0, AT["bar_bytes"], ext=long_address, prefetch=long_address)
        self.card = subprocess.Popen(
            [os.environ["TLP_BRIDGE"]], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        atexit.register(self.card.communicate)
        self.waiting = []
        self.kinds = set()
        for kind in ("MEM_READ", "MEM_READ_64", "MEM_WRITE", "MEM_WRITE_64"):
            self.register_rx_tlp_handler(TlpType[kind], self.take)
        cocotb.start_soon(self.run())

    async def take(self, packet):
        packet.release_fc()
        self.kinds.add(packet.fmt_type)
        self.waiting.append([word for (word,) in struct.iter_unpack(">I", packet.pack())])

    async def run(self):
        while True:
            await Timer(100, "ns")
            packet = [BAR0_HIT, *self.waiting.pop(0)] if self.waiting else []
            fields = [int(self.pcie_id), int(self.bus_master_enable), *packet]
            print(*(f"{field:x}" for field in fields), file=self.card.stdin, flush=True)
            while words := [int(word, 16) for word in self.card.stdout.readline().split()]:
                await self.send(Tlp.unpack(bytearray(struct.pack(f">{len(words)}I", *words))))


async def enumerate_card(long_address):
    root = RootComplex()
    block = HardBlock(long_address)
    root.make_port().connect(Device(block))
    await root.enumerate()
    device = root.find_device(block.pcie_id)
    assert (device.vendor_id, device.device_id) == (AT["vendor_id"], AT["device_id"])
    await device.enable_device()
    bar = device.bar_window[0]
    assert await bar.read(AT["magic_register"], 4) == b"QDRL"
    assert (TlpType.MEM_READ_64 in block.kinds) == long_address
    return root, device, bar


async def run_jobs(bar, flags, read_replies):
    await bar.write_dword(AT["control_register"], flags)
    while await bar.read_dword(AT["status_register"]) & flags != flags:
        pass
    depths = [tag % len(LEAVES) for tag in range(40)]
    requests = [len(depths) | IDENTIFY << 12]
    for tag, depth in enumerate(depths):
        requests += [tag | PERFT << 12 | (len(START) + 1) << 16, *START, depth]
    assert await bar.read_dword(AT["credit_register"]) >= len(requests)
    await bar.write_dwords(AT["job_window"], requests)

    words = []
    while len(words) < 9 + 3 * len(depths):
        await Timer(1, "us")
        words += await read_replies(len(words))
        await bar.write_dword(AT["consumed_register"], len(words))
    replies = {}
    while words:
        length = words[0] >> 16
        replies[words[0] & 0x3FF], words = words[1 : 1 + length], words[1 + length :]
    assert replies.pop(len(depths))[0].to_bytes(4, "little") == b"QDRL"
    assert replies == {tag: [LEAVES[depth], 0] for tag, depth in enumerate(depths)}


@cocotb.test(timeout_time=5, timeout_unit="ms")
async def replies_by_mmio_through_a_short_address(_):
    _, _, bar = await enumerate_card(long_address=False)

    async def read_replies(done):
        fresh = await bar.read_dword(AT["replied_register"]) - done
        return await bar.read_dwords(AT["reply_window"] + 4 * done, fresh) if fresh else []

    await run_jobs(bar, AT["run_flag"], read_replies)

    whole = await bar.read(AT["reply_window"], 512)
    for start in range(124, 132):
        for length in (*range(10), 130, 300):
            part = await bar.read(AT["reply_window"] + start, length)
            assert part == whole[start : start + length]
    assert await bar.read(0x3000, 4096) == bytes(4096)


@cocotb.test(timeout_time=5, timeout_unit="ms")
async def replies_by_a_ring_through_a_long_address(_):
    root, device, bar = await enumerate_card(long_address=True)
    bits = AT["least_ring_bits"]
    size = 1 << bits
    memory = root.mem_pool.alloc_region(4096)
    offset = 1024
    await bar.write_qword(AT["ring_low_register"], memory.get_absolute_address(offset))
    await bar.write_dword(AT["ring_bits_register"], bits)
    await device.set_master()

    async def read_replies(done):
        *ring, count = await memory.read_dwords(offset, size + 1)
        return [ring[index % size] for index in range(done, count)]

    await run_jobs(bar, AT["run_flag"] | AT["ring_flag"], read_replies)
    page = await memory.read(0, 4096)
    assert not any(page[:offset] + page[offset + 4 * (size + 1) :])


def main():
    from cocotb.runner import get_results, get_runner

    build = Path(sys.argv[1]).resolve()
    folder = build / "tests/pcie/cocotb"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "empty.v").write_text(
        "`timescale 1ns / 1ps\nmodule empty (input unused);\nendmodule\n"
    )
    runner = get_runner("icarus")
    runner.build(sources=[folder / "empty.v"], hdl_toplevel="empty", build_dir=folder)
    results = runner.test(
        hdl_toplevel="empty",
        test_module=Path(__file__).stem,
        extra_env={
            "TLP_BRIDGE": str(build / "tests/pcie/tlp_bridge"),
            "COCOTB_LOG_LEVEL": "ERROR",
        },
    )
    ran, failed = get_results(results)
    print(f"{ran - failed} of {ran} passed")
    sys.exit(0 if (ran, failed) == (2, 0) else 1)


if __name__ == "__main__":
    main()
