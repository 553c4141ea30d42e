"""Julia, with KernelAbstractions and the device intrinsics of every GPU vendor."""
