"""Runs the program in a QEMU guest. It downloads Debian's kernel package, and installs nothing."""

import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PATIENCE = 1800
INIT = """#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t sysfs none /sys
mount -t proc none /proc
mount -t devtmpfs none /dev
for module in {modules}; do [ ! -f /$module.ko ] || insmod /$module.ko; done
{script}
poweroff -f
"""


def fetch_kernel(folder):
    if not list(folder.glob("**/vmlinuz-*")):
        folder.mkdir(parents=True, exist_ok=True)
        depends = subprocess.check_output(["apt-cache", "depends", "linux-image-amd64"], text=True)
        package = re.search(r"Depends: (linux-image-\S+)", depends)[1]
        subprocess.run(["apt-get", "download", "-qq", package], cwd=folder, check=True)
        subprocess.run(["dpkg", "-x", next(folder.glob("*.deb")), folder], check=True)
    return next(folder.glob("**/vmlinuz-*"))


def make_initramfs(root, program, kernel_folder, modules, script):
    for name in ("bin", "sys", "proc", "dev"):
        (root / name).mkdir(parents=True)
    shutil.copy(program, root / "quadrille")
    shutil.copy(shutil.which("busybox"), root / "bin")
    for library in re.findall(r"/\S+", subprocess.check_output(["ldd", program], text=True)):
        (root / library[1:]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(library, root / library[1:])
    for module in modules:
        for found in kernel_folder.glob(f"**/{module}.ko*"):
            shutil.copy(found, root / f"{module}.ko")
    (root / "init").write_text(INIT.format(modules=" ".join(modules), script=script))
    (root / "init").chmod(0o755)
    names = "\n".join(str(path.relative_to(root)) for path in sorted(root.rglob("*")))
    return subprocess.check_output(
        ["cpio", "--quiet", "-oH", "newc"], cwd=root, input=names.encode()
    )


def run_guest(build, bridge, options, modules, script, expected, kernel_options=""):
    """QEMU's `options` name the socket to `bridge` as {socket}. Exits unless the guest says all
    that is `expected`, in order."""
    folder = build / "guest-kernel"
    kernel = fetch_kernel(folder)
    near, far = socket.socketpair()
    with tempfile.TemporaryDirectory() as scratch:
        initramfs = Path(scratch, "initramfs")
        initramfs.write_bytes(
            make_initramfs(Path(scratch, "root"), build / "quadrille", folder, modules, script)
        )
        common = "-accel tcg -cpu max -m 512 -nodefaults -nic none -display none -no-reboot"
        command = [
            *f"qemu-system-x86_64 {common} {options.format(socket=far.fileno())}".split(),
            *("-serial", "stdio", "-kernel", kernel, "-initrd", initramfs),
            *("-append", f"console=ttyS0 quiet panic=-1 {kernel_options}"),
        ]
        console = Path(scratch, "console")
        with (
            console.open("wb") as sink,
            subprocess.Popen([build / bridge], stdin=near, stdout=near) as device,
            subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=sink, pass_fds=[far.fileno()]
            ) as qemu,
        ):
            near.close()
            # QEMU would run on for ever without its device.
            deadline = time.monotonic() + PATIENCE
            while qemu.poll() is None and device.poll() is None and time.monotonic() < deadline:
                time.sleep(0.05)
            qemu.kill()
            device.kill()
        output = console.read_text(errors="replace")
    print(output)
    for text in expected:
        _, found, output = output.partition(text)
        if not found:
            sys.exit(f"the guest did not say: {text}")
