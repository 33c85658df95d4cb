"""Calls two builds of counter.c through ctypes, from several threads."""

import ctypes
import sys
from concurrent.futures import ThreadPoolExecutor

first = ctypes.CDLL(sys.argv[1]).first
second = ctypes.CDLL(sys.argv[2]).second
assert (first(1), second(2)) == (101, 102)
with ThreadPoolExecutor(4) as threads:
    assert set(threads.map(first, [0] * 40)) == {101}
