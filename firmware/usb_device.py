"""Prints qd_usb_device in Verilog: LUNA's USB device, with one bulk endpoint each way.

flow.py runs this where the packages in usb_device_requirements.txt are installed."""

import argparse
import copy
import sys
from pathlib import Path
from types import SimpleNamespace

from amaranth import ClockDomain, Elaboratable, Module, ResetInserter, Signal
from amaranth.back import verilog
from luna.gateware.usb.usb2.device import USBDevice
from luna.gateware.usb.usb2.endpoints.stream import USBStreamInEndpoint, USBStreamOutEndpoint
from usb_protocol.emitters import DeviceDescriptorCollection

sys.path.append(str(Path(__file__).resolve().parents[1] / "driver/protocol"))
from definition import USB

CONSTANT = {each.name: each.value for each in USB.constants}
VENDOR_CLASS = 0xFF
TO_HOST = 0x80
SELF_POWERED = 0xC0
BYTES = ("ulpi_data_i", "ulpi_data_o", "out_byte_o", "in_byte_i")
BITS = (
    *("clk_i", "rst_ni", "ulpi_dir_i", "ulpi_nxt_i", "ulpi_drive_o", "ulpi_stp_o"),
    *("out_valid_o", "out_ready_i", "in_valid_i", "in_ready_o", "in_last_i"),
)


def describe(identity: argparse.Namespace) -> DeviceDescriptorCollection:
    descriptors = DeviceDescriptorCollection()
    with descriptors.DeviceDescriptor() as device:
        device.idVendor = int(identity.vendor_id, 0)
        device.idProduct = int(identity.product_id, 0)
        device.iProduct = identity.product
        device.iSerialNumber = identity.serial
        device.bNumConfigurations = 1
    with descriptors.ConfigurationDescriptor() as configuration:
        configuration.bmAttributes = SELF_POWERED
        configuration.bMaxPower = 1
        with configuration.InterfaceDescriptor() as interface:
            interface.bInterfaceNumber = 0
            interface.bInterfaceClass = VENDOR_CLASS
            for direction in (0, TO_HOST):
                with interface.EndpointDescriptor() as endpoint:
                    endpoint.bEndpointAddress = direction | CONSTANT["endpoint"]
                    endpoint.wMaxPacketSize = CONSTANT["packet_bytes"]
                    endpoint.bInterval = 0
    return descriptors


def ulpi_bus(port: dict[str, Signal]) -> SimpleNamespace:
    return SimpleNamespace(
        data=SimpleNamespace(i=port["ulpi_data_i"], o=port["ulpi_data_o"], oe=port["ulpi_drive_o"]),
        dir=SimpleNamespace(i=port["ulpi_dir_i"]),
        nxt=SimpleNamespace(i=port["ulpi_nxt_i"]),
        stp=SimpleNamespace(o=port["ulpi_stp_o"]),
        # Unconnected. Given a reset pin, LUNA leaves the PHY a millisecond to start.
        rst=SimpleNamespace(o=Signal()),
    )


def with_reset(part: Elaboratable, reset: Signal) -> Elaboratable:
    """Keeps the part's class, or LUNA would name it by an address that differs in every run."""
    elaborate = part.elaborate
    part.elaborate = lambda platform: ResetInserter({"usb": reset})(elaborate(platform))
    return part


def register_transmission(module: Module, device: USBDevice) -> None:
    """Puts a flip-flop before LUNA's ULPI translator, which would else pass a byte from block RAM
    to the pins in one clock."""
    pins = device.translator
    device.utmi = inner = copy.copy(pins)
    inner.tx_data, inner.tx_valid, inner.tx_ready = Signal(8), Signal(), Signal()
    module.d.comb += inner.tx_ready.eq(~pins.tx_valid | pins.tx_ready)
    with module.If(inner.tx_ready):
        module.d.usb += [pins.tx_data.eq(inner.tx_data), pins.tx_valid.eq(inner.tx_valid)]


def assemble(port: dict[str, Signal], descriptors: DeviceDescriptorCollection) -> Module:
    module = Module()
    module.domains.usb = domain = ClockDomain("usb")
    module.submodules.device = device = USBDevice(bus=ulpi_bus(port), handle_clocking=False)
    register_transmission(module, device)
    control = device.add_standard_control_endpoint(descriptors)

    # USB restarts the data toggles at a bus reset and a new configuration, and LUNA does not.
    restart = Signal()
    module.d.usb += restart.eq(device.reset_detected | control.interface.config_changed)
    shape = {"endpoint_number": CONSTANT["endpoint"], "max_packet_size": CONSTANT["packet_bytes"]}
    from_host, to_host = USBStreamOutEndpoint(**shape), USBStreamInEndpoint(**shape)
    for endpoint in (from_host, to_host):
        device.add_endpoint(with_reset(endpoint, restart))

    module.d.comb += [
        domain.clk.eq(port["clk_i"]),
        domain.rst.eq(~port["rst_ni"]),
        device.connect.eq(1),
        port["out_valid_o"].eq(from_host.stream.valid),
        port["out_byte_o"].eq(from_host.stream.payload),
        from_host.stream.ready.eq(port["out_ready_i"]),
        to_host.stream.valid.eq(port["in_valid_i"]),
        to_host.stream.payload.eq(port["in_byte_i"]),
        to_host.stream.last.eq(port["in_last_i"]),
        port["in_ready_o"].eq(to_host.stream.ready),
    ]
    return module


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for field in ("vendor_id", "product_id", "product", "serial"):
        parser.add_argument(f"--{field}", required=True)
    port = {name: Signal(8 if name in BYTES else 1, name=name) for name in (*BITS, *BYTES)}
    module = assemble(port, describe(parser.parse_args()))
    print(verilog.convert(module, name="qd_usb_device", ports=[*port.values()], emit_src=False))


if __name__ == "__main__":
    main()
