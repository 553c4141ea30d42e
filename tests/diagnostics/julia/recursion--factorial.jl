#| signature: ["DeviceVector{Float32}"]
using CUDA
fact(n) = n < 2 ? one(n) : n * fact(n - one(n))  # HERE

function work!(x)
    i = threadIdx().x
    x[i] = fact(i)
    return
end
