class Kernels {
    static void kernel(KernelContext context, IntArray out) {
        out.set(0, Helpers.mix(out.get(0)));  // HERE
    }
}
