#| signature: ["DeviceVector{Float32}", "Float32"]
#| size: [3]
#| args: [[1, -2, 0.5], 3]
#| expect: {"0": [3.0, 6, 1.5]}
#| warnings: ["boxed-capture"]
@kernel function scale!(x, factor)
    i = @index(Global)
    k = factor
    if x[i] < 0
        k = -k
    end
    times = v -> v * k
    x[i] = times(x[i])
end
