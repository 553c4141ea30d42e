#| signature: ["DeviceMatrix{Int64}", "Val{3}"]
#| size: [2]
#| args: [[[3, 1, 2], [9, 8, 7]], null]
#| expect: {"0": [[1, 2, 3], [7, 8, 9]]}
@kernel inbounds = true function sort_rows!(A, ::Val{N}) where {N}
    i = @index(Global)
    row = @private eltype(A) (N,)
    @unroll for j in 1:N
        row[j] = A[i, j]
    end
    @synchronize
    for j in 2:N, k in j:-1:2
        row[k - 1], row[k] = minmax(row[k - 1], row[k])
    end
    for j in axes(A, 2)
        A[i, j] = row[j]
    end
end
