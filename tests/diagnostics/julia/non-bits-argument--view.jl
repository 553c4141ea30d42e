#| signature: ["SubArray{Float32,1,oneDeviceMatrix{Float32,1},Tuple{Vector{CartesianIndex{2}}},false}", "Float32"]
function fill_view!(dest, value)  # HERE
    dest[get_global_id()] = value
    return
end
