class Kernels {
    static void kernel(KernelContext context, IntArray out) {
        out.set(0, out.length);  // HERE
    }
}
