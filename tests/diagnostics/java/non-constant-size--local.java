class Kernels {
    static void kernel(KernelContext context, IntArray out, int width) {
        int[] tile = context.allocateIntLocalArray(width * context.localGroupSizeX);  // HERE
        tile[0] = 1;
    }
}
