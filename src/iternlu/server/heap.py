"""Giving a replaced model's memory back to the system."""

import ctypes
import platform

_M_MMAP_THRESHOLD = -3


def return_large_blocks() -> None:
    """glibc raises this threshold as it sees such blocks freed, and from then on keeps them.

    A server would double in size over its first few swaps. Setting the default fixes it there.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 128 * 1024)
