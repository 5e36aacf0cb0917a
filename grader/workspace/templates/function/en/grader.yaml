# Written as in Python, it serves Python, C, C++, Java and JavaScript.
function: "largest(v: list[int]) -> int"
# rules: {forbid: [max]}

# Students see the examples, which are worth nothing. `args` lists the arguments.
examples:
  - args: [[4, 9, 2]]
    returns: 9

# The tests are secret, and share 100 points. With no `returns`, the solution gives it.
tests:
  - args: [[7]]
  - args: [[8, 3, 5, 1]]
  - args: [[-5, -7, -2]]
    points: 2  # twice as much as the others
