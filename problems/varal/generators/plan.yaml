# With `min`, a subtask earns what its worst test does, so a fraction from the validator counts.
format: 1
reference: submissions/accepted/reference.py
groups:
  secret/1-two-colours:
    settings:
      max_score: 30
      score_aggregation: min
      input_validator_args: [max_colour=2]
    tests:
      - name: 01-one-shirt
        input: |
          1
          1

      # The commonest colour must take both ends.
      - name: 02-both-ends
        input: |
          3
          1 2 2

      # The largest answer.
      - name: 03-one-colour
        generator: shirts.py
        args: [dominated, n=1000, colours=2, most=1000]

      # The most shirts of a colour that need no clash, for each parity of N, and then one more.
      - name: 04-half
        generator: shirts.py
        args: [dominated, n=1000, colours=2, most=500]
        seed: 1
      - name: 05-odd-half
        generator: shirts.py
        args: [dominated, n=999, colours=2, most=500]
        seed: 2
      - name: 06-over-half
        generator: shirts.py
        args: [dominated, n=1000, colours=2, most=501]
        seed: 3

  secret/2-any-colours:
    settings:
      max_score: 70
      score_aggregation: min
    include: [secret/1-two-colours]
    tests:
      # Three colours tie, and one of them is split between the odd and the even positions.
      - name: 01-tie
        input: |
          6
          100 100 7 7 1 1

      # No colour is near half, so 2M - N - 1 is far below zero.
      - name: 02-few-colours
        generator: shirts.py
        args: [uniform, n=1000, colours=3]
        seed: 4
      - name: 03-many-colours
        generator: shirts.py
        args: [uniform, n=1000, colours=100]
        seed: 5

      - name: 04-odd-half
        generator: shirts.py
        args: [dominated, n=999, colours=100, most=500]
        seed: 6
      - name: 05-over-half
        generator: shirts.py
        args: [dominated, n=1000, colours=100, most=700]
        seed: 7
