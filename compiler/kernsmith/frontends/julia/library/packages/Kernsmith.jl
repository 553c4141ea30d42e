# Names that every file sees, last of all: the vendor-neutral arrays, and some that kernels use without importing.
export DeviceArray, DeviceVector, DeviceMatrix, i32, @unroll
export SVector, SMatrix, SArray, MVector, MMatrix, MArray, @SVector, @SMatrix, @MVector, @MMatrix
export dot, cross, norm, normalize
import CUDA: i32
using KernelAbstractions.Extras, LinearAlgebra, StaticArrays
