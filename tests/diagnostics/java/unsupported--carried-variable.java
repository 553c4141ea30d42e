class Kernels {
    static void kernel(IntArray a, IntArray b) {
        int next = 0;
        for (@Parallel int i = 0; i < a.getSize(); i++) a.set(i, next++);  // HERE
    }
}
