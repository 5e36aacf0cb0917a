format: 1

# `--explain` shows a hint to a student whose program behaves as that wrong solution does. The label
# is for the teacher. If you remove or rename a solution, do the same here.
hints:
  wrong_answer/starts_at_zero.py:
    label:
      en: it fails when no value is positive
      pt-BR: erra quando nenhum valor é positivo
    text:
      en: >-
        Your program prints 1 whenever no value is positive. With what value does your maximum
        start?
      pt-BR: >-
        Seu programa imprime 1 sempre que nenhum valor é positivo. Com que valor o seu máximo
        começa?
