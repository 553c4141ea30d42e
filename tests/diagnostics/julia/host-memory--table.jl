#| signature: ["DeviceVector{Float32}"]
using CUDA
const TABLE = rand(Float32, 8)

function work!(x)
    i = threadIdx().x
    x[i] = TABLE[i]  # HERE
    return
end
