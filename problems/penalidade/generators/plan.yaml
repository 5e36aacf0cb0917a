# Each subtask has its own tests against each mistake, so that none is passed by luck.
format: 1
reference: submissions/accepted/reference.py
groups:
  secret/1-small:
    settings:
      max_score: 20
      input_validator_args: [max_n=10]
    tests:
      # N = 1: the only cell counts, and counts once.
      - name: 01-one-cell
        input: |
          1
          1000000

      # N = 1, with the smallest value and the smallest answer.
      - name: 02-one-free-cell
        input: |
          1
          1

      # No cell ends in a zero, but the product does. Only the way down is open.
      - name: 03-zeros-across-cells
        input: |
          2
          8 0
          25 5

      # Where two ways meet, the one that looks better loses to what comes later. Once for each
      # prime, and then both again from the other end.
      - name: 04-late-twos
        input: |
          3
          1 25 0
          40 1 0
          0 256 1
      - name: 05-late-fives
        input: |
          3
          1 250 0
          4 1 0
          0 625 1
      - name: 06-early-twos
        input: |
          3
          1 256 0
          0 1 25
          0 40 1
      - name: 07-early-fives
        input: |
          3
          1 625 0
          0 1 250
          0 4 1

      # The answer needs every factor of 2^19.
      - name: 08-nineteen-twos
        input: |
          3
          390625 0 0
          390625 524288 390625
          0 0 390625

      # The answer needs every factor of 5^8.
      - name: 09-eight-fives
        input: |
          2
          390625 524288
          0 390625

      # One prime is missing altogether.
      - name: 10-no-fives
        input: |
          2
          2 4
          8 16

      # An open cell that nothing reaches, whose factors overflow an infinity of INT_MAX.
      - name: 11-sealed-cell
        input: |
          4
          10 0 1000000 1000000
          10 0 1000000 1000000
          10 0 1000000 1000000
          10 10 10 10

      # A free route that needs a move to the left.
      - name: 12-snake-left
        input: |
          5
          1 1 1 1 1
          100 100 100 100 1
          1 1 1 1 1
          1 100 100 100 100
          1 1 1 1 1

      # A free route that needs a move up.
      - name: 13-snake-up
        input: |
          5
          1 100 1 1 1
          1 100 1 100 1
          1 100 1 100 1
          1 100 1 100 1
          1 1 1 100 1

      # The largest answer of the subtask; no product fits a machine word.
      - name: 14-largest-answer
        generator: boards.py
        args: [filled, n=10, value=1000000]

      # More than 255 twos, and more than 127 fives, for 8-bit counters.
      - name: 15-many-twos
        generator: boards.py
        args: [corridor, n=10, twos=0.74]
        seed: 1
      - name: 16-many-fives
        generator: boards.py
        args: [corridor, n=10, twos=0.05, edge=true]
        seed: 2

      # The best paths for twos and for fives differ, and each prime wins once.
      - name: 17-twos-win
        generator: boards.py
        args: [rivals, n=10, winner=2]
        seed: 3
      - name: 18-fives-win
        generator: boards.py
        args: [rivals, n=10, winner=5]
        seed: 4

      # Greedy choices miss the way round the edge.
      - name: 19-detour
        generator: boards.py
        args: [detour, n=10]
        seed: 5

      # Free regions with no way out, or no way in.
      - name: 20-dead-ends
        generator: boards.py
        args: [dead_ends, n=10]
        seed: 6

      # A free route behind one wall in the first or last column, then row.
      - name: 21-behind-wall-columns
        generator: boards.py
        args: [behind_wall, n=10]
        seed: 7
      - name: 22-behind-wall-rows
        generator: boards.py
        args: [behind_wall, n=10, flip=true]
        seed: 8

      # Values with other prime factors, among scattered walls.
      - name: 23-random
        generator: boards.py
        args: [uniform, n=9, step=5, walls=0.3]
        seed: 9

  secret/2-medium:
    settings:
      max_score: 30
      input_validator_args: [max_n=100]
    tests:
      # N = 1 belongs to every subtask.
      - name: 01-one-cell
        input: |
          1
          62500

      # The largest answer of the subtask.
      - name: 02-largest-answer
        generator: boards.py
        args: [filled, n=100, value=1000000]

      # Exponential if a memo of 0 is taken for "not computed".
      - name: 03-all-free
        generator: boards.py
        args: [free, n=100]
        seed: 11

      # The most factors of five, and no twos.
      - name: 04-most-fives
        generator: boards.py
        args: [filled, n=100, value=390625]

      # Values with other prime factors, among scattered walls.
      - name: 05-random
        generator: boards.py
        args: [uniform, n=99, step=5, walls=0.2]
        seed: 12

      # The best paths for twos and for fives differ, and each prime wins once.
      - name: 06-twos-win
        generator: boards.py
        args: [rivals, n=100, winner=2]
        seed: 13
      - name: 07-fives-win
        generator: boards.py
        args: [rivals, n=100, winner=5, walls=0.05]
        seed: 14

      # Moves up, left or diagonally would pay.
      - name: 08-speckled
        generator: boards.py
        args: [speckled, n=100, walls=0.03]
        seed: 15

      # Greedy choices miss the way round the edge.
      - name: 09-detour
        generator: boards.py
        args: [detour, n=100]
        seed: 16

      # Thick walls overflow a sum of infinities; the answers need all of 5^8 and of 2^19.
      - name: 10-corridor-few-fives
        generator: boards.py
        args: [corridor, n=100, twos=0.7]
        seed: 17
      - name: 11-corridor-few-twos
        generator: boards.py
        args: [corridor, n=100, twos=0.2, edge=true]
        seed: 18

      # Exponential if "unreachable" is taken for "not computed".
      - name: 12-dead-ends
        generator: boards.py
        args: [dead_ends, n=100]
        seed: 19

      # A free route behind one wall in the first or last column, then row.
      - name: 13-behind-wall-columns
        generator: boards.py
        args: [behind_wall, n=100]
        seed: 20
      - name: 14-behind-wall-rows
        generator: boards.py
        args: [behind_wall, n=100, flip=true]
        seed: 21

  secret/3-large:
    settings:
      max_score: 50
      input_validator_args: [max_n=1000]
    tests:
      # N = 1 belongs to every subtask.
      - name: 01-one-cell
        input: |
          1
          640000

      # The largest input, 8 MB, and the largest answer, 11,994.
      - name: 02-largest-input-and-answer
        generator: boards.py
        args: [filled, n=1000, value=1000000]

      # The most factors of two: 37,981 on every path, too many for a signed 16-bit counter.
      - name: 03-most-twos
        generator: boards.py
        args: [filled, n=1000, value=524288]

      # Exponential if a memo of 0 is taken for "not computed".
      - name: 04-all-free
        generator: boards.py
        args: [free, n=1000]
        seed: 31

      # Some 200,000 different values, and no walls.
      - name: 05-random
        generator: boards.py
        args: [uniform, n=1000, step=5]
        seed: 32

      # The best paths for twos and for fives differ, and each prime wins once.
      - name: 06-twos-win
        generator: boards.py
        args: [rivals, n=1000, winner=2]
        seed: 33
      - name: 07-fives-win
        generator: boards.py
        args: [rivals, n=1000, winner=5, walls=0.05]
        seed: 34

      # Moves up, left or diagonally would pay.
      - name: 08-speckled
        generator: boards.py
        args: [speckled, n=1000, walls=0.03]
        seed: 35

      # Greedy choices, and searches that keep near the diagonal, miss the way round the edge.
      - name: 09-detour
        generator: boards.py
        args: [detour, n=1000]
        seed: 36

      # One corridor with over 32,767 twos, whose answer needs every factor of 5^8.
      - name: 10-maze-corridor
        generator: boards.py
        args: [corridor, n=1000, twos=0.92]
        seed: 37

      # The thickest walls, which overflow a sum of infinities. The answer needs every factor of
      # 2^19.
      - name: 11-maze-edge-corridor
        generator: boards.py
        args: [corridor, n=1000, twos=0.2, edge=true]
        seed: 38

      # Exponential if "unreachable" is taken for "not computed". The regions are rich in twos,
      # which overflow an infinity that keeps being added to.
      - name: 12-maze-dead-ends
        generator: boards.py
        args: [dead_ends, n=1000, fill=524288]
        seed: 39

      # Free rooms that no path enters.
      - name: 13-maze-cut-off
        generator: boards.py
        args: [cut_off, n=1000, rooms=4]
        seed: 40

      # A free route behind one wall: a wall priced at less than about 11,950 is crossed. Arrays one
      # column short wrap round into the free lane.
      - name: 14-maze-behind-wall
        generator: boards.py
        args: [behind_wall, n=1000]
        seed: 41

      # The same with the walls in the first and last rows.
      - name: 15-maze-behind-wall-rows
        generator: boards.py
        args: [behind_wall, n=201, flip=true]
        seed: 42

      # Dead ends that look cheap, on the other side of the path.
      - name: 16-maze-free-dead-ends
        generator: boards.py
        args: [dead_ends, n=200, flip=true]
        seed: 43

      # Any values at all, with so many walls that few paths are left.
      - name: 17-any-values
        generator: boards.py
        args: [uniform, n=101, walls=0.5]
        seed: 44
