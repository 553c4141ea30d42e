class Kernels {
    static class Base { int value() { return 1; } int same() { return 3; } }
    static class Derived extends Base { int value() { return 2; } }

    static void kernel(KernelContext context, IntArray out) {
        Base base = new Derived();
        out.set(0, new Base().value() + base.same());
        out.set(1, base.value());  // HERE
    }
}
