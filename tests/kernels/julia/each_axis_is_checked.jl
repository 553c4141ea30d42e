#| signature: ["DeviceMatrix{Int32}"]
#| size: [3]
#| args: [[[0, 0], [0, 0]]]
#| fault: "out-of-bounds"
function column!(A)
    A[threadIdx().x, 1] = 1  # HERE
    return
end
