"""The computer's drives, such as a USB stick."""

import ctypes
import os
import string
import sys
from pathlib import Path

import psutil

MOUNTED_UNDER = ("/Volumes/", "/media/", "/run/media/", "/mnt/")
WINDOWS_KINDS = {2: "Removable", 4: "Network", 5: "Disc"}  # by GetDriveType's answer


def drives() -> dict[Path, str]:
    """Each with a label. None is touched, as a network drive that is offline takes long to fail."""
    if sys.platform == "win32":
        kernel = ctypes.windll.kernel32
        present = kernel.GetLogicalDrives()
        roots = [
            f"{letter}:" for i, letter in enumerate(string.ascii_uppercase) if present >> i & 1
        ]
        kinds = [WINDOWS_KINDS.get(kernel.GetDriveTypeW(root + os.sep), "Disk") for root in roots]
        return {Path(r + os.sep): f"{kind} ({r})" for r, kind in zip(roots, kinds, strict=True)}
    mounts = sorted(partition.mountpoint for partition in psutil.disk_partitions(all=True))
    return {Path(mount): Path(mount).name for mount in mounts if mount.startswith(MOUNTED_UNDER)}
