#| signature: ["DeviceMatrix{Int8}", "Int64", "Int64"]
#| size: [4, 4]
#| local: [2, 2]
#| args: [[[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]], 1, 3]
#| expect: {"0": [[1, 1, 1, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]}
function corner!(x, n, m)
    i, j = get_global_id(1), get_global_id(2)
    if (i + 2 <= m) & (j - 2 <= n)
        @inbounds x[i, j] = 1
    end
    return
end
