function running_sums!(x)
    t = threadIdx().x
    sums = CuStaticSharedArray(Float32, 16)
    sums[t] = x[t]
    sync_threads()
    for level in 0:3
        earlier = t > 1 << level ? sums[t - 1 << level] : 0.0f0
        sync_threads()
        sums[t] += earlier
        sync_threads()
    end
    x[t] = sums[t]
    return
end
