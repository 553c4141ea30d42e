function saxpy(y, x)
    i = get_global_id()
    @inbounds y[i] += 2.0f0 * x[i]
    return
end

function stencil(out, a)
    i, j = get_global_id(1), get_global_id(2)
    @inbounds if 1 < i < size(a, 1) && 1 < j < size(a, 2)
        out[i, j] = 0.25f0 * (a[i - 1, j] + a[i + 1, j] + a[i, j - 1] + a[i, j + 1])
    end
    return
end

function reduction(sums, x)
    partial = CuStaticSharedArray(Float32, 256)
    t = get_local_id()
    @inbounds partial[t] = x[get_global_id()]
    barrier()
    width = 128
    while width > 0
        @inbounds if t <= width
            partial[t] += partial[t + width]
        end
        barrier()
        width >>= 1
    end
    @inbounds if t == 1
        sums[get_group_id()] = partial[1]
    end
    return
end

function matmul(c, a, b)
    left, right = CuStaticSharedArray(Float32, (16, 16)), CuStaticSharedArray(Float32, (16, 16))
    i, j, x, y = get_global_id(1), get_global_id(2), get_local_id(1), get_local_id(2)
    total = 0.0f0
    @inbounds for start in 0:16:size(a, 2) - 1
        left[x, y] = a[i, start + y]
        right[x, y] = b[start + x, j]
        barrier()
        for k in 1:16
            total = muladd(left[x, k], right[k, y], total)
        end
        barrier()
    end
    @inbounds c[i, j] = total
    return
end
