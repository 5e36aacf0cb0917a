fun fewest(board: List<List<Int>>, n: Int, prime: Int): Int {
    val best = Array(n + 1) { IntArray(n + 1) { 1_000_000_000 } }
    best[0][1] = 0
    for (i in 1..n)
        for (j in 1..n) {
            var v = board[i - 1][j - 1]
            if (v == 0) continue
            best[i][j] = minOf(best[i - 1][j], best[i][j - 1])
            while (v % prime == 0) {
                v /= prime
                best[i][j]++
            }
        }
    return best[n][n]
}

fun main() {
    val n = readLine()!!.trim().toInt()
    val board = List(n) { readLine()!!.trim().split(" ").map { it.toInt() } }
    println(minOf(fewest(board, n, 2), fewest(board, n, 5)))
}
