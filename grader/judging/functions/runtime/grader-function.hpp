/* What C++ adds to grader-function.h: containers and exceptions. A container is known by its
 * members, so that its header need not be included, which would slow every build. */
#pragma GCC system_header
#include <stdexcept>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <utility>

#define GRADER_TRAIT(name, expression) \
    template <class T, class = void> struct name : std::false_type {}; \
    template <class T> struct name<T, decltype(void(expression))> : std::true_type {};
GRADER_TRAIT(grader_is_optional, std::declval<T &>().has_value())
GRADER_TRAIT(grader_is_map, sizeof(typename T::mapped_type))
GRADER_TRAIT(grader_is_set, sizeof(typename T::key_type))
GRADER_TRAIT(grader_is_list, std::declval<T &>().begin())
GRADER_TRAIT(grader_can_grow, std::declval<T &>().clear())
GRADER_TRAIT(grader_is_tuple, std::tuple_size<T>::value)
GRADER_TRAIT(grader_is_text, sizeof(typename T::traits_type))
template <int> void get(grader_shape); /* So that get<0>(pair) is looked up by its argument. */

template <class> struct grader_parameter;
template <class T> struct grader_parameter<void(T)> {
    typedef typename std::decay<T>::type plain;
    typedef T &&passed;
};

template <int I, class T> void grader_read_tuple(T &tuple, const grader_value *value);
template <int I, class T> void grader_write_tuple(const T &tuple);

template <class T> void grader_read(T &into, const grader_value *value) {
    if constexpr (std::is_arithmetic<T>::value) {
        into = (T)grader_number(value, GRADER_KIND(into));
    } else if constexpr (grader_is_text<T>::value) {
        if (value->tag != 's') grader_misfit();
        if constexpr (sizeof(typename T::value_type) == 1) into = T(value->text, value->size);
        else grader_misfit();
    } else if constexpr (grader_is_optional<T>::value) {
        if (value->tag != 'n') grader_read(into.emplace(), value);
    } else if constexpr (grader_is_map<T>::value) {
        if (value->tag != 'd') grader_misfit();
        for (grader_size i = 0; i < value->size; i += 2) {
            typename T::key_type key{};
            grader_read(key, value->items + i);
            grader_read(into[key], value->items + i + 1);
        }
    } else if constexpr (grader_can_grow<T>::value) {
        if (value->tag != (grader_is_set<T>::value ? 'e' : 'l')) grader_misfit();
        for (grader_size i = 0; i < value->size; i++) {
            typename T::value_type item{};
            grader_read(item, value->items + i);
            into.insert(into.end(), std::move(item));
        }
    } else if constexpr (grader_is_tuple<T>::value) {
        if (!value->items || value->size != std::tuple_size<T>::value) grader_misfit();
        grader_read_tuple<0>(into, value);
    } else {
        grader_misfit();
    }
}

template <class T> void grader_write(const T &value) {
    if constexpr (std::is_arithmetic<T>::value) {
        grader_put_number(value, GRADER_KIND(T{}), std::is_same<T, char>::value);
    } else if constexpr (std::is_convertible<T, const char *>::value) {
        grader_put_text(value);
    } else if constexpr (grader_is_text<T>::value) {
        grader_put_bytes((const char *)value.data(), value.size() * sizeof value[0]);
    } else if constexpr (grader_is_optional<T>::value) {
        if (value) grader_write(*value);
        else grader_put_text(0);
    } else if constexpr (grader_is_map<T>::value) {
        grader_put_head('d', value.size());
        for (const auto &pair : value) grader_write(pair.first), grader_write(pair.second);
    } else if constexpr (grader_is_list<T>::value) {
        grader_put_head(grader_is_set<T>::value ? 'e' : 'l', value.size());
        for (const typename T::value_type &item : value) grader_write(item);
    } else if constexpr (grader_is_tuple<T>::value) {
        grader_put_head('t', std::tuple_size<T>::value);
        grader_write_tuple<0>(value);
    } else {
        __builtin_printf("x6 object");
    }
}

template <int I, class T> void grader_read_tuple(T &tuple, const grader_value *value) {
    if constexpr (I < std::tuple_size<T>::value) {
        grader_read(get<I>(tuple), value->items + I);
        grader_read_tuple<I + 1>(tuple, value);
    }
}

template <int I, class T> void grader_write_tuple(const T &tuple) {
    if constexpr (I < std::tuple_size<T>::value) {
        grader_write(get<I>(tuple));
        grader_write_tuple<I + 1>(tuple);
    }
}

/* For a parameter such as `string names[]`. */
template <class T> T *grader_read_array(T *, const grader_value *value) {
    auto *array = new typename std::remove_const<T>::type[value->size]();
    if (value->tag != 'l') grader_misfit();
    for (grader_size i = 0; i < value->size; i++) grader_read(array[i], value->items + i);
    return array;
}

template <class T> void grader_write_array(const T *array, const grader_value *outline) {
    if (outline->size < 0 || (!array && outline->size)) return grader_put_block(array, outline, new grader_shape(), 0);
    grader_put_head('l', outline->size);
    for (grader_size i = 0; i < outline->size; i++) grader_write(array[i]);
}

/* Calls the function, and begins the report with its result, even if it is void. */
template <class F> void grader_report(F call) {
    if constexpr (std::is_void<decltype(call())>::value) {
        call();
        grader_begin("returned", 2);
        grader_put_text(0);
    } else {
        const auto &result = call();
        grader_begin("returned", 2);
        grader_write(result);
    }
}

extern char *grader_demangled(const char *, char *, void *, int *) __asm__("__cxa_demangle");
extern std::type_info *grader_thrown_type() __asm__("__cxa_current_exception_type");

static void grader_raised(const std::exception *error, const char *message) {
    const char *names[] = {
        grader_demangled(grader_thrown_type()->name(), 0, 0, 0),
#define GRADER_IF_IT_IS(name) dynamic_cast<const std::name *>(error) ? #name : ""
        GRADER_IF_IT_IS(invalid_argument), GRADER_IF_IT_IS(domain_error), GRADER_IF_IT_IS(out_of_range),
        GRADER_IF_IT_IS(overflow_error), GRADER_IF_IT_IS(logic_error), GRADER_IF_IT_IS(runtime_error),
    };
    grader_begin("raised", 4);
    grader_put_head('l', sizeof names / sizeof *names);
    for (const char *name : names) grader_put_text(name ? name : "exception");
    grader_put_text(message);
    grader_put_text("");
    grader_put_head('i', 0);
    grader_end();
}

int main() {
    grader_take(&grader_request);
    try {
        grader_call();
    } catch (const std::bad_alloc &) {
        throw;
    } catch (const std::exception &error) {
        grader_raised(&error, error.what());
    } catch (const char *message) {
        grader_raised(0, message);
    } catch (...) {
        grader_raised(0, "");
    }
}
