"""When freed memory goes back to the system."""

import ctypes
import platform


def keep_freed_memory() -> None:
    """glibc hands each large tensor back to the system, and a fifth of a training step goes to faulting it in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, most_mapped_blocks = -1, -4  # from malloc.h
        ctypes.CDLL(None).mallopt(most_mapped_blocks, 0)
        ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)


def return_freed_memory() -> None:
    """Tensors of ever new sizes leave holes in glibc's heap, which add up over a long corpus."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
