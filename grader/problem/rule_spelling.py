"""Telling a misspelt rule, which would forbid nothing, from the name of a function."""

import builtins
import collections
import functools
import heapq
import itertools
import keyword
import math
import re
import sys
from collections.abc import Collection

from grader.model.errors import closest
from grader.model.messages import msg
from grader.storage.yamlfile import Node

_ALIKE = 0.8
_OTHER_LANGUAGES = """
    qsort bsearch strlen strcpy strncpy strcat strncat strcmp strncmp strchr strrchr strstr strtok
    strrev strdup memcpy memmove memset memcmp malloc calloc realloc free atoi atol atof strtol
    printf sprintf fprintf scanf sscanf fscanf gets fgets puts fputs getchar putchar getline fork
    toupper tolower isdigit isalpha rand srand system fmax fmin labs sqrtf powf sinf cosf
    vector stack stable_sort max_element min_element accumulate swap lower_bound upper_bound
    binary_search next_permutation priority_queue unordered_map unordered_set substr stoi to_string
    Math Arrays Collections ArrayList LinkedList HashMap HashSet TreeMap TreeSet StringBuilder
    BigInteger Scanner String Integer Array List Map Set Stack Queue binarySearch parseInt toSorted
    toReversed indexOf includes contains forEach flat splice substring stream length size push shift
"""
# What a teacher may take for a rule, and the rule that was meant, if there is one.
_MEANT = {
    r"la[cç]os?|repeti[cç](?:[aã]o|[oõ]es)|iterations?|itera[cç][aã]o": "loops",
    r"rec+urs\w*|recurs[aã]o": "recursion",
    r"do.?while": "do",
    r"for.?loops?|para": "for",
    r"while.?loops?|enquanto": "while",
    r"(?:list.?)?compre\w+": "comprehensions",
    r"bibliotecas?|librar(?:y|ies)|modules|m[oó]dulos|importa[cç]\w+": "imports",
    r"fun[cç](?:[aã]o|[oõ]es)|methods?|m[eé]todos?": "functions",
    r"globals|globais": "global",
    r"else|elif|conditionals?|condiciona\w+": "if",
    r"match|case": "switch",
    r"except|catch": "try",
    r"arrays|lists|listas?|vetor(?:es)?|pointers?|ponteiros?|slices|slicing|operators|classe?s?|"
    r"structs|nested.?loops?|builtins|new|static|sizeof|typedef|template|const|var|let": "",
}


def check_spelling(node: Node, text: str, words: Collection[str], *, is_a_name: bool) -> None:
    """Raise InputError unless the text is a name, and unlike any rule that it may stand for."""
    if is_a_name and (text in _library_names() or text == "match" or re.search(r"[.:]", text)):
        return
    meant = next((word for like, word in _MEANT.items() if re.fullmatch(like, text.lower())), None)
    if meant is None and not keyword.iskeyword(text):
        # A required name is often the student's own, and a wrong one does not pass in silence.
        known = [*words, *(_library_names() if node.key == "forbid" else ())]
        meant = next(iter(closest(text, known, _ALIKE)), None)
        if is_a_name and not meant:
            return
    if meant and is_a_name:
        cause = msg(
            "'{rule}' is not a known rule. Did you mean '{word}'? If it is the name of a function, "
            "write it as {rule}().",
            rule=text,
            word=meant,
        )
    else:
        cause = msg(
            "'{rule}' is not a rule. Write a function's name, 'import NAME', 'function NAME', "
            "'class NAME', or one of: {words}.",
            rule=text,
            words=", ".join(words),
        )
    raise node.error(cause)


@functools.cache
def _library_names() -> frozenset[str]:
    """Return the names that teachers of beginners are likely to forbid."""
    holders = (builtins, list, str, dict, set, math, itertools, functools, heapq, collections)
    python = (name for holder in holders for name in dir(holder))
    names = {*python, *sys.stdlib_module_names, *_OTHER_LANGUAGES.split()}
    return frozenset(name for name in names if name[0] != "_") - {"globals", "builtins"}
