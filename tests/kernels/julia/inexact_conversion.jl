#| signature: ["DeviceVector{Int32}", "Float32"]
#| size: [2]
#| args: [[0, 0], 1.5]
#| fault: "kernel-exception"
function store!(x, value)
    x[threadIdx().x] = value  # HERE
    return
end
