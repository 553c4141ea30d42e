#| signature: ["OffsetArrays.OffsetMatrix{Int64, CuDeviceMatrix{Int64, 1}}", "LinearAlgebra.Adjoint{Int64, CuDeviceMatrix{Int64, 1}}",
#|   "PermutedDimsArray{Int64, 2, (2, 1), (2, 1), CuDeviceMatrix{Int64, 1}}", "Base.ReshapedArray{Int64, 2, UnitRange{Int64}, Tuple{}}",
#|   "CartesianIndices{2, Tuple{UnitRange{Int64}, StepRange{Int64, Int64}}}"]
#| size: [2, 2]
#| args: [{"parent": [[0, 0], [0, 0]], "offsets": [-1, 4]}, {"parent": [[1, 2], [3, 4]]}, {"parent": [[10, 20], [30, 40]]},
#|   {"parent": {"start": 1, "stop": 4}, "dims": [2, 2], "mi": []}, {"indices": [{"start": 0, "stop": 1}, {"start": 5, "step": 1, "stop": 6}]}]
#| expect: {"0": {"parent": [[1111, 333], [222, 444]]}}
@kernel function combine!(out, flipped, permuted, counted, places)
    I = @index(Global, Cartesian)
    out[places[I]] = flipped[I] + permuted[I] + 100counted[I]
    places[I] == first(CartesianIndices(out)) && @atomic out[0, 5] += 1000
end
