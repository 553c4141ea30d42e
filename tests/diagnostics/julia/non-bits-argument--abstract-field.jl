#| signature: ["DeviceVector{Float32}", "Params"]
struct Params
    steps::Int
    rate::Real
end
function work!(x, p)  # HERE
    x[threadIdx().x] *= p.rate
    return
end
