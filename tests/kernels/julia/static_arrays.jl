#| signature: ["DeviceVector{Float32}", "DeviceVector{SVector{3,Float32}}", "SMatrix{2,2,Float32,4}", "DeviceVector{Point}"]
#| size: [1]
#| args: [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [[3, 0, 4], [0, 0, 0], [0, 0, 0]], [1, 3, 2, 4], [{"x": 1, "y": 2}]]
#| expect: {"0": [5.0, 25, 3, 11, -2, 1.5, 22, 5, 27, 0.8, 2, 7, 12, 24, 11, 6, 7, 12, 9, 1],
#|   "1": [[3.0, 0, 4], [0, -3, 0], [8, 4, 12]], "3": {"0": {"x": 3.0, "y": 6.0}}}
using KernelAbstractions, StaticArrays, LinearAlgebra

struct Point <: FieldVector{2,Float32}
    x::Float32
    y::Float32
end

@kernel function algebra!(out, vectors, M, points)
    i = @index(Global)
    v, u = vectors[i], @SVector [1f0, 2f0]
    vectors[2] = cross(v, SVector(0f0, 0f0, 1f0))
    vectors[3] = 2 .* v .+ SA[2, 4, 4]
    points[i] += 2points[i]
    scratch = MVector{4,Int32}(undef)
    for k in 1:4
        scratch[k] = k * i
    end
    scratch .*= 2
    scratch[i + 1] += 3
    counts = @MMatrix zeros(Float32, 2, 3)
    counts[i, :] .= 4
    x, _, z = v
    results = (
        norm(v), v ⋅ v, v.x, (M * u)[2], det(M), inv(M)[2, 1], (M * M)[2, 2], tr(M), u' * M * u, normalize(v)[3],
        M'[2, 1], x + z, sum(counts), det(@SMatrix [2 0 1; 0 3 5; 0 0 4]), (M * (M \ SVector(5, 11)))[2], sum(M[:, 2]),
        scratch[2], sum(@SVector [k * v[1] for k in (1, 3)]), Base.setindex(v, 9, i)[1], (one(M) + zero(M))[2, 2],
    )
    for k in 1:length(results)
        out[k] = results[k]
    end
end
