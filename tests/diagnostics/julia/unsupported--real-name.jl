#| signature: ["DeviceVector{Float32}"]
using CUDA

function work!(x)
    i = threadIdx().x
    x[i] = rationalize(x[i])  # HERE
    return
end
