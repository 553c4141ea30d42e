#| signature: ["DeviceVector{Float32}"]
using CUDA

function work!(x)
    i = threadIdx().x
    w = [1f0, 2f0]  # HERE
    x[i] = w[i]
    return
end
