"""Three kernels in Julia, with their twins in CUDA C. `SALT` is replaced so that each compile is of a new kernel."""

VECTOR, MATRIX = "CuDeviceVector{Float32,1}", "CuDeviceMatrix{Float32,1}"

VECTOR_ADD = """
using CUDA
function add!(c, a, b)
    i = (blockIdx().x - 1) * blockDim().x + threadIdx().x
    if i <= length(c)
        @inbounds c[i] = a[i] + b[i] + SALTf0
    end
    return
end
"""
VECTOR_ADD_C = """
extern "C" __global__ void add(float* c, const float* a, const float* b, long n) {
    long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i] + SALT.0f;
}
"""
MATMUL = """
using CUDA
const TILE = 16
function matmul!(C, A, B)
    r, c = threadIdx().x, threadIdx().y
    row, col = (blockIdx().x - 1) * TILE + r, (blockIdx().y - 1) * TILE + c
    left, right = CuStaticSharedArray(Float32, (TILE, TILE)), CuStaticSharedArray(Float32, (TILE, TILE))
    total = SALTf0
    @inbounds for start in 0:TILE:size(A, 2) - 1
        left[r, c] = A[row, start + c]
        right[r, c] = B[start + r, col]
        sync_threads()
        for k in 1:TILE
            total = muladd(left[r, k], right[k, c], total)
        end
        sync_threads()
    end
    @inbounds C[row, col] = total
    return
end
"""
MATMUL_C = """
#define TILE 16
extern "C" __global__ void matmul(float* C, const float* A, const float* B, long rows, long inner) {
    int r = threadIdx.x, c = threadIdx.y;
    long row = (long)blockIdx.x * TILE + r, col = (long)blockIdx.y * TILE + c;
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    float total = SALT.0f;
    for (long start = 0; start < inner; start += TILE) {
        left[c][r] = A[row + rows * (start + c)];
        right[c][r] = B[start + r + inner * col];
        __syncthreads();
        for (int k = 0; k < TILE; k++) total += left[k][r] * right[c][k];
        __syncthreads();
    }
    C[row + rows * col] = total;
}
"""
BLACK_SCHOLES = """
using CUDA
function normal_cdf(d)
    k = 1f0 / (1f0 + 0.2316419f0 * abs(d))
    series = k * (0.31938153f0 + k * (-0.356563782f0 + k * (1.781477937f0 + k * (-1.821255978f0 + k * 1.330274429f0))))
    tail = 0.39894228f0 * exp(-0.5f0 * d * d) * series
    d > 0 ? 1f0 - tail : tail
end
function price!(call, put, spot, strike, years, rate, volatility)
    i = (blockIdx().x - 1) * blockDim().x + threadIdx().x
    @inbounds if i <= length(call)
        s, x, t = spot[i], strike[i], years[i]
        spread = volatility * sqrt(t)
        d1 = (log(s / x) + (rate + 0.5f0 * volatility^2) * t) / spread
        n1, n2, discounted = normal_cdf(d1), normal_cdf(d1 - spread), x * exp(-rate * t)
        call[i] = s * n1 - discounted * n2 + SALTf0
        put[i] = discounted * (1f0 - n2) - s * (1f0 - n1)
    end
    return
end
"""
BLACK_SCHOLES_C = """
__device__ float normal_cdf(float d) {
    float k = 1.0f / (1.0f + 0.2316419f * fabsf(d));
    float series = 1.781477937f + k * (-1.821255978f + k * 1.330274429f);
    float tail = 0.39894228f * expf(-0.5f * d * d) * k * (0.31938153f + k * (-0.356563782f + k * series));
    return d > 0 ? 1.0f - tail : tail;
}
extern "C" __global__ void price(float* call, float* put, const float* spot, const float* strike, const float* years,
                                 float rate, float volatility, long n) {
    long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float s = spot[i], x = strike[i], t = years[i], spread = volatility * sqrtf(t);
    float d1 = (logf(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
    float n1 = normal_cdf(d1), n2 = normal_cdf(d1 - spread), discounted = x * expf(-rate * t);
    call[i] = s * n1 - discounted * n2 + SALT.0f;
    put[i] = discounted * (1.0f - n2) - s * (1.0f - n1);
}
"""

# Each name has the Julia source, its signature and the twin.
KERNELS = {
    "vector add": (VECTOR_ADD, [VECTOR] * 3, VECTOR_ADD_C),
    "tiled matmul": (MATMUL, [MATRIX] * 3, MATMUL_C),
    "Black-Scholes": (BLACK_SCHOLES, [VECTOR] * 5 + ["Float32"] * 2, BLACK_SCHOLES_C),
}
