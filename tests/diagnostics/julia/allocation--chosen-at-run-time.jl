#| signature: ["DeviceVector{Float32}"]
using CUDA

function work!(x)
    i = threadIdx().x
    a = Ref(1f0)  # HERE
    b = Ref(2f0)  # HERE
    (i > 1 ? a : b)[] = 3
    x[i] = a[]
    return
end
