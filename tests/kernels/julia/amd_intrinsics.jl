#| signature: ["ROCDeviceVector{Float32,1}"]
#| size: [6]
#| local: [3]
#| args: [[1, 2, 3, 4, 5, 6]]
#| expect: {"0": [8.0, 8, 8, 17, 17, 17]}
using AMDGPU

function group_sums!(x)
    i = workitemIdx().x + (workgroupIdx().x - 1) * workgroupDim().x
    total = @ROCStaticLocalArray(Float32, 1)
    AMDGPU.@atomic total[1] += x[i]
    sync_workgroup()
    x[i] = total[1] + gridGroupDim().x
    return
end
