//| options: {"fp64": false}
class Kernels {
    static void kernel(KernelContext context, FloatArray out) {
        out.set(0, (float) (out.get(0) * 0.1));  // HERE
    }
}
