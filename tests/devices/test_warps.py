"""Warp operations on a CPU, where the lanes of a warp take turns."""

import textwrap

import numpy as np
import pytest

import kernsmith
from tests.devices.helpers import findings, places

FULL = 0xFFFFFFFF
LANES = np.arange(64) % 32
ITEMS = np.arange(64)


def numba(body, target="checked"):
    """A kernel of one integer array `x`, whose first line is line 5."""
    head = "from numba import cuda, int64\n@cuda.jit\ndef k(x):\n    t = cuda.threadIdx.x; lane = t % 32\n"
    source = head + textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return kernsmith.compile(source, language="python", signature=["int64[::1]"], target=target)


RIGHT = {
    "butterfly": (
        f"""
        v = x[t]
        for step in range(5):
            v += cuda.shfl_xor_sync({FULL}, v, 1 << step)
        x[t] = v
        """,
        ITEMS.reshape(2, 32).sum(axis=1).repeat(32),
    ),
    "a half warp loops while the other waits further on": (
        f"""
        v = x[t]
        for _ in range(2):
            v = cuda.shfl_xor_sync({FULL}, v, 16)
            if lane < 16:
                v = cuda.shfl_xor_sync(0xFFFF, v, 1) + 100
        x[t] = v
        """,
        (ITEMS ^ 1) + 100,
    ),
    "two branches meet at different lines": (
        f"""
        if lane % 2:
            x[t] = cuda.shfl_xor_sync({FULL}, t, 1)
        else:
            x[t] = -cuda.shfl_xor_sync({FULL}, t, 1)
        """,
        np.where(LANES % 2, ITEMS ^ 1, -(ITEMS ^ 1)),
    ),
    "a ballot leaves out lanes that have returned": (
        f"""
        if lane >= 4:
            return
        x[t] = cuda.ballot_sync({FULL}, lane != 1)
        """,
        np.where(LANES < 4, 0b1101, ITEMS),
    ),
    "the active mask is of one branch": (
        """
        if lane < 3:
            x[t] = cuda.activemask()
        """,
        np.where(LANES < 3, 0b111, ITEMS),
    ),
    "warps and barriers": (
        f"""
        sums = cuda.shared.array(2, int64)
        v = x[t]
        for step in range(5):
            v += cuda.shfl_down_sync({FULL}, v, 16 >> step)
        if lane == 0:
            sums[t // 32] = v
        cuda.syncthreads()
        x[t] = sums[0] + sums[1]
        """,
        np.full(64, ITEMS.sum()),
    ),
    "syncwarp orders a warp's memory": (
        """
        v = x[t ^ 5]
        cuda.syncwarp()
        x[t] = v
        """,
        ITEMS ^ 5,
    ),
    "syncwarps in a chain order the ends": (
        """
        if t == 0:
            x[0] = 7
        if t <= 1:
            cuda.syncwarp(0b011)
        if 1 <= t <= 2:
            cuda.syncwarp(0b110)
        if t == 2:
            x[2] = x[0]
        """,
        np.where((ITEMS == 0) | (ITEMS == 2), 7, ITEMS),
    ),
}


@pytest.mark.parametrize("device", ["cpu", "checked"])
@pytest.mark.parametrize("name", RIGHT)
def test_computes_what_a_warp_would(name, device):
    body, expected = RIGHT[name]
    x = ITEMS.copy()
    numba(body).run(x, size=64, local=64, device=device)
    np.testing.assert_array_equal(x, expected)


@pytest.mark.parametrize(
    ("partner", "between"),
    [
        (5, "pass"),
        (32, "cuda.syncwarp()"),
        (16, "cuda.syncwarp(0xFFFF << (lane & 16))"),
        (5, "cuda.shfl_sync(-1, v, 0)"),
    ],
)
def test_only_a_syncwarp_of_both_lanes_orders_their_accesses(partner, between):
    found = places(numba(f"v = x[t ^ {partner}]\n{between}\nx[t] = v"), ITEMS.copy(), size=64, local=64)
    assert {code for code, _ in found} == {"data-race"}


def test_a_write_races_with_a_read_by_a_later_lane_though_it_read_first():
    kernel = numba("v = cuda.shfl_sync(-1, x[0], 0)\nif t == 0:\n    x[0] = v")
    assert places(kernel, ITEMS.copy(), size=32) == [("data-race", 7)]


def test_a_mask_that_names_a_lane_at_a_barrier():
    kernel = numba(f"if lane < 16:\n    x[t] = cuda.shfl_sync({FULL}, t, 0)\ncuda.syncthreads()")
    message = "work-item 0 of group 0 waits here for a lane in its mask that waits somewhere else"
    assert findings(kernel, ITEMS.copy(), size=32) == [("divergent-barrier", 6, message)]


@pytest.mark.parametrize("target", ["amdgcn:gfx90a", "amdgcn:gfx1030"])
def test_warp_operations_compile_for_both_sizes_of_wavefront(target):
    for body, _ in RIGHT.values():
        assert numba(body, target).manifest["subgroup_size"] == 32
