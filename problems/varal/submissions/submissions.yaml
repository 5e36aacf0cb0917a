accepted/reference.py:
  model_solution: true

# Never rejected, but short of the full score.
partially_accepted:
  permitted: [AC]
partially_accepted/only_counts.py:
  score: 40
  message: K is right

wrong_answer/counts_as_given.py:
  score: 0
  message: but should be
wrong_answer/forgets_the_order.py:
  score: 0
wrong_answer/negative_clashes.py:
  score: 0
  message: K must be in
wrong_answer/only_two_colours.py:
  score: 30
  message: not those of the input
