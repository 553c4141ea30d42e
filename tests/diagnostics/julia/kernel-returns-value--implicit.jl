#| signature: ["CuDeviceVector{Float32,1}"]
function bump!(x)
    i = threadIdx().x
    x[i] += 1f0  # HERE
end
