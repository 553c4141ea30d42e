#| signature: ["DeviceVector{Float32}", "State"]
mutable struct State
    rate::Float32
end
function work!(x, state)  # HERE
    x[threadIdx().x] *= state.rate
    return
end
