/* Calls a student's C or C++ function, in the sandbox. ../wire.py has the protocol.
 *
 * This follows the student's own code, with the student's flags, in any standard of either
 * language. It includes no header, since one might declare a name that the student has used.
 * ../c_call.py writes grader_call(). */
#pragma GCC system_header

typedef long long grader_size;
typedef struct grader_value {
    char tag;
    grader_size size;
    long double number;
    char *text;
    struct grader_value *items;
} grader_value;

/* An argument or a result that is reached through pointers. */
typedef struct {
    int levels;  /* how many times it can be indexed */
    int arrays;  /* how many of the first levels lie in one block, as in m[][10] */
    int is_text; /* the last level is a string */
    int has_letters; /* the items are strings, each held in one char */
    int kind;    /* of an item of the last level */
    grader_size sizes[64]; /* of an item of each level */
} grader_shape;

/* The lengths of the lists at one level of a result. */
typedef struct {
    const void *at;
    int kind;
    int is_shared; /* one length holds for them all */
} grader_lengths;

/* A kind of number is its size, with these added. */
enum { GRADER_SIZE = 31, GRADER_UNSIGNED = 32, GRADER_REAL = 64, GRADER_BOOL = 128 };
#define GRADER_KIND(x) ((__typeof__(GRADER_SIZE + 0))(sizeof(x) + ((__typeof__(x))2 == 1 ? GRADER_BOOL \
    : (__typeof__(x))0.5 ? GRADER_REAL : (__typeof__(x))-1 > 0 ? GRADER_UNSIGNED : 0)))
#ifdef __cplusplus
#define GRADER_AUTO auto
#define GRADER_REQUIRE(truth) static_assert(truth, "grader-mismatch")
#define GRADER_IS_NUMBER(x) std::is_arithmetic<typename std::decay<decltype(x)>::type>::value
#else
#define GRADER_AUTO __auto_type
#define GRADER_REQUIRE(truth) __extension__ _Static_assert(truth, "grader-mismatch")
/* Of gcc's classes of types, 1 to 4 are integers and 8 is reals. */
#define GRADER_IS_NUMBER(x) ((1 << __builtin_classify_type(x)) & 0x11e)
#endif

extern int grader_getchar(void) __asm__("getchar");
extern int grader_fflush(void *) __asm__("fflush");
extern long double grader_strtold(const char *, char **) __asm__("strtold");
extern double grader_strtod(const char *, char **) __asm__("strtod");
extern char *grader_setlocale(int, const char *) __asm__("setlocale");

static grader_value grader_request;
static int grader_place; /* of the argument that is being made */
static void grader_call(void);

static void *grader_allocate(grader_size size) {
    void *block = __builtin_calloc(size ? size : 1, 1);
    if (!block) __builtin_abort();
    return block;
}

static void grader_take(grader_value *value) {
    char word[64];
    grader_size i = 0;
    value->tag = grader_getchar();
    while (i < 63 && (word[i] = grader_getchar()) != ' ') i++;
    word[i] = 0;
    value->number = value->tag == 'f' ? grader_strtod(word, 0) : grader_strtold(word, 0);
    if (value->tag == 'n' || value->tag == 'b' || value->tag == 'i' || value->tag == 'f') return;
    value->size = (grader_size)value->number * (value->tag == 'd' ? 2 : 1);
    if (value->tag == 's') {
        value->text = (char *)grader_allocate(value->size + 1);
        for (i = 0; i < value->size; i++) value->text[i] = grader_getchar();
    } else {
        value->items = (grader_value *)grader_allocate(value->size * sizeof *value);
        for (i = 0; i < value->size; i++) grader_take(value->items + i);
    }
}

static const grader_value *grader_argument(int place) {
    return grader_request.items[3].items + (grader_place = place);
}

static void grader_put_head(char tag, grader_size size) { __builtin_printf("%c%lld ", tag, size); }

static void grader_put_bytes(const char *text, grader_size size) {
    grader_put_head('s', size);
    while (size--) __builtin_printf("%c", *text++);
}

