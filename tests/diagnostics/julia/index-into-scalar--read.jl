#| signature: ["DeviceVector{Float32}"]
using CUDA

function work!(x)
    i = threadIdx().x
    x[i] = x[i][i]  # HERE
    return
end
