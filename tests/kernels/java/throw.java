//| size: [2]
//| args: [null, [3, -1]]
//| fault: "kernel-exception"
class Kernels {
    static void check(KernelContext context, int[] a) {
        assert a.length > 100 : "assertions are off";
        if (a[context.globalIdx] < 0) throw new IllegalStateException("bad " + a[0]);  // HERE
    }
}
