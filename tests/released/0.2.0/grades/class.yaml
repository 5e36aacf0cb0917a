# Remove the # from what you want, and make the grades again.
format: 1

# scale: 10          # the highest total; without it, the total is the sum
# weights: {"maior": 1}
# attempts: last     # or best, or best-of-each-subtask
# late:
#   deadline: 2030-12-31 23:59
#   penalty: 20      # percent, once
#   per_day: 10      # percent, for each day begun
# overrides:
#   Name or id:
#     "maior": 80
#     adjust: +0.5   # added to the total
#     extra_time: 2 days
#     note: Shown to the student.

scale: 10
attempts: best
late: {penalty: 20}
overrides:
  Sample Student 5: {maior: 55, note: Graded on paper.}
