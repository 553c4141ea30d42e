import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ReverseTest {
    private static final Path KERNEL = Path.of("kernels/Reverse.java");
    private static final int[] EIGHT = {8};

    @Test
    void reversesEightElements() throws Exception {
        float[] data = {1, 2, 3, 4, 5, 6, 7, Float.NEGATIVE_INFINITY};
        Kernsmith.run(Files.readString(KERNEL), "reverse", EIGHT, EIGHT, null, data);
        assertArrayEquals(new float[] {Float.NEGATIVE_INFINITY, 7, 6, 5, 4, 3, 2, 1}, data);
    }

    @Test
    void needsItsBarrier() throws Exception {
        String source = Files.readString(KERNEL).replace("context.localBarrier();", "");
        AssertionError error = assertThrows(
                AssertionError.class, () -> Kernsmith.run(source, "reverse", EIGHT, EIGHT, null, new float[8]));
        assertTrue(error.getMessage().contains("data-race"), error.getMessage());
    }
}
