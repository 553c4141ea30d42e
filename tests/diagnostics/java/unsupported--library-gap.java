class Kernels {
    static void kernel(KernelContext context, IntArray out) {
        out.set(0, (int) Math.nextUp(1.0));  // HERE
    }
}
