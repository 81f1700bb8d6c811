"""Settings that make opconform's own processes quicker. Workers get none of them."""

import ctypes
import gc

from threadpoolctl import threadpool_limits

# Just under the largest block that glibc will learn to keep.
_LARGE_BLOCK = 31 * 2**20


def collect_garbage_seldom() -> None:
    """Modules and pools are millions of objects that stay, and searching them is slow."""
    gc.set_threshold(50_000, 20, 100)


def keep_freed_memory() -> None:
    """glibc unmaps each large array, and faults in the next, until it has freed a larger block."""
    bytes(_LARGE_BLOCK)


def return_freed_memory() -> None:
    """Writing a long hunt's reports takes several times their size, which glibc would keep."""
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def use_one_core() -> None:
    """Each core has a job of its own, which BLAS's spinning threads would slow."""
    threadpool_limits(1, "blas")
