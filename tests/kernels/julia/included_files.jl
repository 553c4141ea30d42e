#| filename: "src/kernels/blend.jl"
#| loaded_by: "src/Blends.jl"
#| files: {"src/Blends.jl": "module Blends\nusing KernelAbstractions, Weights\ninclude(\"util.jl\")\ninclude(joinpath(\"kernels\", \"blend.jl\"))\nend",
#|   "src/util.jl": "mix(a, b; weight = WEIGHT) = muladd(weight, b - a, a)",
#|   "deps/Weights/src/Weights.jl": "module Weights\nexport WEIGHT\nconst WEIGHT = 0.25f0\nend"}
#| signature: ["typeof(max)", "DeviceVector{Float32}", "DeviceVector{Float32}", "DeviceVector{Float32}"]
#| size: [2]
#| args: [null, [0, 0], [1, 8], [5, 4]]
#| expect: {"1": [4.0, 8]}
@kernel function blend!(op, out, inputs...)
    i = @index(Global)
    values = map(a -> a[i], inputs)
    out[i] = mix(op(values...), first(values))
end
