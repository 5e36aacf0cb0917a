"""Never converts the values, so "10" comes before "9"."""

n = int(input())
case = [input().split() for _ in range(n)]
corners = [case[0][0], case[0][-1], case[-1][-1], case[-1][0]]
print(corners.index(min(corners)))
