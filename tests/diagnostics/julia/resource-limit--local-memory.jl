#| signature: ["DeviceVector{Float32}"]
#| options: {"max_local_memory": 49152}
using CUDA

function work!(x)
    i = threadIdx().x
    tile = CuStaticSharedArray(Float64, 7001)  # HERE
    tile[i] = x[i]
    return
end
