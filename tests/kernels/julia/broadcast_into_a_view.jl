#| signature: ["SubArray{Float32, 1, oneAPI.oneDeviceMatrix{Float32, 1}, Tuple{oneDeviceVector{CartesianIndex{2}, 1}}, false}",
#|   "Base.Broadcast.Broadcasted{oneAPI.oneArrayStyle{1, oneAPI.oneL0.DeviceBuffer}, Tuple{Base.OneTo{Int64}}, typeof(+), Tuple{Float32, Base.Broadcast.Extruded{oneDeviceVector{Int32, 1}, Tuple{Bool}, Tuple{Int64}}}}"]
#| size: [2]
#| args: [{"parent": [[0, 5], [7, 0]], "indices": [[[1, 1], [2, 2]]], "offset1": 0, "stride1": 0},
#|   {"style": {}, "args": [1, {"x": [10, 20], "keeps": [true], "defaults": [1]}], "axes": [{"stop": 2}]}]
#| expect: {"0": {"parent": [[11.0, 5], [7, 21]]}}
@kernel function fill_each!(dest, bc)
    I = @index(Global, Cartesian)
    dest[I] = bc[I]
end
