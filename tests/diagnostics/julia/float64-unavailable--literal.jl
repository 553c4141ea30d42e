#| signature: ["DeviceVector{Float32}"]
#| options: {"fp64": false}
using CUDA

function work!(x)
    i = threadIdx().x
    x[i] *= 0.1  # HERE
    return
end
