format: 1

# The input is tiny, so what these languages need is time to start, and Go time for fmt.Scan.
allowances:
  python: {extra_time_s: 0.9}
  pypy: {extra_time_s: 0.9}
  java: {extra_time_s: 1.4}
  kotlin: {extra_time_s: 1.4}
  csharp: {extra_time_s: 0.9}
  mono: {extra_time_s: 0.9}
  javascript: {extra_time_s: 0.9}
  go: {extra_time_s: 0.2}

# For `--explain`. Each hint must be true of any program that behaves as its solution does.
hints:
  wrong_answer/turns_clockwise.c:
    label:
      en: the answers 1 and 3 are swapped
      pt-BR: as respostas 1 e 3 estão trocadas
    text:
      en: >-
        Your program prints 3 where the answer is 1, and 1 where it is 3, as if it turned the case
        clockwise. Draw a 2 by 2 case and turn it counter-clockwise: where does the top right box
        go?
      pt-BR: >-
        Seu programa imprime 3 quando a resposta é 1, e 1 quando é 3, como se girasse o estojo no
        sentido horário. Desenhe um estojo 2 por 2 e gire-o no sentido anti-horário: para onde vai a
        caixinha do canto superior direito?
  wrong_answer/corners_in_reading_order.c:
    label:
      en: the answers 2 and 3 are swapped
      pt-BR: as respostas 2 e 3 estão trocadas
    text:
      en: >-
        Your program prints 3 where the answer is 2, and 2 where it is 3. Draw a tidy 2 by 2 case,
        turn it clockwise twice and then once more, and compare each position with what your code
        expects.
      pt-BR: >-
        Seu programa imprime 3 quando a resposta é 2, e 2 quando é 3. Desenhe um estojo 2 por 2
        arrumado, gire-o duas vezes no sentido horário, depois mais uma, e compare cada posição com
        o que o seu código espera.
  wrong_answer/largest_corner_first.c:
    label:
      en: the answer is off by half a turn
      pt-BR: a resposta erra por meia volta
    text:
      en: >-
        Your answer is always two turns away from the right one, as if the numbers of a tidy case
        decreased. In a tidy case, where is the smallest number, and where the largest?
      pt-BR: >-
        Sua resposta fica sempre a dois giros da certa, como se os números de um estojo arrumado
        fossem decrescentes. Em um estojo arrumado, onde fica o menor número, e onde fica o maior?
  wrong_answer/four_minus_turns.c:
    label:
      en: 4 minus the answer is printed
      pt-BR: a saída é 4 menos a resposta
    text:
      en: >-
        Your program prints 4 minus the right answer. Check which way it counts the turns, and what
        it should print for a case that is already tidy.
      pt-BR: >-
        Seu programa imprime 4 menos a resposta certa. Confira em que sentido ele conta os giros, e
        o que ele deve imprimir para um estojo que já está arrumado.
  wrong_answer/counts_from_one.c:
    label:
      en: one turn too many is counted
      pt-BR: um giro a mais é contado
    text:
      en: >-
        Your program always prints one more than the right answer. How many turns does a tidy case
        need, and where does your count start?
      pt-BR: >-
        Seu programa sempre imprime um a mais que a resposta certa. De quantos giros precisa um
        estojo arrumado, e em quanto começa a sua contagem?
  wrong_answer/prints_degrees.c:
    label:
      en: degrees are printed, not turns
      pt-BR: a saída está em graus, não em giros
    text:
      en: >-
        Your program prints the angle in degrees. The statement asks for the number of turns.
      pt-BR: >-
        Seu programa imprime o ângulo em graus. O enunciado pede o número de giros.
  wrong_answer/never_zero_turns.c:
    label:
      en: a tidy case gets 4 turns
      pt-BR: um estojo arrumado recebe 4 giros
    text:
      en: >-
        Your program prints 4 for a case that is already tidy. The sister may not have turned it at
        all: what is the fewest number of turns then?
      pt-BR: >-
        Seu programa imprime 4 para um estojo que já está arrumado. A irmã pode não ter girado o
        estojo: qual é o menor número de giros nesse caso?
  wrong_answer/silent_when_tidy.c:
    label:
      en: a tidy case gets no answer
      pt-BR: um estojo arrumado fica sem resposta
    text:
      en: >-
        Your program prints nothing for a case that is already tidy. No sample shows one, but the
        sister may not have turned the case at all.
      pt-BR: >-
        Seu programa não imprime nada para um estojo que já está arrumado. Nenhum exemplo mostra
        isso, mas a irmã pode não ter girado o estojo.
  wrong_answer/first_row_only.c:
    label:
      en: three turns are taken for none
      pt-BR: três giros são confundidos com nenhum
    text:
      en: >-
        Your program prints 0 for a case that needs three turns. In such a case the rows increase,
        but do the columns? Check that you test both, and that you try all four positions.
      pt-BR: >-
        Seu programa imprime 0 para um estojo que precisa de três giros. Em um estojo assim as
        linhas são crescentes, mas e as colunas? Confira se você testa as duas coisas, e se
        considera as quatro posições.
  wrong_answer/columns_only.c:
    label:
      en: it stops one turn early
      pt-BR: falta um giro na contagem
    text:
      en: >-
        For every case that was turned, your program prints one turn too few. One turn before the
        case is tidy its columns already increase, but do its rows? Check when you stop, and that
        the last turn is counted.
      pt-BR: >-
        Para todo estojo que foi girado, seu programa imprime um giro a menos. Um giro antes de o
        estojo ficar arrumado as colunas já são crescentes, mas e as linhas? Confira quando você
        para, e se o último giro é contado.
  wrong_answer/assumes_reading_order.c:
    label:
      en: a tidy case is assumed to be sorted row after row
      pt-BR: o estojo arrumado é tomado como ordenado linha após linha
    text:
      en: >-
        Your program seems to assume that, in a tidy case, the top right corner is less than the
        bottom left. The rule is only about each row and each column. Is the case with rows "1 3"
        and "2 4" tidy?
      pt-BR: >-
        Seu programa parece supor que, em um estojo arrumado, o canto superior direito é menor que o
        inferior esquerdo. A regra fala só de cada linha e de cada coluna. O estojo com as linhas "1
        3" e "2 4" está arrumado?
  wrong_answer/compares_text.py: &compares_text
    label:
      en: numbers are compared as text
      pt-BR: os números são comparados como texto
    text:
      en: >-
        Your program seems to compare the values as text, where "10" comes before "9". Do you
        convert what you read into integers?
      pt-BR: >-
        Seu programa parece comparar os valores como texto, em que "10" vem antes de "9". Você
        converte para inteiro o que lê?
  wrong_answer/compares_neighbours_as_text.py: *compares_text
  wrong_answer/short_values.c: &short_values
    label:
      en: the values do not fit in 16 bits
      pt-BR: os valores não cabem em 16 bits
    text:
      en: >-
        Your program goes wrong when the values are large, as if it kept them in 16 bits. How many
        pearls can a box hold, and what is the largest value of the type that you use?
      pt-BR: >-
        Seu programa erra quando os valores são grandes, como se os guardasse em 16 bits. Quantas
        pérolas uma caixinha pode ter, e qual é o maior valor do tipo que você usa?
  wrong_answer/signed_short_values.c: *short_values
  wrong_answer/minimum_starts_low.c:
    label:
      en: 0 is printed when all values are large
      pt-BR: a saída é 0 quando todos os valores são grandes
    text:
      en: >-
        Your program prints 0 when every value in the case is large. If you look for a minimum,
        compare the value that it starts at with the most pearls that a box can hold.
      pt-BR: >-
        Seu programa imprime 0 quando todos os valores do estojo são grandes. Se você procura um
        mínimo, compare o valor inicial dele com o máximo de pérolas que uma caixinha pode ter.
  wrong_answer/minimum_starts_at_zero.c:
    label:
      en: the answer is always 0
      pt-BR: a resposta é sempre 0
    text:
      en: >-
        Your program prints 0 for every case. Follow it by hand on the first sample: does the
        variable that you print ever change? If you look for a minimum, check the value that it
        starts at.
      pt-BR: >-
        Seu programa imprime 0 para qualquer estojo. Acompanhe-o à mão no primeiro exemplo: a
        variável que você imprime chega a mudar? Se você procura um mínimo, confira o valor inicial
        dele.
  wrong_answer/zero_as_sentinel.c:
    label:
      en: an empty box is mishandled
      pt-BR: a caixinha vazia é tratada errado
    text:
      en: >-
        Your program goes wrong when a box holds 0 pearls, which the statement allows. Does 0 have a
        special meaning in your code, such as "no value yet"?
      pt-BR: >-
        Seu programa erra quando uma caixinha tem 0 pérolas, o que o enunciado permite. O 0 tem
        algum significado especial no seu código, como "ainda sem valor"?
  run_time_error/array_one_short.cpp:
    label:
      en: an index is out of range on large cases
      pt-BR: um índice sai dos limites em estojos grandes
    text:
      en: >-
        Your program works on small cases, and goes out of range on large ones. Compare the sizes of
        your arrays with the largest N. If you count from 1, you need one more position.
      pt-BR: >-
        Seu programa funciona em estojos pequenos, mas sai dos limites nos grandes. Compare o
        tamanho dos seus vetores com o maior N. Se você conta a partir de 1, precisa de uma posição
        a mais.
