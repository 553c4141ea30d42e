#| signature: ["DeviceVector{Int32}"]
#| size: [1]
#| args: [[0, 0]]
#| fault: "out-of-bounds"
plain(x, i) = x[i]  # HERE

function peek!(x)
    @inbounds x[1] = plain(x, get_global_id() + 2)
    return
end
