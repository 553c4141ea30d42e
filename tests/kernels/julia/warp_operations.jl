#| signature: ["DeviceVector{Float64}", "DeviceVector{Int64}"]
#| size: [64]
#| local: [64]
#| args: [[0, 0], [0, 0, 0, 0, 0, 0, 0, 0]]
#| expect: {"0": [264.0, 776], "1": [35, 41, 41, 44, 1431655765, 1, 0, 255]}
using CUDA

function warps!(sums, seen)
    t = threadIdx().x
    total = t / 2
    for step in (16, 8, 4, 2, 1)
        total += shfl_down_sync(FULL_MASK, total, step)
    end
    laneid() == 1 && (sums[cld(t, warpsize())] = total)
    sync_warp()
    results = (
        shfl_sync(FULL_MASK, t, 3), shfl_up_sync(FULL_MASK, t, 1, 8), shfl_down_sync(FULL_MASK, Int(t), 9, 16),
        shfl_xor_sync(FULL_MASK, Int8(t), 3), vote_ballot_sync(FULL_MASK, isodd(t)), vote_any_sync(FULL_MASK, t == 64),
        vote_all_sync(FULL_MASK, t < 64), lanemask(<),
    )
    t == 41 && for k in 1:8
        seen[k] = results[k]
    end
    return
end
