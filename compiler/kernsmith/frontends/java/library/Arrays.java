final class Arrays {
$for(boolean, byte, short, char, int, long, float, double){
    static void fill($X[] array, $X value) { fill(array, 0, array.length, value); }
    static void fill($X[] array, int from, int to, $X value) {
        for (int i = from; i < to; i++) array[i] = value;
    }
}$
}
