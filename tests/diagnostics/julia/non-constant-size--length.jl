#| signature: ["DeviceVector{Float32}"]
using CUDA

function work!(x)
    i = threadIdx().x
    tile = CuStaticSharedArray(Float32, length(x))  # HERE
    tile[i] = 1
    return
end
