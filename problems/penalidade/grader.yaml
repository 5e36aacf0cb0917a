format: 1

# The limits are for C, C++, Pascal and Rust. With these, a plainly written solution of the right
# complexity passes in each other language: Scanner in Java, unbuffered fmt.Scan in Go, memoised
# recursion in Python. Exponential ones still fail.
allowances:
  python: {time_factor: 15, extra_memory_mib: 512}
  pypy: {time_factor: 10, extra_memory_mib: 512}
  java: {time_factor: 6, extra_memory_mib: 256}
  kotlin: {time_factor: 6, extra_memory_mib: 256}
  csharp: {time_factor: 5, extra_memory_mib: 256}
  mono: {time_factor: 5, extra_memory_mib: 256}
  javascript: {time_factor: 5, extra_memory_mib: 256}
  go: {time_factor: 20}

# For `--explain`. Each hint must be true of any program that behaves as its solution does.
hints:
  wrong_answer/zero_is_ten.cpp: &zero_is_ten
    label:
      en: zero is treated as passable
      pt-BR: o zero é tratado como casa livre
    text:
      en: >-
        Your program seems to let the path go through cells that hold a zero. Read again what the
        statement says of those cells: can the piece ever stand on one?
      pt-BR: >-
        Seu programa parece deixar o caminho passar por casas com zero. Releia o que o enunciado diz
        sobre essas casas: a peça pode ocupar alguma delas?
  wrong_answer/zero_is_free.cpp: *zero_is_ten
  wrong_answer/zero_path_ends_in_one_zero.cpp: *zero_is_ten
  wrong_answer/edges_through_walls.cpp:
    label:
      en: a wall on the first row or column is crossed
      pt-BR: o caminho atravessa paredes na primeira linha ou coluna
    text:
      en: >-
        Your program seems to reach cells of the first row or column that lie beyond a wall. If
        there is a zero on the first row, how could the piece get to the cells on its right?
      pt-BR: >-
        Seu programa parece chegar a casas da primeira linha ou da primeira coluna que ficam depois
        de uma parede. Se há um zero na primeira linha, como a peça chegaria às casas à direita
        dele?
  wrong_answer/wall_has_a_price.cpp:
    label:
      en: a wall is costly, but not forbidden
      pt-BR: a parede é cara, mas não proibida
    text:
      en: >-
        On large boards your answer is too small, as if crossing a wall were costly but allowed. If
        a large number stands for "impossible", work out how many factors the longest path can
        gather, and compare the two.
      pt-BR: >-
        Em tabuleiros grandes sua resposta fica pequena demais, como se atravessar uma parede fosse
        caro, mas permitido. Se você usa um número grande para dizer "impossível", calcule quantos
        fatores o caminho mais longo pode acumular e compare os dois.
  wrong_answer/infinity_overflows.cpp:
    label:
      en: the value for "impossible" overflows
      pt-BR: o valor de "impossível" estoura
    text:
      en: >-
        On boards with several walls your program seems to overflow an integer. If a large number
        stands for "impossible", what happens when it is added to itself a few times?
      pt-BR: >-
        Em tabuleiros com várias paredes, seu programa parece estourar um inteiro. Se você usa um
        número grande para dizer "impossível", o que acontece quando ele é somado a si mesmo algumas
        vezes?
  wrong_answer/border_is_free.cpp:
    label:
      en: the path may start anywhere on the edge
      pt-BR: o caminho pode começar em qualquer ponto da borda
    text:
      en: >-
        Your program seems to let a path start at any cell of the first row or column, and not only
        at (1, 1). What does it take to be the cost of coming from outside the board?
      pt-BR: >-
        Seu programa parece deixar o caminho começar em qualquer casa da primeira linha ou da
        primeira coluna, e não só em (1, 1). Que custo ele considera para quem vem de fora do
        tabuleiro?
  wrong_answer/first_cell_not_counted.cpp:
    label:
      en: the first cell is not counted
      pt-BR: a primeira casa não é contada
    text:
      en: >-
        Your program seems to leave the number in the first cell out of the cost. Try a board of one
        cell that holds 10. With what value does your count start?
      pt-BR: >-
        Seu programa parece deixar o número da primeira casa fora do custo. Teste um tabuleiro de
        uma só casa, com o número 10. Com que valor a sua contagem começa?
  wrong_answer/last_cell_not_counted.cpp:
    label:
      en: the last cell is not counted
      pt-BR: a última casa não é contada
    text:
      en: >-
        Your program seems to leave the number in the last cell out of the cost. Look at what it
        does on reaching (N, N): that cell is part of the path too.
      pt-BR: >-
        Seu programa parece deixar o número da última casa fora do custo. Veja o que ele faz ao
        chegar em (N, N): essa casa também faz parte do caminho.
  wrong_answer/only_fives.cpp:
    label:
      en: only factors of 5 are counted
      pt-BR: só os fatores 5 são contados
    text:
      en: >-
        Your program seems to count only the factors of 5. That works for factorials, but how many
        zeros does 5 × 5 × 2 end in?
      pt-BR: >-
        Seu programa parece contar só os fatores 5. Isso funciona com fatoriais, mas em quantos
        zeros termina 5 × 5 × 2?
  wrong_answer/only_twos.cpp:
    label:
      en: only factors of 2 are counted
      pt-BR: só os fatores 2 são contados
    text:
      en: >-
        Your program seems to count only the factors of 2. How many zeros does 2 × 2 × 5 end in?
        What else does a zero need?
      pt-BR: >-
        Seu programa parece contar só os fatores 2. Em quantos zeros termina 2 × 2 × 5? Do que mais
        um zero precisa?
  wrong_answer/larger_count.cpp:
    label:
      en: the larger of the two counts is taken
      pt-BR: a maior das duas contagens é usada
    text:
      en: >-
        Your program seems to count the twos and the fives, and to print the larger count. 40 has
        three twos and one five: how many zeros does it end in?
      pt-BR: >-
        Seu programa parece contar os fatores 2 e os fatores 5 e imprimir a maior das contagens. O
        número 40 tem três fatores 2 e um fator 5: em quantos zeros ele termina?
  wrong_answer/adds_the_counts.cpp:
    label:
      en: the twos and the fives are added up
      pt-BR: os fatores 2 e 5 são somados
    text:
      en: >-
        Your program seems to add the count of twos to the count of fives. 40 has three twos and one
        five: how many zeros does it end in?
      pt-BR: >-
        Seu programa parece somar a quantidade de fatores 2 com a de fatores 5. O número 40 tem três
        fatores 2 e um fator 5: em quantos zeros ele termina?
  wrong_answer/one_factor_per_cell.cpp:
    label:
      en: a cell gives at most one 2 and one 5
      pt-BR: cada casa conta no máximo um fator 2 e um fator 5
    text:
      en: >-
        Your program seems to count at most one factor of 2 and one of 5 in each cell. How many of
        each does 100 have?
      pt-BR: >-
        Seu programa parece contar no máximo um fator 2 e um fator 5 em cada casa. Quantos de cada
        um há em 100?
  wrong_answer/zeros_per_cell.cpp:
    label:
      en: each cell's own zeros are added up
      pt-BR: os zeros de cada casa são somados
    text:
      en: >-
        Your program seems to add up the zeros that each cell ends in. But neither 4 nor 25 ends in
        a zero, and their product ends in two. Where do those come from?
      pt-BR: >-
        Seu programa parece somar os zeros do final de cada casa. Mas nem 4 nem 25 terminam em zero,
        e o produto deles termina em dois zeros. De onde eles vêm?
  wrong_answer/product_overflows.cpp:
    label:
      en: the smallest product is sought
      pt-BR: o menor produto é procurado
    text:
      en: >-
        Your program seems to look for the path with the smallest product. But 10 is less than 11,
        and has the greater penalty; and a long product fits in no integer type. What do you really
        need to know about the product?
      pt-BR: >-
        Seu programa parece procurar o caminho de menor produto. Mas 10 é menor que 11 e tem
        penalidade maior; além disso, um produto longo não cabe em nenhum tipo inteiro. O que você
        realmente precisa saber sobre o produto?
  wrong_answer/greedy.cpp:
    label:
      en: each step takes the cheaper neighbour
      pt-BR: cada passo vai para a vizinha mais barata
    text:
      en: >-
        Your program seems to choose each step by looking only at the next cell. A cheap step now
        may force costly ones later. How could you weigh every path without walking each one?
      pt-BR: >-
        Seu programa parece escolher cada passo olhando só para a próxima casa. Um passo barato
        agora pode obrigar a passos caros depois. Como levar em conta todos os caminhos sem
        percorrer um por um?
  wrong_answer/one_pair_per_cell.cpp: &one_pair_per_cell
    label:
      en: one best path is kept for each cell
      pt-BR: um só melhor caminho é guardado por casa
    text:
      en: >-
        Your program seems to keep, for each cell, only the path with the least penalty so far. But
        costs of 4 and 25 both have penalty 0, and which is better depends on the cells still to
        come. What must you remember, so as to lose neither?
      pt-BR: >-
        Seu programa parece guardar, para cada casa, só o caminho de menor penalidade até ali. Mas
        os custos 4 e 25 têm ambos penalidade 0, e qual é o melhor depende das casas que ainda vêm.
        O que é preciso guardar para não perder nenhum dos dois?
  wrong_answer/one_pair_ties_go_up.cpp: *one_pair_per_cell
  wrong_answer/one_pair_ties_go_left.cpp: *one_pair_per_cell
  wrong_answer/moves_diagonally.cpp:
    label:
      en: the piece moves diagonally
      pt-BR: a peça anda na diagonal
    text:
      en: >-
        Your program seems to let the piece move diagonally. Read again which moves are allowed:
        from which cells can the piece come to a given one?
      pt-BR: >-
        Seu programa parece deixar a peça andar na diagonal. Releia quais jogadas são permitidas: de
        quais casas a peça pode vir para chegar a uma casa?
  wrong_answer/moves_four_ways.cpp:
    label:
      en: the piece also moves up and left
      pt-BR: a peça também anda para cima e para a esquerda
    text:
      en: >-
        Your program seems to let the piece move up or to the left as well. Read again which moves
        are allowed.
      pt-BR: >-
        Seu programa parece deixar a peça andar também para cima ou para a esquerda. Releia quais
        jogadas são permitidas.
  wrong_answer/short_counters.cpp:
    label:
      en: the counts overflow 16 bits
      pt-BR: as contagens estouram 16 bits
    text:
      en: >-
        On large boards your counts seem to overflow a 16-bit integer. How many factors of 2 can one
        cell have, and how many cells has the longest path?
      pt-BR: >-
        Em tabuleiros grandes, suas contagens parecem estourar um inteiro de 16 bits. Quantos
        fatores 2 uma casa pode ter, e quantas casas tem o caminho mais longo?
  run_time_error/array_one_short.cpp:
    label:
      en: an index is out of range on large boards
      pt-BR: um índice sai dos limites em tabuleiros grandes
    text:
      en: >-
        Your program works on small boards, and goes out of range on large ones. Compare the sizes
        of your arrays with the largest N. If you count from 1, you need one more position.
      pt-BR: >-
        Seu programa funciona em tabuleiros pequenos, mas sai dos limites nos grandes. Compare o
        tamanho dos seus vetores com o maior N. Se você conta a partir de 1, precisa de uma posição
        a mais.
  run_time_error/recursion_too_deep.py:
    label:
      en: the recursion is too deep on large boards
      pt-BR: a recursão fica funda demais em tabuleiros grandes
    text:
      en: >-
        On large boards your recursion goes deeper than Python allows. A path has 2N − 1 cells, and
        the usual limit is 1000 calls. Raise the limit, or think of an order in which loops could do
        the same work.
      pt-BR: >-
        Em tabuleiros grandes, sua recursão vai mais fundo do que o Python permite. Um caminho tem
        2N − 1 casas, e o limite padrão é de 1000 chamadas. Aumente o limite, ou pense em uma ordem
        em que laços façam o mesmo trabalho.
