#| signature: ["DeviceVector{Float32}"]
#| size: [4]
#| args: [[4, -1, 0.25, -9]]
#| expect: {"0": [2.0, -1.0, 0.5, -1.0]}
using KernelAbstractions

root(v) = v < 0 ? nothing : sqrt(v)

@kernel function roots!(x)
    i = @index(Global)
    r = root(x[i])
    total = 0
    if r !== nothing
        total += r
    end
    x[i] = total isa Int ? -1 : total
end
