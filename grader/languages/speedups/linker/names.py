"""The names that the library is linked for. A program that needs another is linked the plain way.

None may be listed about which the linker warns, such as gets: a student should see that warning.
"""

_OF_C = """
printf fprintf sprintf snprintf vprintf vfprintf vsprintf vsnprintf scanf fscanf sscanf puts putchar
putc fputc fputs getchar getc fgetc fgets ungetc getline fread fwrite fopen freopen fclose fflush
feof ferror clearerr fseek ftell rewind setbuf setvbuf perror fileno remove getchar_unlocked
putchar_unlocked fread_unlocked fwrite_unlocked __uflow __overflow __fpurge read write isatty sleep
usleep nanosleep malloc calloc realloc free exit _exit abort atexit __cxa_atexit system getenv qsort
bsearch rand srand abs labs llabs div atoi atol atoll atof strtol strtoll strtoul strtoull strtod
strtof strtold memcpy memmove memset memcmp memchr strlen strnlen strcpy stpcpy strncpy strcat
strncat strcmp strncmp strcasecmp strncasecmp strchr strrchr strstr strtok strdup strndup strspn
strcspn strpbrk strerror __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc tolower toupper
isalpha isdigit isalnum isspace isupper islower ispunct time clock clock_gettime gettimeofday
__errno_location __assert_fail __stack_chk_fail __popcountdi2 __divti3 __modti3 __udivti3 __umodti3
__divmodti4 __udivmodti4 __muldc3 __divdc3 cabs
"""
# Each for float and long double too.
_OF_MATHEMATICS = """
sqrt cbrt pow exp log log2 log10 sin cos sincos tan asin acos atan atan2 hypot floor ceil round
lround llround trunc fabs fmod modf fmin fmax exp2 sinh cosh tanh
"""
# Other names that headers give those, by the standard, the version and _FORTIFY_SOURCE.
_SPELLINGS = ("{}", "__isoc99_{}", "__isoc23_{}", "__{}_chk")
# One name from each part of libstdc++, which brings the rest of that part.
_OF_CPP = """
_Znwm _Znam _ZdlPv _ZdlPvm _ZdaPv _ZdaPvm _ZnwmRKSt9nothrow_t _ZSt7nothrow _ZSt3cin _ZSt4cout
_ZNSt8ios_base4InitC1Ev _ZSt21ios_base_library_initv _ZNSirsERi _ZNSolsEi
_ZSt2wsIcSt11char_traitsIcEERSt13basic_istreamIT_T0_ES6_
_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE9_M_createERmm _ZNSaIcEC1Ev
_ZNSt7__cxx1118basic_stringstreamIcSt11char_traitsIcESaIcEED1Ev
_ZNSt14basic_ifstreamIcSt11char_traitsIcEED1Ev _ZNSi6ignoreEl _ZNSi6ignoreEli
_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base _ZNSt8__detail15_List_node_base7_M_hookEPS0_
_ZNKSt8__detail20_Prime_rehash_policy14_M_need_rehashEmmm _ZSt11_Hash_bytesPKvmm
_ZSt20__throw_length_errorPKc _ZSt24__throw_out_of_range_fmtPKcz _ZSt25__throw_bad_function_callv
_ZSt28__throw_bad_array_new_lengthv _ZSt21__glibcxx_assert_failPKciS0_S0_ _ZNSt13runtime_errorC1EPKc
_ZNSt6chrono3_V212steady_clock3nowEv __cxa_throw __cxa_guard_acquire __cxa_pure_virtual
__dynamic_cast __cxa_throw_bad_array_new_length __cxa_bad_cast __cxa_bad_typeid _ZTIi _ZTIPKc
_ZStrsIcSt11char_traitsIcESaIcEERSt13basic_istreamIT_T0_ES7_RNSt7__cxx1112basic_stringIS4_S5_T1_EE
"""


def wanted_names(compiler: str) -> list[str]:
    """List the names to link. Some will not exist, which is no error."""
    is_cpp = "++" in compiler.rpartition("/")[2]
    names = [spelling.format(name) for name in _OF_C.split() for spelling in _SPELLINGS]
    names += [name + suffix for name in _OF_MATHEMATICS.split() for suffix in ("", "f", "l")]
    return [*names, *(_OF_CPP.split() if is_cpp else ())]
