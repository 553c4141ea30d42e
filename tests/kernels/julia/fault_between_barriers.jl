#| signature: ["DeviceVector{Float32}", "DeviceVector{Int64}"]
#| size: [8]
#| local: [4]
#| args: [[1, 2, 3, 4, 5, 6, 7, 8], [1, 2, 3, 4, 5, 90000000000, 7, 8]]
#| fault: "out-of-bounds"
function gather!(x, from)
    tile = oneLocalArray(Float32, 4)
    t, i = get_local_id(), get_global_id()
    for round in 1:length(x)
        tile[t] = round == 2 ? x[from[i]] : 0f0  # HERE
        barrier(1)
        value = tile[5 - t]
        barrier(1)
        round == 7 && (x[i] = value)
    end
    return
end
