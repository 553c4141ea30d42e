//| size: [1]
//| args: [null, [[1, 2]], [0]]
//| fault: "kernel-exception"
class Kernels {
    static void first(KernelContext context, VectorFloat2 in, FloatArray out) {
        Float2 found = null;
        for (int k = 0; k < in.getLength(); k++) if (in.get(k).getX() > 5) found = in.get(k);
        out.set(0, found.getY());  // HERE
    }
}
