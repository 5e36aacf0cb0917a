fun main() {
    val n = readLine()!!.trim().toInt()
    val box = (1..n).flatMap { readLine()!!.trim().split(" ").map { it.toInt() } }
    val corners = listOf(box[0], box[n - 1], box[n * n - 1], box[n * n - n])
    println(corners.indexOf(corners.sorted()[0]))
}
