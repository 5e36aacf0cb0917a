# The secret tests. `grader generate` writes them to data/secret/.
# Each group is a subtask, which earns its points only if all of its tests pass.
format: 1
groups:
  secret/1-small:
    settings:
      max_score: 30
      # The validator holds this group's tests to the subtask's own bounds.
      input_validator_args: [max_n=10, min_value=0]
    tests:
      # Write the edge cases by hand. Reach every bound of the statement.
      - name: 01-smallest
        input: |
          1
          0
      - name: 02-tie
        input: |
          3
          1000 0 1000

      # Let a generator make the others. Another seed gives another test.
      - name: 03-largest
        generator: cases.py
        args: [uniform, n=10, low=0]
        seed: 1

  secret/2-full:
    settings:
      max_score: 70  # The groups add up to 100.
    include: [secret/1-small]  # Its tests count here too.
    tests:
      - name: 01-lowest
        input: |
          1
          -1000
      - name: 02-largest
        generator: cases.py
        args: [uniform, n=1000]
        seed: 2
