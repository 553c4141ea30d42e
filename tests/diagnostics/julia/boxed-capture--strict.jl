#| signature: ["DeviceVector{Float32}"]
#| options: {"strict": true}
using CUDA

function work!(x)
    i = threadIdx().x
    k = 1
    k += i
    x[i] = (() -> k)()  # HERE
    return
end
