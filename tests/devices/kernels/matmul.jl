@kernel function matmul!(C, A, B)
    row, col = @index(Global, NTuple)
    r, c = @index(Local, NTuple)
    left = @localmem Float32 (4, 4)
    right = @localmem Float32 (4, 4)
    total = 0.0f0
    for start in 0:4:size(A, 2) - 1
        left[r, c] = A[row, start + c]
        right[r, c] = B[start + r, col]
        @synchronize
        for k in 1:4
            total += left[r, k] * right[k, c]
        end
        @synchronize
    end
    C[row, col] = total
end
