#| kernel: "launch.shift!"
#| signature: "DeviceVector{Float32}, Float32"
#| constants: {"count": 2, "gain": "0.5f0"}
#| size: [2]
#| args: [[2, 4], 1]
#| expect: {"0": [34.0, 35]}
gain = parse(Float32, ARGS[1])

function launch(x, count)
    tile = 2^4
    offset(v) = v + tile * count
    @kernel function shift!(x, by)
        i = @index(Global)
        x[i] = offset(gain * x[i]) + by
    end
    shift!(get_backend(x))(x, 1f0; ndrange = length(x))
end
