# The secret tests. `grader generate` writes them to data/secret/.
format: 1
groups:
  secret:
    tests:
      # Write the edge cases by hand. Reach every bound of the statement.
      - name: 01-smallest
        input: |
          1
          -1000
      - name: 02-tie
        input: |
          3
          1000 0 1000

      # Let a generator make the large ones. Another seed gives another test.
      - name: 03-negative
        generator: cases.py
        args: [uniform, n=20, high=-1]
        seed: 1
      - name: 04-largest
        generator: cases.py
        args: [uniform, n=1000]
        seed: 2
