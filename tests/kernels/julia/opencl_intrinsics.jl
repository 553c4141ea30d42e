#| signature: ["CLDeviceMatrix{Int64,1}", "CLDeviceVector{UInt32,1}"]
#| size: [4, 2]
#| local: [2, 2]
#| args: [[[0, 0], [0, 0], [0, 0], [0, 0]], [0, 0]]
#| expect: {"0": [[621, 221], [521, 121], [822, 422], [722, 322]], "1": [8, 4]}
using OpenCL

function places!(out, counts)
    tile = CLLocalArray(Int, (2, 2))
    tile[get_local_linear_id()] = get_global_linear_id()
    barrier(OpenCL.LOCAL_MEM_FENCE)
    opposite = tile[3 - get_local_id(1), 3 - get_local_id(2)]
    out[get_global_id(), get_global_id(2)] = 100opposite + 10get_num_groups(1) + get_group_id(1)
    OpenCL.atomic_inc!(pointer(counts))
    OpenCL.@atomic counts[2] = max(counts[2], get_global_size())
    return
end
