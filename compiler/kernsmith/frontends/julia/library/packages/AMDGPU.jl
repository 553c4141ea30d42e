import KernelAbstractions
const Device = AMDGPU
const ROCDeviceArray = DeviceArray
const ROCDeviceVector = DeviceVector
const ROCDeviceMatrix = DeviceMatrix
const ROCArray = HostHandle
const ROCVector = HostVector
const ROCMatrix = HostMatrix

workitemIdx() = __triple(UInt32, :local_id, 1)
workgroupIdx() = __triple(UInt32, :group_id, 1)
workgroupDim() = __triple(UInt32, :local_size, 0)
gridGroupDim() = __triple(UInt32, :group_count, 0)
gridItemDim() = __global_sizes(UInt32)
const threadIdx = workitemIdx
const blockIdx = workgroupIdx
const blockDim = workgroupDim

sync_workgroup() = __barrier()
sync_workgroup_count(flag) = __barrier_count(flag)
sync_workgroup_and(flag) = __barrier_all(flag)
sync_workgroup_or(flag) = __barrier_any(flag)

struct ROCBackend <: KernelAbstractions.GPU end
