#| signature: ["SubArray{Float32,1,oneDeviceMatrix{Float32,1},Tuple{oneDeviceVector{CartesianIndex{2},1}},false}", "Float32"]
#| size: [4]
#| args: [{"parent": [[0, 5, 6], [7, 0, 0]], "indices": [[[1, 1], [2, 2], [2, 3]]], "offset1": 0, "stride1": 0}, 1]
#| expect: {"0": {"parent": [[1.0, 5, 6], [7, 1, 1]], "indices": [[[1, 1], [2, 2], [2, 3]]]}}
function fill_view!(dest, value)
    i = get_global_id()
    i <= length(dest) && @inbounds dest[i] = value
    return
end
