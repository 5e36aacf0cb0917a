# Exercises for a first course. The solutions give the tests' answers.
# Exercícios para um primeiro curso. As soluções dão as respostas dos testes.
compare: numbers

exercises:
  media:
    statement:
      en: |
        # Weighted average
        A course has three exams, with weights 2, 3 and 5. Read the three grades, one on each line,
        and print the weighted average with two decimal places. Each grade is a real number from 0
        to 10, with at most one decimal place.
      pt-BR: |
        # Média ponderada
        Uma disciplina tem três provas, com pesos 2, 3 e 5. Leia as três notas, uma em cada linha, e
        imprima a média ponderada com duas casas decimais. Cada nota é um número real de 0 a 10, com
        no máximo uma casa decimal.
    solution: solutions/media.py
    examples:
      - {input: "5\n6\n8", output: 6.80}
    tests:
      - input: "4\n9\n6"
      - input: "7.5\n8.3\n6.1"
      - input: "10\n1\n0"
      - input: "0\n0.1\n9.9"
      - input: "0\n0\n0"

  duracao:
    statement:
      en: |
        # Stopwatch
        A stopwatch counts only seconds. Read its count, a whole number from 0 to 1000000, and print
        the same time as hours, minutes and seconds, in that order. The minutes and the seconds are
        less than 60. The hours may pass 24.
      pt-BR: |
        # Cronômetro
        Um cronômetro só conta segundos. Leia a contagem, um inteiro de 0 a 1000000, e imprima o
        mesmo tempo em horas, minutos e segundos, nessa ordem. Os minutos e os segundos são menores
        que 60. As horas podem passar de 24.
    solution: solutions/duracao.py
    examples:
      - {input: 3725, output: 1 2 5}
    tests:
      - input: 59
      - input: 60
      - input: 3600
      - input: 45296
      - input: 1000000

  estacionamento:
    statement:
      en: |
        # Parking
        A stay of up to 15 minutes is free. A longer one costs 8 reais for the first hour, and 3
        more for each further hour that is begun, but never more than 30 in all. Read the length of
        a stay in minutes, a whole number from 1 to 1440, and print its price.
      pt-BR: |
        # Estacionamento
        Ficar até 15 minutos é de graça. Quem fica mais paga 8 reais pela primeira hora e mais 3 por
        cada outra hora iniciada, mas nunca mais de 30 no total. Leia o tempo de permanência em
        minutos, um inteiro de 1 a 1440, e imprima o preço.
    solution: solutions/estacionamento.py
    examples:
      - {input: 130, output: 14}
      - {input: 10, output: 0}
    tests:
      - input: 15
      - input: 16
      - input: 60
      - input: 61
      - input: 240
      - input: 480
      - input: 481
      - input: 1440

  piano:
    statement:
      en: |
        # Toy piano
        A toy piano has only white keys, numbered from 1. They play *do*, *re*, *mi*, *fa*, *sol*,
        *la* and *si*, and then start again from *do*. Read a key's number, from 1 to 1000, and
        print its note. The note must be the last word that you print.
      pt-BR: |
        # Piano de brinquedo
        Um piano de brinquedo só tem teclas brancas, numeradas a partir de 1. Elas tocam *dó*, *ré*,
        *mi*, *fá*, *sol*, *lá* e *si*, e então recomeçam do *dó*. Leia o número de uma tecla, de 1
        a 1000, e imprima a sua nota. A nota deve ser a última palavra que você imprime.
    solution: solutions/piano.py
    compare: words
    examples:
      - {input: 3, output: mi}
      - {input: 12, output: sol}
    tests:
      - input: 1
      - input: 7
      - input: 9
      - input: 17
      - input: 53
      - input: 705
      - input: 1000

  divisores:
    statement:
      en: |
        # Divisors
        Read a whole number from 1 to 100000, and print its positive divisors in increasing order,
        with spaces between them. Print nothing else, not even a prompt.
      pt-BR: |
        # Divisores
        Leia um inteiro de 1 a 100000 e imprima os seus divisores positivos em ordem crescente,
        separados por espaços. Não imprima mais nada, nem mensagens como "Digite um número".
    solution: solutions/divisores.py
    compare: tokens
    examples:
      - {input: 12, output: 1 2 3 4 6 12}
    tests:
      - input: 1
      - input: 97
      - input: 36
      - input: 210
      - input: 100000

  piramide:
    statement:
      en: |
        # Pyramid
        Read a height from 1 to 30, and draw a pyramid of asterisks with that many lines, as in the
        example. The last line starts with no space. Print nothing else, not even a prompt.
      pt-BR: |
        # Pirâmide
        Leia uma altura de 1 a 30 e desenhe uma pirâmide de asteriscos com esse número de linhas,
        como no exemplo. A última linha começa sem espaço. Não imprima mais nada, nem mensagens como
        "Digite a altura".
    solution: solutions/piramide.py
    compare: exact
    examples:
      - input: 3
        output: |2
            *
           ***
          *****
    tests:
      - input: 1
      - input: 2
      - input: 7
      - input: 30

  fila:
    statement:
      en: |
        # Line up
        A class lines up from the shortest to the tallest. Read the number of children, from 1 to
        100, and then each one's height in whole centimetres, one on each line. Print the heights in
        the order of the line. Write the sorting yourself: `sort`, `sorted` and `qsort` are forbidden.
      pt-BR: |
        # Fila por altura
        Uma turma faz fila, da criança mais baixa à mais alta. Leia o número de crianças, de 1 a 100,
        e depois a altura de cada uma em centímetros inteiros, uma por linha. Imprima as alturas na
        ordem da fila. Escreva você a ordenação: `sort`, `sorted` e `qsort` são proibidos.
    solution: solutions/fila.py
    rules: {forbid: [sorted, sort, qsort]}
    examples:
      - {input: "3\n132\n118\n125", output: 118 125 132}
    tests:
      - {input: "2\n140\n121", name: two}
      - {input: "5\n150\n141\n133\n127\n110", name: reversed}
      - {input: "6\n120\n135\n120\n112\n135\n120", name: ties}
      - {input: "4\n101\n98\n110\n95", name: two and three digits}
      - {input: "9\n131\n117\n144\n109\n126\n152\n113\n138\n122", name: shuffled}

  digitos:
    statement:
      en: |
        # Sum of the digits
        Read a whole number from 0 to 2000000000, and print the sum of its digits. Use a recursive
        function.
      pt-BR: |
        # Soma dos dígitos
        Leia um inteiro de 0 a 2000000000 e imprima a soma dos seus dígitos. Use uma função
        recursiva.
    solution: solutions/digitos.py
    rules: {require: [recursion]}
    examples:
      - {input: 472, output: 13}
    tests:
      - input: 0
      - input: 10
      - input: 90807
      - input: 123456
      - input: 1999999999

  recordes:
    statement:
      en: |
        # Records
        An athlete writes down each long jump, in centimetres. A jump is a record if it is longer
        than all those before it, so the first one always is. Return the list of the records, in
        order. There are from 0 to 100 jumps.
      pt-BR: |
        # Recordes
        Uma atleta anota cada salto em distância, em centímetros. Um salto é um recorde se for maior
        que todos os anteriores; o primeiro, portanto, sempre é. Devolva a lista dos recordes, em
        ordem. Há de 0 a 100 saltos.
    solution: solutions/recordes.py
    function: "recordes(saltos: list[int]) -> list[int]"
    examples:
      - {args: [[410, 395, 432, 420, 451]], returns: [410, 432, 451]}
    tests:
      - {args: [[]], name: no jumps}
      - {args: [[0, 380]], name: a foul first}
      - {args: [[500, 480, 490, 470]], name: the best first}
      - {args: [[400, 400, 415, 415, 402]], name: ties}
      - {args: [[350, 420, 360, 370, 421, 300, 505]], name: ups and downs}

  chuva:
    statement:
      en: |
        # Rain gauge
        Each line of the file `chuva.txt` holds one day's rain, in whole millimetres. There are from
        1 to 366 lines. Print the total rain, and then the length of the longest run of days with no
        rain. Nothing is typed at the keyboard.

        In the example, the file's lines are 12, 0, 0, 5 and 0.
      pt-BR: |
        # Pluviômetro
        Cada linha do arquivo `chuva.txt` traz a chuva de um dia, em milímetros inteiros. Há de 1 a
        366 linhas. Imprima o total de chuva e, depois, o tamanho da maior sequência de dias seguidos
        sem chuva. Nada é digitado no teclado.

        No exemplo, as linhas do arquivo são 12, 0, 0, 5 e 0.
    solution: solutions/chuva.py
    examples:
      - {files: {chuva.txt: "12\n0\n0\n5\n0"}, output: 17 2}
    tests:
      - {files: {chuva.txt: "0"}, name: one dry day}
      - {files: {chuva.txt: "3\n41\n8"}, name: no dry day}
      - {files: {chuva.txt: "0\n7\n20\n0\n0\n0"}, name: dry at the end}
      - {files: {chuva.txt: "0\n0\n0\n0\n15\n0\n0\n9"}, name: dry at the start}
      - {files: {chuva.txt: "6\n0\n0\n1\n0\n0\n0\n120\n0\n4"}, name: dry in the middle}

  cartao:
    statement:
      en: |
        # Bus card
        Write a Python class `Cartao`, for a bus card. Amounts are whole cents. Read and print
        nothing.

        - `Cartao(tarifa)` makes a card whose fare is `tarifa`. Its attribute `saldo`, the balance,
          starts at 0.
        - `recarregar(centavos)` adds to the balance. If the amount is not positive, it raises
          `ValueError` and changes nothing.
        - `embarcar(minuto)` boards a bus at that minute of the day, and returns `True`. It is free
          up to and including 60 minutes after the last paid boarding. Otherwise it takes the fare
          from the balance, or returns `False` and changes nothing if the balance is too low.
      pt-BR: |
        # Cartão de ônibus
        Escreva em Python a classe `Cartao`, de um cartão de ônibus. Os valores são centavos
        inteiros. Não leia nem imprima nada.

        - `Cartao(tarifa)` cria um cartão cuja passagem custa `tarifa`. O atributo `saldo` começa
          em 0.
        - `recarregar(centavos)` soma ao saldo. Se o valor não for positivo, lança `ValueError` e
          não muda nada.
        - `embarcar(minuto)` embarca nesse minuto do dia e devolve `True`. É grátis até 60 minutos,
          inclusive, depois do último embarque pago. Fora disso, desconta a tarifa do saldo ou, se
          ele não bastar, devolve `False` e não muda nada.
    solution: solutions/cartao.py
    unit_tests: tests/test_cartao.py
    visible: [test_recargas_se_somam, test_embarque_desconta_a_tarifa]
    messages:
      test_integracao*:
        en: Check when the 60 free minutes start and end.
        pt-BR: Confira quando os 60 minutos grátis começam e terminam.

  pilha:
    statement:
      en: |
        # Undo and redo
        Write `pilha.c`, in C, with the stack that `pilha.h` declares. A stack may come to hold
        200000 values. The provided `main.c` uses two stacks, and obeys these commands:

        - `E a b` pushes the numbers from `a` to `b` on the first stack.
        - `D` moves the top of the first stack to the second, and `R` moves the top of the second
          to the first. Neither does anything if there is no value to move.

        At the end it prints the first stack's size, and up to five values from its top. Hand in
        `pilha.c` alone, or your whole project. Your `pilha.h` and `main.c` are replaced by these.
      pt-BR: |
        # Desfazer e refazer
        Escreva `pilha.c`, em C, com a pilha que `pilha.h` declara. Uma pilha pode chegar a 200000
        valores. O `main.c` fornecido usa duas pilhas e obedece a estes comandos:

        - `E a b` empilha os números de `a` até `b` na primeira pilha.
        - `D` passa o topo da primeira pilha para a segunda, e `R` passa o topo da segunda para a
          primeira. Nenhum dos dois faz nada se não houver valor para passar.

        No fim, ele imprime o tamanho da primeira pilha e até cinco valores do topo dela. Entregue
        só `pilha.c` ou o projeto inteiro. O seu `pilha.h` e o seu `main.c` são trocados por estes.
    solution: solutions/pilha
    include: [provided/pilha/pilha.h, provided/pilha/main.c]
    languages: [c]
    compare: tokens
    examples:
      - {input: "E 1 4\nD\nD\nR", output: 3 3 2 1}
    tests:
      - {input: "E 7 7", name: one value}
      - {input: "E -2 3", name: order}
      - {input: "E 5 6\nD\nD\nD\nE 9 9", name: emptied and filled again}
      - {input: "E 1 3\nD\nD\nE 10 11\nR\nR\nR", name: two stacks}
      - {input: "E 1 200000\nD\nD\nR", name: large}
