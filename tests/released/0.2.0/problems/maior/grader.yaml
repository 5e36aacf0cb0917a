format: 1

# `--explain` shows a hint to a student whose program behaves as that wrong solution does. The label
# is for the teacher. If you remove or rename a solution, do the same here.
hints:
  wrong_answer/starts_at_zero.py:
    label:
      en: the answer is never negative
      pt-BR: a resposta nunca é negativa
    text:
      en: >-
        Your program prints 0 when every value is negative. With what value does your maximum start?
      pt-BR: >-
        Seu programa imprime 0 quando todos os valores são negativos. Com que valor o seu máximo
        começa?

allowances:
  python: {extra_time_s: 4}
