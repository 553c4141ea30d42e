#| signature: ["DeviceVector{Float32}"]
using CUDA

function work!(x)
    i = threadIdx().x
	θ = 1f0; x[i] = θ * lenght(x)  # HERE
	x[i] += thetа  # HERE
    return
end
