#| signature: ["DeviceVector{Float32}"]
using CUDA
gain = 2f0

function work!(x)
    i = threadIdx().x
    x[i] *= gain  # HERE
    return
end
