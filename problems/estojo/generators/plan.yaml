# Every kind of test comes in all four rotations. The last digit of a name is its answer.
format: 1
reference: submissions/accepted/reference.py
groups:
  secret:
    tests:
      # N = 2 with the smallest values: 0 is no sentinel.
      - name: 01-lowest-0
        input: |
          2
          0 1
          2 3
      - name: 02-lowest-1
        input: |
          2
          2 0
          3 1
      - name: 03-lowest-2
        input: |
          2
          3 2
          1 0
      - name: 04-lowest-3
        input: |
          2
          1 3
          0 2

      # N = 2 with the largest values, against a minimum that starts too low. The top right corner
      # now exceeds the bottom left.
      - name: 05-highest-0
        input: |
          2
          99997 99999
          99998 100000
      - name: 06-highest-1
        input: |
          2
          99998 99997
          100000 99999
      - name: 07-highest-2
        input: |
          2
          100000 99998
          99999 99997
      - name: 08-highest-3
        input: |
          2
          99999 100000
          99997 99998

      # As text, these values are in exactly the opposite order.
      - name: 09-text-order-0
        input: |
          2
          9 80
          700 6000
      - name: 10-text-order-1
        input: |
          2
          700 9
          6000 80
      - name: 11-text-order-2
        input: |
          2
          6000 700
          80 9
      - name: 12-text-order-3
        input: |
          2
          80 6000
          9 700

      # Cut to 8 or 16 bits, signed or not, the smallest value becomes the largest.
      - name: 13-wraps-0
        input: |
          2
          32639 65538
          65537 65539
      - name: 14-wraps-1
        input: |
          2
          65537 32639
          65539 65538
      - name: 15-wraps-2
        input: |
          2
          65539 65537
          65538 32639
      - name: 16-wraps-3
        input: |
          2
          65538 65539
          32639 65537

      # Odd sizes, which have a centre that no rotation moves.
      - name: 17-odd-0
        generator: cases.py
        args: [scattered, n=3, turns=0, low=1, high=99999]
        seed: 1
      - name: 18-odd-1
        generator: cases.py
        args: [scattered, n=5, turns=1, low=1, high=99999]
        seed: 2
      - name: 19-odd-2
        generator: cases.py
        args: [scattered, n=7, turns=2, low=1, high=99999]
        seed: 3
      - name: 20-odd-3
        generator: cases.py
        args: [scattered, n=49, turns=3, low=1, high=99999]
        seed: 4

      # N = 50, with both 0 and 100,000.
      - name: 21-full-range-0
        generator: cases.py
        args: [scattered, n=50, turns=0]
        seed: 11
      - name: 22-full-range-1
        generator: cases.py
        args: [scattered, n=50, turns=1]
        seed: 12
      - name: 23-full-range-2
        generator: cases.py
        args: [scattered, n=50, turns=2]
        seed: 13
      - name: 24-full-range-3
        generator: cases.py
        args: [scattered, n=50, turns=3]
        seed: 14

      # N = 50, with neighbours that differ by one along rows, from 0 up.
      - name: 25-by-rows-0
        generator: cases.py
        args: [by_rows, n=50, turns=0, first=0]
      - name: 26-by-rows-1
        generator: cases.py
        args: [by_rows, n=50, turns=1, first=0]
      - name: 27-by-rows-2
        generator: cases.py
        args: [by_rows, n=50, turns=2, first=0]
      - name: 28-by-rows-3
        generator: cases.py
        args: [by_rows, n=50, turns=3, first=0]

      # The largest input, with neighbours that differ by one along columns, up to 100,000.
      - name: 29-by-columns-0
        generator: cases.py
        args: [by_columns, n=50, turns=0, first=97501]
      - name: 30-by-columns-1
        generator: cases.py
        args: [by_columns, n=50, turns=1, first=97501]
      - name: 31-by-columns-2
        generator: cases.py
        args: [by_columns, n=50, turns=2, first=97501]
      - name: 32-by-columns-3
        generator: cases.py
        args: [by_columns, n=50, turns=3, first=97501]

      # N = 50, with values of one to six digits.
      - name: 33-mixed-widths-0
        generator: cases.py
        args: [mixed_widths, n=50, turns=0]
        seed: 21
      - name: 34-mixed-widths-1
        generator: cases.py
        args: [mixed_widths, n=50, turns=1]
        seed: 22
      - name: 35-mixed-widths-2
        generator: cases.py
        args: [mixed_widths, n=50, turns=2]
        seed: 23
      - name: 36-mixed-widths-3
        generator: cases.py
        args: [mixed_widths, n=50, turns=3]
        seed: 24
