#| signature: ["DeviceVector{Float32}"]
function first_of(x)
    threadIdx().x > 1 && return
    return x[1]  # HERE
end