static void grader_put_text(const char *text) {
    grader_size size = 0;
    while (text && ((const volatile char *)text)[size]) size++;
    if (text) grader_put_bytes(text, size);
    else __builtin_printf("n ");
}

static void grader_begin(const char *word, int more) {
    grader_setlocale(1, "C"); /* LC_NUMERIC: the student's code may have chosen a decimal comma. */
    __builtin_printf("%s", grader_request.items[0].text);
    grader_put_head('l', 1 + more);
    grader_put_text(word);
}

static void grader_end(void) {
    __builtin_printf("%s", grader_request.items[0].text);
    grader_fflush(0);
    __builtin__Exit(0); /* Threads and exit handlers are no part of the call. */
}

static void grader_misfit(void) {
    grader_begin("misfit", 1);
    grader_put_head('i', grader_place);
    grader_end();
}

static void grader_stop_if_only_looking(void) {
    if (!grader_request.items[2].number) return;
    grader_begin("ready", 0);
    grader_end();
}

static long double grader_integer(long double number, int kind) {
    long double end = 1; /* the first number that is too large */
    int bits = kind & GRADER_BOOL ? 1 : (kind & GRADER_SIZE) * 8 - !(kind & GRADER_UNSIGNED);
    while (bits--) end *= 2;
    if (number >= end || number < (kind & (GRADER_BOOL | GRADER_UNSIGNED) ? 0 : -end)) grader_misfit();
    return number;
}

/* Returns a value as a number of that kind, if nothing would be lost but a real's last digits. */
static long double grader_number(const grader_value *value, int kind) {
    if (value->tag == 's' && value->size == 1 && (kind & ~GRADER_UNSIGNED) == 1) return value->text[0];
    if (value->tag == 'b' || value->tag == 'i' || (value->tag == 'f' && kind & GRADER_REAL))
        return kind & GRADER_REAL ? value->number : grader_integer(value->number, kind);
    grader_misfit();
    return 0;
}

#define GRADER_FOR_EACH_KIND(DO) switch (kind) { \
    case 1: DO(signed char) case 2: DO(short) case 4: DO(int) case 8: DO(long long) \
    case GRADER_BOOL + 1: case GRADER_UNSIGNED + 1: DO(unsigned char) \
    case GRADER_UNSIGNED + 2: DO(unsigned short) case GRADER_UNSIGNED + 4: DO(unsigned) \
    case GRADER_UNSIGNED + 8: DO(unsigned long long) case GRADER_REAL + 4: DO(float) \
    case GRADER_REAL + 8: DO(double) default: if (kind & GRADER_REAL) DO(long double) } \
    grader_misfit();
#define GRADER_STORE(type) { type item = (type)number; __builtin_memcpy(at, &item, sizeof item); return; }
#define GRADER_LOAD(type) { type item; __builtin_memcpy(&item, at, sizeof item); return item; }
static void grader_store(void *at, int kind, long double number) { GRADER_FOR_EACH_KIND(GRADER_STORE) }
static long double grader_load(const void *at, int kind) { GRADER_FOR_EACH_KIND(GRADER_LOAD) return 0; }

static void grader_put_number(long double number, int kind, int is_letter) {
    char letter = (char)(int)number;
    if (is_letter && (kind & ~GRADER_UNSIGNED) == 1) grader_put_bytes(&letter, 1);
    else if (kind & GRADER_BOOL) grader_put_head('b', number != 0);
    else if (kind == GRADER_REAL + 4) __builtin_printf("g%.8Lg ", number);
    else __builtin_printf(kind & GRADER_REAL ? "f%.17Lg " : "j%.0Lf ", number);
}

static void *grader_block(const grader_value *value, const grader_shape *shape, int level);

