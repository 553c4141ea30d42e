#| signature: ["DeviceVector{Float32}"]
using CUDA
using NNlib

function work!(x)
    i = threadIdx().x
    x[i] = relu(x[i])  # HERE
    return
end
