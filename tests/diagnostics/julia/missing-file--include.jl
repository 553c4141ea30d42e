#| signature: ["DeviceVector{Float32}"]
using CUDA
include("helpers.jl")  # HERE

function work!(x)
    i = threadIdx().x
    x[i] = helper(i)
    return
end
