"""What to tell a teacher who writes a key that an exercise does not have."""

import re
from collections.abc import Collection

from grader.model.errors import suggestion
from grader.model.messages import Message, msg
from grader.problem.pairing import folded
from grader.storage.limits import LIMIT_KEYS
from grader.storage.yamlfile import Node

# What teachers write in place of each key, in lower case and without accents.
_OTHER_NAMES = {
    "exercises": "exercicios exercicio questoes problemas problems questions lista",
    "title": "titulo nome name",
    "statement": "enunciado descricao description",
    "solution": "solucao gabarito resolucao",
    "examples": "exemplos exemplo samples sample",
    "tests": "testes teste casos casos_de_teste cases test_cases",
    "unit_tests": "testes_unitarios testes_de_unidade unittest unittests unit_test pytest junit",
    "visible": "visivel visiveis visibility",
    "messages": "mensagens mensagem message",
    "compare": "comparar comparacao compara modo mode",
    "tolerance": "tolerancia",
    "rules": "regras",
    "limits": "limites",
    "languages": "linguagens linguagem",
    "time_limit": "tempo tempo_limite limite_de_tempo time timeout",
    "memory": "memoria",
    "input": "entrada entradas in stdin",
    "output": "saida saidas resposta esperado saida_esperada out stdout answer expected",
    "points": "pontos pontuacao peso nota valor weight score",
    "name": "nome titulo title",
    "args": "argumentos",
    "code": "codigo testcode",
    "function": "funcao assinatura signature",
    "changes": "altera modifica",
    "returns": "retorna retorno devolve return result resultado",
    "raises": "lanca levanta excecao raise throws exception",
    "after": "depois",
    "files": "arquivos arquivo",
    "support_files": "support arquivos_de_apoio apoio",
    "writes": "escreve grava",
}


def meant_key(key: str, known: Collection[str]) -> str | None:
    """Return the known key that this one stands for, as `output` for `Saída`."""
    plain = re.sub("[ -]", "_", folded(key).strip())
    return next((k for k in known if plain in (k, *_OTHER_NAMES.get(k, "").split())), None)


def refuse_other_keys(node: Node, known: Collection[str]) -> None:
    for key, value in node.entries().items():
        if key not in known:
            raise value.error(_unknown(key, known))


def refuse_empty(node: Node, keys: Collection[str]) -> None:
    """Refuse these keys where they have no value: the default may not be what was meant."""
    for key, value in node.entries().items():
        if key in keys and not value:
            raise value.error(msg("'{key}' is missing. Give it a value.", key=key))


def _unknown(key: str, known: Collection[str]) -> Message:
    if key.startswith("\xa0"):
        return msg("the line is indented with no-break spaces, as pasted text is. Retype them.")
    if meant := meant_key(key, known):
        return msg("unknown key '{key}'. Write '{right}'.", key=key, right=meant)
    if meant := meant_key(key.lstrip("-"), ("input", "output", "regex", "points")):
        if "input" in known and meant == "points":
            return msg("an example is worth nothing. Remove 'points', or move it to 'tests'.")
        return msg(
            "'{key}' belongs in a test. Under 'tests:', each test starts with '- input:', and its "
            "other keys are aligned with 'input'.",
            key=meant,
        )
    if "limits" in known and (meant := meant_key(key, LIMIT_KEYS)):
        return msg("'{key}' belongs under 'limits:', indented.", key=meant)
    if "rules" in known and key in ("forbid", "require"):
        return msg("'{key}' belongs under 'rules:', indented.", key=key)
    if meant := meant_key(key, ("statement", "solution", "examples", "tests")):
        return msg("'{key}' belongs to an exercise. Check its indentation.", key=meant)
    hint = suggestion(key[:60], known) or msg(" Its keys are: {names}.", names=", ".join(known))
    return msg("unknown key '{key}'.{hint}", key=key[:60], hint=hint)
