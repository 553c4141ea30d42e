//| size: [2]
//| args: [null, [3, 0]]
//| fault: "kernel-exception"
class Kernels {
    static void divide(KernelContext context, int[] a) {
        a[context.globalIdx] = 12 / a[context.globalIdx];  // HERE
    }
}
