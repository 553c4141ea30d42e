#| signature: ["MtlDeviceVector{Int32,1}", "MtlDeviceVector{Int32,1}"]
#| size: [4]
#| local: [2]
#| args: [[1, 2, 3, 4], [0]]
#| expect: {"0": [2, 1, 4, 3], "1": [16]}
using Metal

function pairs!(x, total)
    i, t = thread_position_in_grid_1d(), thread_position_in_threadgroup().x
    tile = MtlThreadGroupArray(Int32, 2)
    tile[t] = x[i]
    threadgroup_barrier(Metal.MemoryFlagThreadGroup)
    x[i] = tile[3 - t]
    Metal.atomic_fetch_add_explicit(pointer(total, 1), threads_per_grid().x % Int32)
    return
end
