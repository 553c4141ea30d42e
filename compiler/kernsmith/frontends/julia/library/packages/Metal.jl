import KernelAbstractions
const MtlDeviceArray = DeviceArray
const MtlDeviceVector = DeviceVector
const MtlDeviceMatrix = DeviceMatrix
const MtlArray = HostHandle
const MtlVector = HostVector
const MtlMatrix = HostMatrix
const MtlThreadGroupArray = __local_array

thread_position_in_grid() = __triple(UInt32, :global_id, 1)
thread_position_in_threadgroup() = __triple(UInt32, :local_id, 1)
threadgroup_position_in_grid() = __triple(UInt32, :group_id, 1)
threads_per_threadgroup() = __triple(UInt32, :local_size, 0)
threadgroups_per_grid() = __triple(UInt32, :group_count, 0)
threads_per_grid() = __global_sizes(UInt32)
const dispatch_threads_per_threadgroup = threads_per_threadgroup
thread_index_in_threadgroup() = (__local_linear() + 1) % UInt32
for (all, one, two, three) in (
    (:thread_position_in_grid, :thread_position_in_grid_1d, :thread_position_in_grid_2d, :thread_position_in_grid_3d),
    (:thread_position_in_threadgroup, :thread_position_in_threadgroup_1d, :thread_position_in_threadgroup_2d, :thread_position_in_threadgroup_3d),
    (:threadgroup_position_in_grid, :threadgroup_position_in_grid_1d, :threadgroup_position_in_grid_2d, :threadgroup_position_in_grid_3d),
    (:threads_per_threadgroup, :threads_per_threadgroup_1d, :threads_per_threadgroup_2d, :threads_per_threadgroup_3d),
    (:threadgroups_per_grid, :threadgroups_per_grid_1d, :threadgroups_per_grid_2d, :threadgroups_per_grid_3d),
    (:threads_per_grid, :threads_per_grid_1d, :threads_per_grid_2d, :threads_per_grid_3d),
)
    @eval $one() = $all().x
    @eval $two() = (x = $all().x, y = $all().y)
    @eval $three() = $all()
end

const MemoryFlagNone = UInt32(0)
const MemoryFlagDevice = UInt32(1)
const MemoryFlagThreadGroup = UInt32(2)
threadgroup_barrier(flags = MemoryFlagNone) = __barrier()

import CUDA: atomic_add! as atomic_fetch_add_explicit, atomic_sub! as atomic_fetch_sub_explicit
import CUDA: atomic_min! as atomic_fetch_min_explicit, atomic_max! as atomic_fetch_max_explicit
import CUDA: atomic_and! as atomic_fetch_and_explicit, atomic_or! as atomic_fetch_or_explicit
import CUDA: atomic_xor! as atomic_fetch_xor_explicit, atomic_xchg! as atomic_exchange_explicit
import CUDA: atomic_cas! as atomic_compare_exchange_weak_explicit, rsqrt
atomic_load_explicit(p::LLVMPtr) = __atomic_load(p)
atomic_store_explicit(p::LLVMPtr{T}, x::T) where {T} = (__atomic_swap(p, x); nothing)
atomic_fetch_op_explicit(p::LLVMPtr, op::Function, x) = last(__atomic_modify(p, op, x))

threads_per_simdgroup() = UInt32(32)
const thread_execution_width = threads_per_simdgroup
thread_index_in_simdgroup() = __lane() + 0x1
simdgroup_index_in_threadgroup() = (__local_linear() >> 5 + 1) % UInt32
simdgroups_per_threadgroup() = cld(__group_length(), 32) % UInt32
simdgroup_barrier(flags = MemoryFlagNone) = __warp_sync(__warp_active())
simd_shuffle(x, lane::Integer) = __shuffle_from(__warp_active(), x, lane - 1, 32)
simd_shuffle_up(x, delta::Integer) = __shuffle_up(__warp_active(), x, delta, 32)
simd_shuffle_down(x, delta::Integer) = __shuffle_down(__warp_active(), x, delta, 32)
simd_shuffle_xor(x, bits::Integer) = __shuffle_xor(__warp_active(), x, bits, 32)

struct MetalBackend <: KernelAbstractions.GPU end
simd_ballot(flag::Bool) = UInt64(__ballot(__warp_active(), flag))

module AS
const Device = 1
const ThreadGroup = 3
end
