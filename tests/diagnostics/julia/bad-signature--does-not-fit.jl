#| signature: ["DeviceVector{Float64}"]
function work!(x::CuDeviceVector{Float32})  # HERE
    x[threadIdx().x] = 1
    return
end
