# A file for unittest, pytest or JUnit 5. The solution must pass all its tests.
unit_tests: test_counter.py

# Students see these tests' names and failures. The others are hidden. * stands for any text.
visible: [test_starts_at_zero]

# The tests share 100 points. Each weighs 1, unless it is named here.
points:
  test_reset*: 2

# A student who fails one of these tests reads its message.
messages:
  test_counters_are_independent: Each counter needs a value of its own.
