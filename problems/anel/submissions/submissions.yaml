accepted/reference.py:
  model_solution: true

# It waits rather than computes, so it says nothing about the time limit.
time_limit_exceeded/never_flushes.c:
  use_for_time_limit: false

wrong_answer/asks_everybody.py:
  message: more than 2 questions
wrong_answer/one_way_round.py:
  message: has the ring
