"""Runs `quadrille selftest` in a QEMU guest, through Linux's USB stack and QEMU's FTDI device.

Takes the build folder. It downloads Debian's kernel package there, and installs nothing.
"""

import re
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

MODULES = ["usb-common", "usbcore", "xhci-hcd", "xhci-pci", "usbserial", "ftdi_sio"]
INIT = f"""#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t sysfs none /sys
mount -t proc none /proc
mount -t devtmpfs none /dev
for module in {" ".join(MODULES)}; do [ ! -f /$module.ko ] || insmod /$module.ko; done
bound() {{ for try in $(seq 100); do [ -e /dev/ttyUSB0 ] && echo "$1" && break; sleep 0.2; done; }}
bound "kernel driver bound before"
/quadrille devices
/quadrille selftest --card usb:RIG --timeout-scale 1000
echo "selftest exit status $?"
bound "kernel driver bound after"
poweroff -f
"""
EXPECTED = ["kernel driver bound before", "selftest exit status 0", "kernel driver bound after"]


def fetch_kernel(folder):
    if not list(folder.glob("**/vmlinuz-*")):
        folder.mkdir(parents=True, exist_ok=True)
        depends = subprocess.check_output(["apt-cache", "depends", "linux-image-amd64"], text=True)
        package = re.search(r"Depends: (linux-image-\S+)", depends)[1]
        subprocess.run(["apt-get", "download", "-qq", package], cwd=folder, check=True)
        subprocess.run(["dpkg", "-x", next(folder.glob("*.deb")), folder], check=True)
    return next(folder.glob("**/vmlinuz-*"))


def make_initramfs(root, program, kernel_folder):
    for name in ("bin", "sys", "proc", "dev"):
        (root / name).mkdir(parents=True)
    shutil.copy(program, root / "quadrille")
    shutil.copy(shutil.which("busybox"), root / "bin")
    for library in re.findall(r"/\S+", subprocess.check_output(["ldd", program], text=True)):
        (root / library[1:]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(library, root / library[1:])
    for module in MODULES:
        for found in kernel_folder.glob(f"**/{module}.ko*"):
            shutil.copy(found, root / f"{module}.ko")
    (root / "init").write_text(INIT)
    (root / "init").chmod(0o755)
    names = "\n".join(str(path.relative_to(root)) for path in sorted(root.rglob("*")))
    return subprocess.check_output(
        ["cpio", "--quiet", "-oH", "newc"], cwd=root, input=names.encode()
    )


def main():
    build = Path(sys.argv[1])
    kernel = fetch_kernel(build / "guest-kernel")
    near, far = socket.socketpair()
    with tempfile.TemporaryDirectory() as scratch:
        initramfs = Path(scratch, "initramfs")
        initramfs.write_bytes(
            make_initramfs(Path(scratch, "root"), build / "quadrille", build / "guest-kernel")
        )
        options = (
            "-accel tcg -cpu max -m 512 -nodefaults -nic none -display none -no-reboot "
            f"-serial stdio -device qemu-xhci -chardev socket,id=pins,fd={far.fileno()} "
            "-device usb-serial,chardev=pins,serial=RIG,always-plugged=true"
        )
        command = ["qemu-system-x86_64", *options.split(), "-kernel", kernel, "-initrd", initramfs]
        with subprocess.Popen(
            [build / "tests/link/serial_bridge"], stdin=near, stdout=near
        ) as bridge:
            try:
                output = subprocess.check_output(
                    [*command, "-append", "console=ttyS0 quiet panic=-1"],
                    stdin=subprocess.DEVNULL,
                    pass_fds=[far.fileno()],
                    text=True,
                    errors="replace",
                    timeout=1800,
                )
            finally:
                bridge.kill()
    print(output)
    if missing := [line for line in EXPECTED if line not in output]:
        sys.exit(f"the guest did not say: {', '.join(missing)}")


if __name__ == "__main__":
    main()
