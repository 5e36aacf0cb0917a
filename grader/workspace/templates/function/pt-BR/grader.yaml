# Escrita como em Python, ela serve para Python, C, C++, Java e JavaScript.
function: "maior(v: list[int]) -> int"
# rules: {forbid: [max]}

# Os alunos veem os exemplos, que não valem pontos. `args` é a lista dos argumentos.
examples:
  - args: [[4, 9, 2]]
    returns: 9

# Os testes são secretos e dividem 100 pontos. Sem `returns`, a solução dá a resposta.
tests:
  - args: [[7]]
  - args: [[8, 3, 5, 1]]
  - args: [[-5, -7, -2]]
    points: 2  # o dobro dos outros
