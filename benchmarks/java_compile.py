"""A new Java kernel in a warm process, against the same kernel in Python. `SALT` makes each compile a new one."""

from functools import partial
from statistics import median

import kernsmith
from benchmarks.timing import interleaved, spread

ROUNDS = 40
JAVA_IMPORTS = """
import uk.ac.manchester.tornado.api.KernelContext;
import uk.ac.manchester.tornado.api.math.TornadoMath;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.matrix.Matrix2DFloat;
"""
PYTHON_IMPORTS = "import math\nfrom numba import cuda, float32\n"

VECTOR_ADD = """
static void add(KernelContext context, FloatArray c, FloatArray a, FloatArray b) {
    int i = context.globalIdx;
    if (i < c.getSize()) c.set(i, a.get(i) + b.get(i) + SALTf);
}
"""
VECTOR_ADD_PYTHON = """
@cuda.jit("void(f4[::1], f4[::1], f4[::1])")
def add(c, a, b):
    i = cuda.grid(1)
    if i < c.size:
        c[i] = a[i] + b[i] + float32(SALT)
"""
MATMUL = """
static final int TILE = 16;

static void matmul(KernelContext context, Matrix2DFloat c, Matrix2DFloat a, Matrix2DFloat b) {
    int x = context.localIdx, y = context.localIdy, column = context.globalIdx, row = context.globalIdy;
    float[] left = context.allocateFloatLocalArray(TILE * TILE), right = context.allocateFloatLocalArray(TILE * TILE);
    float total = SALTf;
    for (int start = 0; start < a.getNumColumns(); start += TILE) {
        left[y * TILE + x] = a.get(row, start + x);
        right[y * TILE + x] = b.get(start + y, column);
        context.localBarrier();
        for (int k = 0; k < TILE; k++) total += left[y * TILE + k] * right[k * TILE + x];
        context.localBarrier();
    }
    c.set(row, column, total);
}
"""
MATMUL_PYTHON = """
TILE = 16

@cuda.jit("void(f4[:, ::1], f4[:, ::1], f4[:, ::1])")
def matmul(c, a, b):
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    column, row = cuda.grid(2)
    left = cuda.shared.array((TILE, TILE), float32)
    right = cuda.shared.array((TILE, TILE), float32)
    total = float32(SALT)
    for start in range(0, a.shape[1], TILE):
        left[y, x] = a[row, start + x]
        right[y, x] = b[start + y, column]
        cuda.syncthreads()
        for k in range(TILE):
            total += left[y, k] * right[k, x]
        cuda.syncthreads()
    c[row, column] = total
"""
BLACK_SCHOLES = """
static float normalCdf(float d) {
    float k = 1f / (1f + 0.2316419f * Math.abs(d));
    float series = 1.781477937f + k * (-1.821255978f + k * 1.330274429f);
    float tail = 0.39894228f * TornadoMath.exp(-0.5f * d * d) * k * (0.31938153f + k * (-0.356563782f + k * series));
    return d > 0 ? 1f - tail : tail;
}

static void price(KernelContext context, FloatArray call, FloatArray put, FloatArray spot, FloatArray strike,
                  FloatArray years, float rate, float volatility) {
    int i = context.globalIdx;
    if (i < call.getSize()) {
        float s = spot.get(i), x = strike.get(i), t = years.get(i);
        float spread = volatility * TornadoMath.sqrt(t);
        float d1 = (TornadoMath.log(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
        float n1 = normalCdf(d1), n2 = normalCdf(d1 - spread), discounted = x * TornadoMath.exp(-rate * t);
        call.set(i, s * n1 - discounted * n2 + SALTf);
        put.set(i, discounted * (1f - n2) - s * (1f - n1));
    }
}
"""
BLACK_SCHOLES_PYTHON = """
ONE, HALF = float32(1), float32(0.5)

@cuda.jit(device=True)
def normal_cdf(d):
    k = ONE / (ONE + float32(0.2316419) * abs(d))
    series = float32(1.781477937) + k * (float32(-1.821255978) + k * float32(1.330274429))
    series = float32(0.31938153) + k * (float32(-0.356563782) + k * series)
    tail = float32(0.39894228) * math.exp(-HALF * d * d) * k * series
    return ONE - tail if d > 0 else tail

@cuda.jit("void(f4[::1], f4[::1], f4[::1], f4[::1], f4[::1], f4, f4)")
def price(call, put, spot, strike, years, rate, volatility):
    i = cuda.grid(1)
    if i < call.size:
        s, x, t = spot[i], strike[i], years[i]
        spread = volatility * math.sqrt(t)
        d1 = (math.log(s / x) + (rate + HALF * volatility * volatility) * t) / spread
        n1, n2, discounted = normal_cdf(d1), normal_cdf(d1 - spread), x * math.exp(-rate * t)
        call[i] = s * n1 - discounted * n2 + float32(SALT)
        put[i] = discounted * (ONE - n2) - s * (ONE - n1)
"""
KERNELS = {
    "vector add": (VECTOR_ADD, VECTOR_ADD_PYTHON),
    "tiled matmul": (MATMUL, MATMUL_PYTHON),
    "Black-Scholes": (BLACK_SCHOLES, BLACK_SCHOLES_PYTHON),
}


def compile_new(source, language, target, salt):
    result = kernsmith.compile(source.replace("SALT", str(salt + 1)), language=language, target=target)
    assert result.ok, result.diagnostics


def main():
    print("| kernel | target | Java | Python | Java / Python |\n| --- | --- | --- | --- | --- |")
    for name, (java, python) in KERNELS.items():
        sources = {"java": f"{JAVA_IMPORTS}class Kernels {{{java}}}", "python": PYTHON_IMPORTS + python}
        for target in ("spirv", "ptx:sm_90"):
            rivals = {language: partial(compile_new, text, language, target) for language, text in sources.items()}
            times = interleaved(rivals, ROUNDS)
            ratio = median(times["java"]) / median(times["python"])
            print(f"| {name} | `{target}` | {' | '.join(map(spread, times.values()))} | {ratio:.2f} |")
