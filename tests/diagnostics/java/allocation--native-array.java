class Kernels {
    static void kernel(KernelContext context, IntArray out) {
        IntArray scratch = new IntArray(4);  // HERE
        out.set(0, scratch.get(0));
    }
}
