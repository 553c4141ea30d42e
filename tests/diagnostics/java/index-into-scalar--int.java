class Kernels {
    static void kernel(KernelContext context, IntArray out, int size) {
        out.set(0, size[0]);  // HERE
    }
}
