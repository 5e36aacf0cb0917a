package main

import (
	"bufio"
	"fmt"
	"os"
)

var board, best [1001][1001]int

func smaller(a, b int) int {
	if a < b {
		return a
	}
	return b
}

func fewest(n, prime int) int {
	for i := 0; i <= n; i++ {
		for j := 0; j <= n; j++ {
			best[i][j] = 1e9
			if i == 0 && j == 1 {
				best[i][j] = 0
			} else if board[i][j] != 0 {
				best[i][j] = smaller(best[i-1][j], best[i][j-1])
				for v := board[i][j]; v%prime == 0; v /= prime {
					best[i][j]++
				}
			}
		}
	}
	return best[n][n]
}

func main() {
	in := bufio.NewReader(os.Stdin)
	var n int
	fmt.Fscan(in, &n)
	for i := 1; i <= n; i++ {
		for j := 1; j <= n; j++ {
			fmt.Fscan(in, &board[i][j])
		}
	}
	fmt.Println(smaller(fewest(n, 2), fewest(n, 5)))
}
