#| signature: ["DeviceVector{Int32}", "DeviceVector{Int32}"]
#| size: [2]
#| args: [[1, 2], {"same_as": 0}]
#| expect: {"0": [12, 14], "1": [12, 14]}
function twice!(a, b)
    i = get_global_id()
    before = b[i]
    a[i] = 10
    a[i] = b[i] + 2before
    return
end
