#| signature: ["DeviceVector{Float32}"]
using CUDA

function work!(x)
    i = threadIdx().x
    @cuprintf("%d\n", x[i])  # HERE
    return
end
