class Kernels {
    static void kernel(KernelContext context, IntArray out) {
        if (context.globalIdx == context.localIdx) out.set(0, 1);  // HERE
    }
}
