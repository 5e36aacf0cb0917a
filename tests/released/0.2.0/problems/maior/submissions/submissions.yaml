# What a solution must score. `grader verify` checks it.
wrong_answer/starts_at_zero.py:
  score: 30  # The first subtask has no negative values.
