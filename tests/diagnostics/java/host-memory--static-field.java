class Kernels {
    static Integer last;

    static void kernel(KernelContext context, IntArray out) {
        last = context.globalIdx;  // HERE
    }
}
