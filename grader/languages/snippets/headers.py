"""The standard headers that snippets in C and C++ need, told from the names that they use.

Only these are included, since any other could clash with a name that a student is free to define.
"""

import re

from grader.languages.c_text import code_only

_C = {
    "stdio.h": "printf fprintf sprintf snprintf puts fputs putchar scanf sscanf fscanf fgets "
    "getchar fgetc fopen fclose fflush FILE EOF stdin stdout",
    "stdlib.h": "malloc calloc realloc free atoi atof atol strtol strtod qsort abs rand srand exit",
    "string.h": "strlen strcmp strncmp strcpy strncpy strcat strchr strstr strtok strdup memset "
    "memcpy memcmp",
    "math.h": "sqrt pow fabs floor ceil round sin cos tan exp log isnan M_PI NAN INFINITY",
    "ctype.h": "isalpha isdigit isalnum isspace isupper islower toupper tolower",
    "stddef.h": "NULL size_t",
    "limits.h": "INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN LLONG_MAX LLONG_MIN",
    "stdint.h": "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t",
    "assert.h": "assert",
}
_ONLY_C = {"stdbool.h": "bool true false"}
_ONLY_CPP = {
    "iostream": "cout cin cerr endl boolalpha fixed",
    "iomanip": "setprecision setw setfill",
    "sstream": "stringstream istringstream ostringstream",
    "fstream": "ifstream ofstream fstream",
    "string": "string to_string stoi getline",
    "algorithm": "sort reverse max_element min_element count_if find_if for_each",
    "numeric": "accumulate iota",
    "utility": "pair make_pair",
    "memory": "unique_ptr shared_ptr make_unique make_shared",
    "stdexcept": "exception runtime_error logic_error invalid_argument out_of_range",
}
# Students' own classes and variables have these names too, so only a template's use counts.
_CONTAINERS = (
    *("vector", "array", "list", "deque", "stack", "queue", "set", "map", "tuple", "optional"),
    *("unordered_set", "unordered_map"),
)


def headers_for(snippets: str, student_s: str, *, is_cpp: bool) -> list[str]:
    code, own = code_only(snippets), code_only(student_s)
    defined = re.findall(
        r"\b(?:struct|class|enum)\s+(\w+)\s*[{:]|\w[\s*&]+(\w+)\s*\([^(){};]*\)\s*\{", own
    )
    used = set(re.findall(r"(?<![\w.])(?<!->)\w+", code)) - {a or b for a, b in defined}
    if re.search(r"\btypedef\b[^;]*\bbool\s*;|#\s*define\s+(?:bool|true)\b", student_s):
        used -= {"bool", "true", "false"}
    table = _C | (_ONLY_CPP if is_cpp else _ONLY_C)
    headers = [header for header, names in table.items() if not used.isdisjoint(names.split())]
    templates = used.intersection(re.findall(r"(\w+)\s*<(?!<)", code) if is_cpp else ())
    return headers + [name for name in _CONTAINERS if name in templates]
