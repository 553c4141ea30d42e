class Kernels {
    static void kernel(IntArray a, IntArray b) {
        for (@Parallel int i = 0; i < a.getSize(); i++) {
            b.set(0, b.get(0) + a.get(i));  // HERE
            if (a.get(i) > b.get(1)) b.set(1, a.get(i));  // HERE
        }
    }
}
