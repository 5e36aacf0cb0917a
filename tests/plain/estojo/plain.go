package main

import "fmt"

func main() {
	var n int
	fmt.Scan(&n)
	box := make([]int, n*n)
	for i := range box {
		fmt.Scan(&box[i])
	}
	corners := []int{box[0], box[n-1], box[n*n-1], box[n*n-n]}
	turns := 0
	for i, value := range corners {
		if value < corners[turns] {
			turns = i
		}
	}
	fmt.Println(turns)
}
