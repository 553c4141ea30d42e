#| signature: ["DeviceVector{Float32}"]
using CUDA

function work!(x)
    i = threadIdx().x
    x[i] = round(x[i], digits = 2)  # HERE
    return
end
