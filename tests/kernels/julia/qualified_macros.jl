#| signature: ["DeviceMatrix{Int64}"]
#| size: [5, 2]
#| local: [4, 1]
#| args: [[[1, 2], [3, 4], [5, 6], [7, 8], [9, 10]]]
#| expect: {"0": [[3, 10], [8, 15], [13, 20], [18, 25], [23, 30]]}
import KernelAbstractions as KA
using KernelAbstractions: @index as @where

const Kernels = KA

Kernels.@kernel function double!(A)
    I = KA.@index(Global, Linear)
    A[I] = 2 * A[I] + @where(Global)
end

double!(KA.CPU(), 4)(ones(Int, 5, 2), ndrange = (5, 2))
