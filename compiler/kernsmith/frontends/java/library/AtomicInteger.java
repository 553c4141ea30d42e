// As an argument, it is an array of one `int`.
@Storage("1 C 1")
final class AtomicInteger {
    @Primitive("flat") private native int[] data();
    @Indexed @Primitive("atomic add") private static native int add(int[] cell, int index, int delta);
    @Indexed @Primitive("atomic swap") private static native int swap(int[] cell, int index, int value);
    @Indexed @Primitive("compare_swap") private static native int exchange(int[] cell, int index, int expected, int value);

    int getAndAdd(int delta) { return add(data(), 0, delta); }
    int addAndGet(int delta) { return getAndAdd(delta) + delta; }
    int get() { return getAndAdd(0); }
    int getAndIncrement() { return getAndAdd(1); }
    int getAndDecrement() { return getAndAdd(-1); }
    int incrementAndGet() { return addAndGet(1); }
    int decrementAndGet() { return addAndGet(-1); }
    int getAndSet(int value) { return swap(data(), 0, value); }
    void set(int value) { getAndSet(value); }
    boolean compareAndSet(int expected, int value) { return exchange(data(), 0, expected, value) == expected; }
}
