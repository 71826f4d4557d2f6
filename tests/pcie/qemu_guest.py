"""Runs the driver's sysfs and VFIO code in a QEMU guest, against the Verilated endpoint.

Takes the build folder.
"""

import sys
from pathlib import Path

from guest import run_guest

MODULES = [
    *("irqbypass", "vfio", "vfio_iommu_type1", "vfio_virqfd"),
    *("vfio-pci-core", "vfio-pci", "pci-stub"),
]
OPTIONS = (
    "-machine q35,memory-backend=ram -object memory-backend-memfd,id=ram,size=512M,share=on "
    "-device intel-iommu,intremap=on -device x-pci-proxy-dev,id=card,addr=4,fd={socket} "
    "-device edu,addr=5"
)
# The second lets the script read the IOMMU's registers.
KERNEL_OPTIONS = "intel_iommu=on iomem=relaxed"
SCRIPT = r"""
address=0000:00:04.0
device=/sys/bus/pci/devices/$address
# The IOMMU's table root, for the device's side of the proxy.
root=$(($(devmem 0xfed90020 32)))
for shift in 0 8 16 24; do printf "$(printf '\\%o' $((root >> shift & 255)))"; done |
  dd of=$device/config bs=1 seek=128 conv=notrunc 2>/dev/null
mkdir /etc && echo user:x:1000:1000::/:/bin/sh >/etc/passwd
mount -t securityfs none /sys/kernel/security

bind() {
  [ ! -e $device/driver ] || echo $address >$device/driver/unbind
  echo $1 >$device/driver_override
  echo $address >/sys/bus/pci/drivers_probe
}
count="/quadrille perft 2 --card pcie --timeout-scale 1000"
exercise() {
  /quadrille devices
  su user -c "$count"
  /quadrille perft 12 --card pcie --timeout-scale 1000 2>/dev/null &
  until grep -Eq 'vfio-device|resource0' /proc/$!/maps; do sleep 0.2; done
  sleep 2
  $count
  kill -9 $!
  wait
  /quadrille selftest --card pcie:00:04.0 --timeout-scale 1000
  echo "selftest exit status $?"
}

/quadrille perft 1 --card pcie:00:05.0
exercise
bind pci-stub
$count
bind vfio-pci
exercise
echo "command register $(od -An -tx1 -j4 -N1 $device/config)"

echo integrity >/sys/kernel/security/lockdown
chown user /dev/vfio/[0-9]*
su user -c "$count"
bind none
$count
"""
EXPECTED = [
    "no device on PCIe at 0000:00:05.0 has a card's ids",
    *("pcie:0000:00:04.0  no driver", "no permission to open pcie:", "is busy"),
    "selftest exit status 0",
    "is bound to the driver pci-stub",
    *("pcie:0000:00:04.0  driver vfio-pci", "no permission to open /dev/vfio/", "is busy"),
    "selftest exit status 0",
    "command register  02",
    "400 leaves",
    "kernel lockdown forbids",
]

build = Path(sys.argv[1])
run_guest(build, "tests/pcie/qemu_device", OPTIONS, MODULES, SCRIPT, EXPECTED, KERNEL_OPTIONS)
