@Host
final class System {
$for(boolean, byte, short, char, int, long, float, double){
    // The order is the one that is right if the two arrays are the same.
    static void arraycopy($X[] source, int from, $X[] target, int to, int count) {
        for (int n = 0; n < count; n++) {
            int k = from < to ? count - 1 - n : n;
            target[to + k] = source[from + k];
        }
    }
}$
}
