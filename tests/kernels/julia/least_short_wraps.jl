#| signature: ["DeviceVector{Int64}", "DeviceVector{Int16}"]
#| size: [1]
#| args: [[0, 0, 0], [-32768, -32768, 5]]
#| expect: {"0": [-32768, -32768, -5]}
@kernel function negate!(out, x)
    out[1], out[2], out[3] = -x[1], abs(x[2]), -x[3]
end
