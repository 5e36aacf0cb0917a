accepted/reference.py:
  model_solution: true

# Right, but only fast enough for some subtasks.
brute_force/every_path.cpp:
  score: 20
time_limit_exceeded/memo_forgets_dead_ends.cpp:
  score: 20
time_limit_exceeded/memo_forgets_zero.cpp:
  score: 20
time_limit_exceeded/state_per_five_count.cpp:
  score: 50

# Wrong only where the board is large.
run_time_error/array_one_short.cpp:
  score: 50
run_time_error/recursion_too_deep.py:
  score: 50
wrong_answer/short_counters.cpp:
  score: 50
wrong_answer/wall_has_a_price.cpp:
  score: 50

# Wrong at every size, so every subtask must catch them.
wrong_answer/adds_the_counts.cpp:
  score: 0
wrong_answer/border_is_free.cpp:
  score: 0
wrong_answer/edges_through_walls.cpp:
  score: 0
wrong_answer/first_cell_not_counted.cpp:
  score: 0
wrong_answer/greedy.cpp:
  score: 0
wrong_answer/infinity_overflows.cpp:
  score: 0
wrong_answer/larger_count.cpp:
  score: 0
wrong_answer/last_cell_not_counted.cpp:
  score: 0
wrong_answer/moves_diagonally.cpp:
  score: 0
wrong_answer/moves_four_ways.cpp:
  score: 0
wrong_answer/one_factor_per_cell.cpp:
  score: 0
wrong_answer/one_pair_per_cell.cpp:
  score: 0
wrong_answer/one_pair_ties_go_left.cpp:
  score: 0
wrong_answer/one_pair_ties_go_up.cpp:
  score: 0
wrong_answer/only_fives.cpp:
  score: 0
wrong_answer/only_twos.cpp:
  score: 0
wrong_answer/product_overflows.cpp:
  score: 0
wrong_answer/zero_is_free.cpp:
  score: 0
wrong_answer/zero_is_ten.cpp:
  score: 0
wrong_answer/zero_path_ends_in_one_zero.cpp:
  score: 0
wrong_answer/zeros_per_cell.cpp:
  score: 0
