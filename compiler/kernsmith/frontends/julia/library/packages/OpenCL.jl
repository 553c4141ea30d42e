using SPIRVIntrinsics
export LOCAL_MEM_FENCE, GLOBAL_MEM_FENCE, CLK_LOCAL_MEM_FENCE, CLK_GLOBAL_MEM_FENCE

const CLArray = HostHandle
const CLVector = HostVector
const CLMatrix = HostMatrix