static void grader_fill(char *block, const grader_value *value, const grader_shape *shape, int level) {
    grader_size i, size = shape->sizes[level];
    if ((value->tag == 's') != (shape->is_text && level + 1 == shape->levels)) grader_misfit();
    if (value->tag == 's') {
        if (size != 1) grader_misfit();
        __builtin_memcpy(block, value->text, value->size);
        return;
    }
    if (value->tag != 'l') grader_misfit();
    for (i = 0; i < value->size; i++) {
        const grader_value *item = value->items + i;
        if (level + 1 == shape->levels) {
            grader_store(block + i * size, shape->kind, grader_number(item, shape->kind));
        } else if (level + 1 < shape->arrays) {
            if ((item->size + (item->tag == 's')) * shape->sizes[level + 1] > size) grader_misfit();
            grader_fill(block + i * size, item, shape, level + 1);
        } else {
            ((void **)block)[i] = grader_block(item, shape, level + 1);
        }
    }
}

/* Copies a list or a string to new memory. A string has room to grow. */
static void *grader_block(const grader_value *value, const grader_shape *shape, int level) {
    grader_size count = value->tag != 's' ? value->size : level ? value->size + 1 : 4 * value->size + 4096;
    char *block = (char *)grader_allocate(count * shape->sizes[level]);
    grader_fill(block, value, shape, level);
    return block;
}

/* Returns the one length that all the lists have, so many levels down. */
static long double grader_length(const grader_value *value, int level, int kind) {
    long double length = level ? 0 : grader_integer(value->size, kind);
    grader_size i;
    for (i = 0; level && i < value->size; i++) {
        long double next = grader_length(value->items + i, level - 1, kind);
        if (i && next != length) grader_misfit();
        length = next;
    }
    return length;
}

/* Returns the length of each list, so many levels down. */
static void *grader_each_length(const grader_value *value, int level, int kind) {
    grader_size i, size = level > 1 ? sizeof(void *) : kind & GRADER_SIZE;
    char *block = (char *)grader_allocate(value->size * size);
    for (i = 0; i < value->size; i++) {
        if (level > 1) ((void **)block)[i] = grader_each_length(value->items + i, level - 1, kind);
        else grader_store(block + i * size, kind, grader_length(value->items + i, 0, kind));
    }
    return block;
}

static void grader_resize(grader_value *value, grader_size size) { value->size = size; }

/* Makes a value that has only the lengths of a result's lists. */
static void grader_outline(grader_value *value, const grader_lengths *lengths, int count) {
    grader_lengths deeper[64];
    grader_size i;
    int k;
    value->size = (grader_size)grader_load(lengths->at, lengths->kind);
    if (count == 1 || value->size <= 0) return;
    value->items = (grader_value *)grader_allocate(value->size * sizeof *value);
    for (k = 1; k < count; k++) deeper[k] = lengths[k];
    for (i = 0; i < value->size; i++) {
        for (k = 1; k < count; k++)
            if (!lengths[k].is_shared)
                deeper[k].at = *(char *const *)lengths[k].at + i * (k > 1 ? sizeof(void *) : lengths[k].kind & GRADER_SIZE);
        grader_outline(value->items + i, deeper + 1, count - 1);
    }
}

/* Sends back what is in memory, in lists as long as those of `outline`. */
static void grader_put_block(const void *start, const grader_value *outline, const grader_shape *shape, int level) {
    const char *at = (const char *)start;
    grader_size i;
    if (shape->is_text && level + 1 == shape->levels) {
        grader_put_text(at);
    } else if (outline->size < 0 || (!at && outline->size)) {
        __builtin_printf(at ? "x15 negative length" : "x4 NULL");
    } else {
        grader_put_head('l', outline->size);
        for (i = 0; i < outline->size; i++, at += shape->sizes[level]) {
            const grader_value *item = outline->items ? outline->items + i : outline;
            if (level + 1 == shape->levels) grader_put_number(grader_load(at, shape->kind), shape->kind, shape->has_letters);
            else grader_put_block(level + 1 < shape->arrays ? at : *(char *const *)at, item, shape, level + 1);
        }
    }
}

#ifndef __cplusplus
int main(void) {
    grader_take(&grader_request);
    grader_call();
    return 0;
}
#endif
