#| signature: ["CuArray{Particle{Float32},1,CUDA.DeviceMemory}", "Wind", "Bool", "typeof(max)", "NTuple{2,Int8}"]
#| size: [4]
#| local: [2]
#| args: [[{"alive": true, "at": [1, 2], "spin": [0, 1], "age": 7}, {"alive": false, "at": [3, 4], "spin": [2, 0], "age": 65535}],
#|   {"push": [0.5, -9], "tag": {"value": null}}, true, null, [1, 2]]
#| expect: {"0": {"0": {"alive": false, "at": [1.5, 0.0], "spin": [-1.0, 0], "age": 10}, "1": {"alive": true, "at": [3.5, 0.0], "spin": [0.0, 2], "age": 2}}}
using CUDA

struct Particle{T}
    alive::Bool
    at::NTuple{2,T}
    spin::Complex{T}
    age::UInt16
end
struct Tag
    value::Nothing
end
struct Wind
    push::Tuple{Float32,Float64}
    tag::Tag
end

function blow!(particles, wind, flips, limit, years)
    i = (blockIdx().x - 1i32) * blockDim().x + threadIdx().x
    i > length(particles) && return
    p = particles[i]
    particles[i] = Particle{Float32}(p.alive ⊻ flips, limit.(p.at .+ wind.push, 0), p.spin * im, (p.age + sum(years)) % UInt16)
    return
end
