n = int(input())
case = [list(map(int, input().split())) for _ in range(n)]
corners = [case[0][0], case[0][-1], case[-1][-1], case[-1][0]]
print(corners.index(min(corners)))
