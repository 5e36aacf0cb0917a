import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.*;

/** Uses what most tests use, so that the classes for it are archived. One fails on purpose. */
class ExampleTest {
    private List<String> names;

    @BeforeEach
    void setUp() {
        names = new ArrayList<>(List.of("a"));
    }

    @Test
    @Timeout(30)
    @DisplayName("An example")
    void passes() {
        assertAll(() -> assertTrue(names.contains("a")), () -> assertEquals(1.0, names.size(), 0.1));
        assertThrows(IndexOutOfBoundsException.class, () -> names.get(1));
    }

    @Nested
    class Inner {
        @ParameterizedTest
        @CsvSource("1, b")
        void fails(int number, String name) {
            assertEquals(name + number, names.get(0));
        }
    }
}
