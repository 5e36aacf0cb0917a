# An input is N and the child who has the ring. Only the interactor reads it.
format: 1
reference: submissions/accepted/reference.py
groups:
  secret:
    tests:
      # The smallest circles.
      - {name: 01-two-first, input: 2 1}
      - {name: 02-two-last, input: 2 2}
      - {name: 03-three-last, input: 3 3}

      # Child 1 and both neighbours, in the largest circle.
      - {name: 04-first, input: 1000000000 1}
      - {name: 05-second, input: 1000000000 2}
      - {name: 06-last, input: 1000000000 1000000000}

      # As far from child 1 as can be: one child if N is even, and two if it is odd.
      - {name: 07-opposite, input: 1000000000 500000001}
      - {name: 08-odd-before, input: 999999999 500000000}
      - {name: 09-odd-after, input: 999999999 500000001}

      - name: 10-first-half
        generator: circles.py
        args: [first_half, n=1000000000]
        seed: 1
      - name: 11-second-half
        generator: circles.py
        args: [second_half, n=987654321]
        seed: 2

# For random trials. Circles this small have every special case.
stress:
  - {generator: circles.py, args: [anywhere, n=2..6]}
