format: 1

# `--explain` shows a hint to a student whose program behaves as that wrong solution does. The label
# is for the teacher. If you remove or rename a solution, do the same here.
hints:
  wrong_answer/only_neighbours.py:
    label:
      en: only neighbours are compared
      pt-BR: só os vizinhos são comparados
    text:
      en: >-
        Your program compares each integer only with the one before it. Does beating that one make
        it the largest so far?
      pt-BR: >-
        Seu programa compara cada inteiro só com o anterior. Ser maior que o anterior faz dele o
        maior até ali?
