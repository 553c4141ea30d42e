#| signature: ["DeviceVector{Float32}"]
using CUDA
halve(n::Integer) = n ÷ 2
twice(v) = 4halve(v)  # HERE

function work!(x)
    i = threadIdx().x
    x[i] = twice(x[i])
    return
end
