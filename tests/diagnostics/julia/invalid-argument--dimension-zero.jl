#| signature: ["DeviceVector{Float32}"]
using CUDA

function work!(x)
    i = threadIdx().x
    x[get_global_id(0)] = 1  # HERE
    return
end
