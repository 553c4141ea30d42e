class Kernels {
    static void kernel(KernelContext context, IntArray out) {
        int i = context.globalIdx  // HERE
        out.set(i, 1);
    }
}
