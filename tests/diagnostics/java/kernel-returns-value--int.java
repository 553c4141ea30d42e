class Kernels {
    static int kernel(KernelContext context) {  // HERE
        return context.globalIdx;
    }
}
