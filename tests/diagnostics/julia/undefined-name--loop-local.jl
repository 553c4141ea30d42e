#| signature: ["DeviceVector{Float32}"]
using CUDA

function work!(x)
    i = threadIdx().x
    for k in 1:3
        total = k
    end
    x[i] = total  # HERE
    return
end
