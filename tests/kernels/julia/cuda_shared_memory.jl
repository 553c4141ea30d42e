#| signature: ["CuDeviceVector{Int32,1}", "CuDeviceVector{Int32,1}"]
#| size: [8]
#| local: [4]
#| dynamic_local_bytes: 48
#| args: [[1, 2, 3, 4, 5, 6, 7, 8], [0, 0, 0, 0, 0, 0, 0, 0]]
#| expect: {"0": [444, 333, 222, 111, 888, 777, 666, 555], "1": [2, 2, 2, 2, 12, 12, 12, 12]}
using CUDA

function mirror!(x, votes)
    t, n = threadIdx().x, blockDim().x
    i = (blockIdx().x - 1) * n + t
    ones = CuStaticSharedArray(Int32, 4)
    tens = CuDynamicSharedArray(Float64, n)
    hundreds = @cuDynamicSharedMem(Int32, n, n * sizeof(Float64))
    ones[t], tens[t], hundreds[t] = x[i], 10x[i], 100x[i]
    votes[i] = sync_threads_count(Int32(isodd(x[i]))) + 10sync_threads_and(x[i] > 2)
    x[i] = ones[n + 1 - t] + tens[n + 1 - t] + hundreds[n + 1 - t]
    return
end
