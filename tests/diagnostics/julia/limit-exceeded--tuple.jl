#| signature: ["DeviceVector{Float32}"]
using CUDA

function work!(x)
    i = threadIdx().x
    x[i] = ntuple(identity, 100000)[i]  # HERE
    return
end
