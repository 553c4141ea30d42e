#| signature: ["DeviceVector{Float32}"]
using CUDA

function work!(x)
    i = threadIdx().x
    if x[1] > 0  # HERE
        x[1] = 0
    return
end
