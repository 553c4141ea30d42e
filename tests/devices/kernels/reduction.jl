function group_sums!(sums, x)
    t = threadIdx().x
    partial = CuStaticSharedArray(Float32, 64)
    partial[t] = x[(blockIdx().x - 1) * 64 + t]
    sync_threads()
    width = 32
    while width > 0
        if t <= width
            partial[t] += partial[t + width]
        end
        sync_threads()
        width ÷= 2
    end
    if t == 1
        sums[blockIdx().x] = partial[1]
    end
    return
end
