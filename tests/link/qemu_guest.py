"""Runs `quadrille selftest` in a QEMU guest, through Linux's USB stack and QEMU's FTDI device.

Takes the build folder.
"""

import sys
from pathlib import Path

from guest import run_guest

MODULES = ["usb-common", "usbcore", "xhci-hcd", "xhci-pci", "usbserial", "ftdi_sio"]
OPTIONS = (
    "-device qemu-xhci -chardev socket,id=pins,fd={socket} "
    "-device usb-serial,chardev=pins,serial=RIG,always-plugged=true"
)
# The design has no SDRAM chip beside it, and a sweep of one takes 42 million clocks.
SCRIPT = """
bound() { for try in $(seq 100); do [ -e /dev/ttyUSB0 ] && echo "$1" && break; sleep 0.2; done; }
bound "kernel driver bound before"
/quadrille devices
/quadrille selftest --no-sdram --card usb:RIG --timeout-scale 1000
echo "selftest exit status $?"
bound "kernel driver bound after"
"""
EXPECTED = ["kernel driver bound before", "selftest exit status 0", "kernel driver bound after"]

run_guest(Path(sys.argv[1]), "tests/link/serial_bridge", OPTIONS, MODULES, SCRIPT, EXPECTED)
