format: 1

# For `--explain`. Each hint must be true of any program that behaves as its solution does.
hints:
  wrong_answer/asks_everybody.py:
    label:
      en: the children are asked one by one
      pt-BR: as crianças são consultadas uma a uma
    text:
      en: >-
        Your program asks one child after another, and has only two questions. A reply tells more
        than whether that child has the ring: after the first, how many children could still have
        it?
      pt-BR: >-
        Seu programa pergunta a uma criança após a outra, mas só tem duas perguntas. Uma resposta
        diz mais do que se aquela criança está com o anel: depois da primeira, quantas crianças
        ainda podem estar com ele?
  wrong_answer/one_way_round.py:
    label:
      en: only one way round the circle is considered
      pt-BR: só um lado da roda é considerado
    text:
      en: >-
        Your program asks once, and counts the steps towards the higher numbers. But the shorter way
        may go the other way round, through child N. What could the second question settle?
      pt-BR: >-
        Seu programa faz uma só pergunta e conta os passos no sentido dos números maiores. Mas o
        lado mais curto pode ser o outro, passando pela criança N. O que a segunda pergunta poderia
        decidir?
