/* Text in one canonical form, so that two outputs compare as bytes. _squeeze.py is the other end. */
#include <stddef.h>
#include <string.h>

#define BLOCK 256

/* Writes `text` to `out` with each run of whitespace as one space, and returns the length. With
 * `fold` 32, capitals become small letters. `after_space` tells how the text before it ended. */
size_t squeeze(const unsigned char *text, size_t size, unsigned char *out, int fold, int after_space) {
    unsigned char plain[BLOCK + 1] = {after_space ? ' ' : 0}, *end = out;
    for (size_t done = 0, count; done < size; done += count, plain[0] = plain[count]) {
        count = size - done < BLOCK ? size - done : BLOCK;
        /* These two loops have no branches, so that the compiler turns them into vector code. */
        for (size_t at = 0; at < count; at++) {
            unsigned char c = text[done + at];
            c |= (unsigned char)(c - 'A') < 26 ? fold : 0;
            plain[at + 1] = (unsigned char)(c - '\t') < 5 ? ' ' : c;
        }
        unsigned char repeats[BLOCK], any = 0;
        for (size_t at = 0; at < count; at++) any |= repeats[at] = (plain[at] == ' ') & (plain[at + 1] == ' ');
        if (!any) {
            memcpy(end, plain + 1, count);
            end += count;
            continue;
        }
        for (size_t at = 0; at < count; at++) {
            *end = plain[at + 1];
            end += 1 - repeats[at];
        }
    }
    return end - out;
}
