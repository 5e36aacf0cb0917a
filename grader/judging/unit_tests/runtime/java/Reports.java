package grader.units;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Writes each report as a line of JSON after the job's secret word; see ../../reports.py. */
final class Reports {
    private final OutputStream channel;
    private final String word;

    Reports(OutputStream channel, String word) {
        this.channel = channel;
        this.word = word;
    }

    void write(String event, Map<String, ?> fields) {
        StringJoiner line = new StringJoiner(",", "\n" + word + "{", "}\n");
        line.add("\"event\":" + json(event));
        for (Map.Entry<String, ?> field : fields.entrySet()) {
            line.add(json(field.getKey()) + ":" + json(field.getValue()));
        }
        try {
            channel.write(line.toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static String json(Object value) {
        if (value instanceof List) {
            StringJoiner items = new StringJoiner(",", "[", "]");
            for (Object item : (List<?>) value) {
                items.add(json(item));
            }
            return items.toString();
        }
        if (!(value instanceof String)) {
            return String.valueOf(value);
        }
        StringBuilder text = new StringBuilder("\"");
        for (char letter : ((String) value).toCharArray()) {
            if (letter < ' ' || letter == '"' || letter == '\\') {
                text.append(letter < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(letter));
            } else {
                text.append(letter);
            }
        }
        return text.append('"').toString();
    }
}
