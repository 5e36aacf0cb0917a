format: 1

# For `--explain`. Each hint must be true of any program that behaves as its solution does.
hints:
  partially_accepted/only_counts.py:
    label:
      en: K is right, but the shirts are not reordered
      pt-BR: K está certo, mas as camisas não são reordenadas
    text:
      en: >-
        Your K is right, but you print the shirts in the order in which they came. The second line
        must have only K clashes. Which colour is the hardest to keep apart, and where should its
        shirts go?
      pt-BR: >-
        Seu K está certo, mas você imprime as camisas na ordem em que vieram. A segunda linha deve
        ter só K conflitos. Qual cor é a mais difícil de separar, e onde devem ficar as camisas
        dela?
  wrong_answer/counts_as_given.py:
    label:
      en: the clashes of the given order are counted
      pt-BR: são contados os conflitos da ordem dada
    text:
      en: >-
        Your program counts the clashes of the order in which the shirts came. Dona Zuleica may hang
        them in any order, and you must find the best one.
      pt-BR: >-
        Seu programa conta os conflitos da ordem em que as camisas vieram. Dona Zuleica pode
        pendurá-las em qualquer ordem, e você deve encontrar a melhor.
  wrong_answer/forgets_the_order.py:
    label:
      en: the order is not printed
      pt-BR: a ordem não é impressa
    text:
      en: >-
        Your K is right, but nothing follows it. The output has a second line, with the colours of
        the shirts in an order that has K clashes.
      pt-BR: >-
        Seu K está certo, mas nada vem depois dele. A saída tem uma segunda linha, com as cores das
        camisas em uma ordem que tenha K conflitos.
  wrong_answer/negative_clashes.py:
    label:
      en: K can be negative
      pt-BR: K pode ficar negativo
    text:
      en: >-
        Your program prints a negative K when no colour is very common. How few clashes can there
        be? It also leaves the shirts as they came, and the second line must have only K clashes.
      pt-BR: >-
        Seu programa imprime um K negativo quando nenhuma cor é muito frequente. Qual é o menor
        número possível de conflitos? Ele também deixa as camisas como vieram, e a segunda linha
        deve ter só K conflitos.
  wrong_answer/only_two_colours.py:
    label:
      en: only two colours are handled
      pt-BR: só duas cores são tratadas
    text:
      en: >-
        Your program treats every shirt as being of colour 1 or 2, which holds only in the first
        subtask. With more colours, which shirts can keep those of the commonest colour apart?
      pt-BR: >-
        Seu programa trata toda camisa como se fosse da cor 1 ou 2, o que só vale na primeira
        subtarefa. Com mais cores, quais camisas podem separar as da cor mais frequente?
