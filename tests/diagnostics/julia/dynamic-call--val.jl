#| signature: ["DeviceVector{Float32}"]
using CUDA

function work!(x)
    i = threadIdx().x
    x[i] = sum(ntuple(identity, Val(i)))  # HERE
    return
end
