accepted/reference.py:
  model_solution: true
