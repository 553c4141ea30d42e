"""Kernels whose results numba-cuda gave on a real GPU. `tests/python/recorded.py` says what arguments they get."""

import cmath
import math
from collections import namedtuple
from enum import IntEnum

import numpy as np
from numba import cuda, float32, float64, int32, int64, njit, uint8, uint32, uint64, void, from_dtype
from numba.cuda import libdevice
from numba.cuda.random import xoroshiro128p_normal_float32, xoroshiro128p_type, xoroshiro128p_uniform_float64

TILE = 2**5
WEIGHTS = np.array([1, 4, 6, 4, 1], dtype=np.float32) / 16
CRC = np.zeros(256, np.uint32)
for byte in range(256):
    value = byte
    for _ in range(8):
        value = value >> 1 ^ (0xEDB88320 if value & 1 else 0)
    CRC[byte] = value
PARTICLE = from_dtype(np.dtype([("mass", np.float64), ("charge", np.int32), ("at", np.float32, (3,))], align=True))
Range = namedtuple("Range", "low high")
LIMITS = Range(-1.5, 2.25)


class Rule(IntEnum):
    KEEP = 0
    FLIP = 1


@cuda.jit("void(f4, f4[:], f4[::1])")
def saxpy(a, x, y):
    for i in range(cuda.grid(1), x.size, cuda.gridsize(1)):
        y[i] += a * x[i]


@cuda.jit("void(i4[:], i4[:], i8[:, :])")
def signed_arithmetic(wide, b, out):
    i = cuda.grid(1)
    x, y = wide[i], b[i] // 6
    out[i, 0], out[i, 1], out[i, 2], out[i, 3] = x + x, x * x, x // y, x % y
    out[i, 4], out[i, 5], out[i, 6], out[i, 7] = -x, ~x, x >> (i & 31), x << i
    out[i, 8], out[i, 9], out[i, 10] = y**3, y ** (i % 5), y ** (i % 3 - 1)
    out[i, 11], out[i, 12], out[i, 13] = abs(x), min(x, y, 3), divmod(x, 7)[1]
    out[i, 14], out[i, -1] = int32(x * 3), (x > y) + (y == 0) * 2


@cuda.jit("void(u4[:], u8[:], u1[:], i8[:, :])")
def unsigned_arithmetic(wide, wide_long, small, out):
    i = cuda.grid(1)
    x, y, z = wide[i], wide_long[i], small[i]
    out[i, 0], out[i, 1], out[i, 2], out[i, 3] = x - z, -x, ~z, y // x
    out[i, 4], out[i, 5], out[i, 6], out[i, 7] = y // 3, y % 10, y >> 7, y * 0x9E3779B97F4A7C15
    out[i, 8], out[i, 9], out[i, 10], out[i, 11] = y > -1, x ^ -1, uint8(x) + z, y % uint64(z)
    out[i, 12], out[i, 13], out[i, 14], out[i, 15] = cuda.popc(x), cuda.clz(x >> 5), cuda.ffs(x), cuda.brev(x)


