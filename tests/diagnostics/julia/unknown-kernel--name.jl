#| signature: ["DeviceVector{Float32}"]
#| kernel: "work"
using CUDA

function work!(x)
    i = threadIdx().x
    x[i] = 1
    return
end
