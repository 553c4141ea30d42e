#| signature: ["DeviceVector{Float32}"]
using CUDA

function work!(x)
    i = threadIdx().x
    if i < 4
        sync_threads()  # HERE
        x[i] = 0
    end
    return
end
