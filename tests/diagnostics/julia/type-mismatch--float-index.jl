#| signature: ["DeviceVector{Float32}"]
using CUDA

function work!(x)
    i = threadIdx().x
    x[i] = x[i / 2]  # HERE
    return
end
