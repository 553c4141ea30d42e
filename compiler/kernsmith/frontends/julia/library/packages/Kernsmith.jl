# Names that every file sees, last of all: the vendor-neutral arrays, and some that kernels use without importing.
export DeviceArray, DeviceVector, DeviceMatrix, i32, @unroll
import CUDA: i32
import KernelAbstractions.Extras: @unroll