@cuda.jit("void(f4[:], f4[:], i4[:], f8[:, :])")
def float_widening(x, y, n, out):
    i = cuda.grid(1)
    a, b = x[i], y[i]
    out[i, 0], out[i, 1], out[i, 2], out[i, 3] = a * b, a * 0.1, a / b, a / 3
    out[i, 4], out[i, 5], out[i, 6], out[i, 7] = a + n[i], a**2, a**-2, a ** (n[i] // 10)
    out[i, 8], out[i, 9], out[i, 10], out[i, 11] = a // b, a % b, round(a), round(float64(a), 2)
    out[i, 12], out[i, 13], out[i, 14], out[i, 15] = math.floor(a), int(a), n[i] / 7, math.sqrt(abs(a))


@cuda.jit("void(f8[:], f8[:], f8[:, :])")
def special_values(odd, odd_too, out):
    i = cuda.grid(1)
    a, b = odd[i], odd_too[i]
    out[i, 0], out[i, 1], out[i, 2], out[i, 3] = max(a, b), min(a, b), max(a, 0), min(0, a)
    out[i, 4], out[i, 5], out[i, 6], out[i, 7] = max(a, b, 1.0), a / b, a // b, a % b
    out[i, 8], out[i, 9], out[i, 10], out[i, 11] = math.isnan(a), math.isinf(a), bool(a), a != b
    out[i, 12], out[i, 13], out[i, 14], out[i, 15] = math.copysign(1.0, a), a or b, a and b, min((a, b, -1.0))


@cuda.jit("void(f8[:], f8[:, :])")
def maths(x, out):
    i = cuda.grid(1)
    a = x[i]
    out[i, 0], out[i, 1], out[i, 2], out[i, 3] = math.sin(a), math.exp(a), math.log(abs(a)), math.tanh(a)
    out[i, 4], out[i, 5], out[i, 6], out[i, 7] = math.erf(a), math.atan2(a, 2.0), math.hypot(a, 1), math.gamma(a)
    out[i, 8], out[i, 9] = math.frexp(a * 1e-310 if i % 2 else a)
    out[i, 10], out[i, 11] = math.modf(a)
    out[i, 12], out[i, 13] = math.ldexp(a, i * 30 - 1090), math.nextafter(a, 0.0) - a
    out[i, 14], out[i, 15] = math.degrees(a), abs(a) ** 0.3


@cuda.jit("void(f4[:], i4[:], f8[:, :])")
def device_library(x, wide, out):
    i = cuda.grid(1)
    a, n = x[i], wide[i]
    out[i, 0], out[i, 1], out[i, 2] = libdevice.rsqrtf(abs(a)), libdevice.cbrt(a), libdevice.roundf(a)
    out[i, 3], out[i, 4], out[i, 5] = libdevice.normcdf(a), libdevice.saturatef(a), libdevice.float_as_int(a)
    out[i, 6], out[i, 7], out[i, 8] = libdevice.mulhi(n, n), libdevice.umulhi(n, 77), libdevice.float2int_rd(a)
    out[i, 9], out[i, 10] = libdevice.sincosf(a)
    out[i, 11], out[i, 12] = cuda.fma(a, a, a), cuda.selp(n > 0, a, -a)


@cuda.jit("void(f4[:], i4[:], u4[:], f8[:, :])")
def joins(x, n, wide, out):
    i = cuda.grid(1)
    narrow, total, mixed = float32(0), 0, n[i]
    for k in range(8):
        narrow += x[k]
        total += x[k]
    if i % 2:
        mixed = wide[i]
    never = x[i]
    if 2 * TILE < 0:
        never = 0.0
    out[i, 0], out[i, 1], out[i, 2], out[i, 3] = narrow, total, mixed, never / x[0]
    pair = (n[i], x[i]) if i % 3 else (x[i], 1)
    out[i, 4], out[i, 5] = pair


@cuda.jit("void(i8[:], i8[:, :])")
def loops(n, out):
    i = cuda.grid(1)
    for k in range(n[i], 7, -3 if n[i] > 0 else 4):
        out[i, 0] += k
    for k in range(i % 5):
        if k == 2:
            break
    else:
        out[i, 1] = 1
    value = abs(n[i]) + 1
    while value != 1:
        value = value // 2 if value % 2 == 0 else 3 * value + 1
        if value % 3 == 0:
            continue
        out[i, 2] += 1
    for position, (a, b) in enumerate(zip(n[:5], (2, 3, 5, 7)), 10):
        out[i, 3] += position * a * b
    out[i, 4], out[i, 5], out[i, 6] = len(range(3, n[i], 4)), -5 < n[i] <= 20 != i, n[i] in (1, 2, -7, 30)


@cuda.jit("void(i8[:, ::1], i8[::1, :], i8[:, :])")
def slices(c, f, out):
    i = cuda.grid(1)
    row, column = c[i], f[:, i % 16]
    part = row[i % 7 - 9 : i % 20 : i % 3 + 1]
    back = column[i::-5]
    out[i, 0], out[i, 1], out[i, 2], out[i, 3] = len(part), len(back), back[-1], c[-1 - i, -2]
    for v in part:
        out[i, 4] += v
    out[i, 5], out[i, 6], out[i, 7] = c.T[3, i], f[1:, 2:].shape[1], c[::2, 1::3].strides[1]
    out[i, 8:11] = i
    out[i, 11], out[i, 12] = f[..., 2][i], c[(i, 4)]
    out[i, 13:] = (i, 2 * i, 3 * i)


@cuda.jit("void(f8[:, ::1], i4[:, ::1], f8[:, :])")
def array_methods(x, wide, out):
    i = cuda.grid(1)
    out[i, 0], out[i, 1], out[i, 2], out[i, 3] = x[i].sum(), max(x[i]), min(x[i, 3:]), x[i].mean()
    out[i, 4], out[i, 5], out[i, 6] = wide[i].sum(), wide[i].view(np.uint8)[5], x.ndim + x.size + x.itemsize


@cuda.jit("void(f4[:, ::1], f4[:, ::1])")
def gram_matrix(a, out):
    tile = cuda.shared.array((TILE, 16), float32)
    t, i = cuda.threadIdx.x, cuda.grid(1)
    for k in range(16):
        tile[t, k] = a[i, k]
    cuda.syncthreads()
    for j in range(16):
        total = float32(0)
        for k in range(16):
            total += tile[t, k] * tile[j, k]
        out[i, j] = total


@cuda.jit("void(i8[:], i8[:])")
def scan(x, out):
    tile = cuda.shared.array(0, int64)
    t = cuda.threadIdx.x
    tile[t] = x[cuda.grid(1)]
    step = 1
    while step < len(tile):
        cuda.syncthreads()
        addend = tile[t - step] if t >= step else 0
        cuda.syncthreads()
        tile[t] += addend
        step *= 2
    out[cuda.grid(1)] = tile[t] * 100 + cuda.syncthreads_count(int32(tile[t] > 0))


@cuda.jit("void(i4[:, :], i4[:, :])")
def insertion_sort(x, out):
    i = cuda.grid(1)
    keys = cuda.local.array(16, dtype=np.int32)
    for k, key in enumerate(x[i]):
        while k > 0 and keys[k - 1] > key:
            keys[k] = keys[k - 1]
            k -= 1
        keys[k] = key
    for k in range(len(keys)):
        out[i, k] = keys[k]


@cuda.jit("void(i4[:], f8[:], i4[:], f8[:], u4[:])")
def atomics(n, odd, out, out_floats, out_unsigned):
    i = cuda.grid(1)
    cuda.atomic.add(out, n[i] % 8, 1)
    cuda.atomic.max(out, 8, n[i])
    cuda.atomic.min(out, -1, n[i])
    cuda.atomic.xor(out, 9, n[i])
    cuda.atomic.sub(out, 10, n[i])
    cuda.atomic.cas(out, 11, 0, 5)
    cuda.atomic.add(out_floats, 0, n[i] / 4)
    cuda.atomic.max(out_floats, 1, n[i] / 3)
    cuda.atomic.nanmin(out_floats, 2, odd[i])
    cuda.atomic.inc(out_unsigned, 0, 9)
    cuda.atomic.dec(out_unsigned, 1, 6)


@cuda.jit("void(i8[:], f4[:], f8[:, :])")
def warps(n, x, out):
    i, full = cuda.grid(1), 0xFFFFFFFF
    total = n[i]
    for step in (16, 8, 4, 2, 1):
        total += cuda.shfl_down_sync(full, total, step)
    out[i, 0], out[i, 1], out[i, 2] = total, cuda.shfl_up_sync(full, x[i], 3), cuda.shfl_xor_sync(full, x[i], 5)
    out[i, 3], out[i, 4] = cuda.ballot_sync(full, n[i] > 0), cuda.shfl_sync(full, float64(x[i]), 37)
    out[i, 5], out[i, 6] = cuda.any_sync(full, n[i] > 47), cuda.all_sync(full, n[i] > -49)
    out[i, 7], out[i, 8], out[i, 9] = cuda.match_any_sync(full, int32(n[i] % 4)), cuda.laneid, cuda.lanemask_lt()


@cuda.jit("void(c16[:], c8[:], c16[:, :])")
def complex_numbers(z, w, out):
    i = cuda.grid(1)
    a, b = z[i], w[i]
    out[i, 0], out[i, 1], out[i, 2], out[i, 3] = a * b, a / b, a**2 + 1j, abs(a)
    out[i, 4], out[i, 5], out[i, 6], out[i, 7] = a.conjugate(), complex(a.imag, i), cmath.exp(a), cmath.sqrt(a)
    out[i, 8], out[i, 9], out[i, 10], out[i, 11] = cmath.log(a), cmath.tanh(a), cmath.sin(a), a**0.5


@cuda.jit("void(f2[:], f2[:], f8[:, :])")
def halves(x, y, out):
    i = cuda.grid(1)
    a, b = x[i], y[i]
    out[i, 0], out[i, 1], out[i, 2], out[i, 3] = a + b, a * b, -a, a < b
    out[i, 4], out[i, 5], out[i, 6] = a * 2, cuda.fp16.hfma(a, b, a), cuda.fp16.hmax(a, b)


@cuda.jit("void(f4[:], u1[:, :], f4[:], u4[:])")
def tables(x, data, out, out_sums):
    i = cuda.grid(1)
    weights = cuda.const.array_like(WEIGHTS)
    for k in range(weights.size):
        out[i] += weights[k] * x[(i + k - 2) % len(x)]
    crc = uint32(0xFFFFFFFF)
    for byte in data[i]:
        crc = CRC[(crc ^ byte) & 0xFF] ^ crc >> 8
    out_sums[i] = ~crc


@cuda.jit(void(PARTICLE[:], float64[:]))
def records(particles, out):
    i = cuda.grid(1)
    p = particles[i]
    p.at[1] += p["mass"]
    p.charge = -p.charge
    particles[i]["mass"] *= 2
    out[i] = p.mass + p.at[-1]


@cuda.jit(void(xoroshiro128p_type[:], float64[:, :]))
def random_numbers(wide, out):
    i = cuda.grid(1)
    for k in range(4):
        out[i, k] = xoroshiro128p_uniform_float64(wide, i)
    out[i, 4] = xoroshiro128p_normal_float32(wide, i)


@cuda.jit("f4(f4, i4)", device=True)
def narrowed(x, n):
    return x * n + 0.1


@njit
def polynomial(x, *terms):
    total = 0.0
    for term in terms:
        total = total * x + term
    return total


@cuda.jit(device=True)
def find(values, least, otherwise=None):
    for position in range(len(values)):
        if values[position] > least:
            return position
    if otherwise is None:
        return None
    return otherwise


@cuda.jit("void(f8[:], f8[:, :])")
def calls(x, out):
    i = cuda.grid(1)
    scale = x[i]

    def scaled(v):
        return v * scale

    scale += 1
    out[i, 0], out[i, 1], out[i, 2] = narrowed(x[i], i), polynomial(x[i], 1.0, -2.0, 0.5), scaled(3)
    found = find(x, x[i], None)
    out[i, 3] = -1 if found is None else found + 1
    out[i, 4] = find(x, x[i] + 2, 99)
    out[i, 5] = min(max(x[i], LIMITS.low), LIMITS.high) * (-1 if i % 2 == Rule.FLIP else 1)


def make_power_sum(degree, dtype):
    count = degree + 1

    @cuda.jit("void(f4[:], f8[:])")
    def power_sum(x, out):
        i = cuda.grid(1)
        powers = cuda.local.array(count, dtype)
        powers[0] = 1
        for k in range(1, count):
            powers[k] = powers[k - 1] * x[i]
        for power in powers:
            out[i] += power

    return power_sum


from_a_factory = make_power_sum(5, float32)


@cuda.jit("void(f4[:], f4[:], f4[:])", fastmath=True, launch_bounds=128)
def fast_option_prices(spot, years, out):
    i = cuda.grid(1)
    s, t = abs(spot[i]) + float32(8), abs(years[i]) + float32(1)
    spread = float32(0.3) * math.sqrt(t)
    d = math.log(s / float32(10)) / spread + spread / float32(2)
    out[i] = s * math.erfc(-d) - float32(5) * math.exp(-t) * math.erfc(spread - d)


@cuda.jit("void(f8[:], f8[:], i4[:])")
def mandelbrot(x, y, out):
    i = cuda.grid(1)
    c, z = complex(x[i], y[i]) / 3, 0j
    for count in range(40):
        z = z * z + c
        if z.real**2 + z.imag**2 >= 4:
            break
    out[i] = count


@cuda.jit("void(f4[:], i8[:], f8[:, :])")
def rounding(x, n, out):
    i = cuda.grid(1)
    a = x[i]
    out[i, 0], out[i, 1], out[i, 2], out[i, 3] = a * float32(1e9) % float32(7), 1e18 * a % 3, i / 10 % 0.1, i / 10 // 0.1
    out[i, 4], out[i, 5], out[i, 6], out[i, 7] = round(n[i] / 2), round(a * 1e3, -1), round(a, 1), a**0
    out[i, 8], out[i, 9], out[i, 10] = math.pow(a, int32(3)), math.pow(2, n[i]), 2.0 ** n[i]
    out[i, 11], out[i, 12], out[i, 13] = math.fmod(a, float32(0.3)), math.remainder(a, 0.3), float(n[i]) ** 2
    out[i, 14], out[i, 15] = divmod(a, float32(-0.7))


@cuda.jit("void(i1[:], u2[:], u8[:], i8[:, :])")
def narrow_integers(wide, wide_short, wide_long, out):
    i = cuda.grid(1)
    a, b, flag = wide[i], wide_short[i], wide[i] > 0
    out[i, 0], out[i, 1], out[i, 2], out[i, 3] = abs(a), -b, a * b, b << (i + 20)
    out[i, 4], out[i, 5], out[i, 6], out[i, 7] = ~flag, -flag, flag + flag, flag ^ (b > 99)
    out[i, 8], out[i, 9], out[i, 10], out[i, 11] = a >> (i + 20), max(a, b), wide_long[i] > a, wide_long[i] // b
    out[i, 12], out[i, 13] = (a, b) < (3, i), (i, 1) == (3, 1)
    state = uint32(b)
    for _ in range(3):
        state = (state * 1664525 + 1013904223) & 0xFFFFFFFF
    for k in range(uint64(b % 5)):
        out[i, 14] += k - uint64(1)
    out[i, 15] = state


@cuda.jit("void(f4[:], f8[:], i4[:], f8[:, :])")
def numpy_on_numbers(x, odd, n, out):
    i = cuda.grid(1)
    a = x[i]
    out[i, 0], out[i, 1], out[i, 2], out[i, 3] = np.sin(a), np.arctan2(a, a + a), np.log(abs(n[i]) + 1), np.isnan(odd[i])
    out[i, 4], out[i, 5], out[i, 6], out[i, 7] = np.maximum(odd[i], a), np.fmin(odd[i], 1.0), np.deg2rad(a), np.pi
    out[i, 8], out[i, 9], out[i, 10] = np.float32(n[i]) / a, np.int8(n[i] * 9), np.minimum(n[i], 3)
    out[i, 11], out[i, 12], out[i, 13] = float("inf"), isinstance(a, float32), x.dtype.type(0.1)


@cuda.jit("void(i4[:], f4[:], i4[:, :], f4[:])")
def votes(n, odd, out, out_floats):
    i = cuda.grid(1)
    out[i, 0], out[i, 1] = cuda.syncthreads_and(int32(n[i] > -50)), cuda.syncthreads_or(int32(n[i] == 7))
    out[i, 2], out[i, 3] = cuda.eq_sync(-1, i < 40), cuda.warpsize
    out[i, 4], out[i, 5] = cuda.match_all_sync(-1, i // 48)
    if n[i] > 3:
        out[i, 6] = n[i]
    cuda.atomic.max(out_floats, 0, odd[i])
    cuda.atomic.min(out_floats, 1, odd[i])
    cuda.atomic.nanmax(out_floats, 2, odd[i])
    cuda.atomic.or_(out, (0, 7), 1 << (i & 15))
