#| signature: ["DeviceVector{Float32}"]
using CUDA

function work!(x)
    i = threadIdx().x
    if x[i]  # HERE
        x[i] = (1, 2) + 1  # HERE
    end
    x[i] = threadIdx().w  # HERE
    x[i] = x(i)  # HERE
    return
end
