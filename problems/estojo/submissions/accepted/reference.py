"""The smallest value starts at the top left, and each clockwise turn moves it one corner on."""


def main() -> None:
    n = int(input())
    case = [list(map(int, input().split())) for _ in range(n)]
    clockwise_corners = [case[0][0], case[0][-1], case[-1][-1], case[-1][0]]
    print(clockwise_corners.index(min(clockwise_corners)))


if __name__ == "__main__":
    main()
