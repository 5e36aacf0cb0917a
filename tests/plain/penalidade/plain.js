const words = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(/\s+/).map(Number);
const n = words[0];
function fewest(prime) {
  const best = Array.from({ length: n + 1 }, () => Array(n + 1).fill(Infinity));
  best[0][1] = 0;
  for (let i = 1; i <= n; i++)
    for (let j = 1; j <= n; j++) {
      let value = words[(i - 1) * n + j];
      if (value === 0) continue;
      best[i][j] = Math.min(best[i - 1][j], best[i][j - 1]);
      for (; value % prime === 0; value /= prime) best[i][j]++;
    }
  return best[n][n];
}
console.log(Math.min(fewest(2), fewest(5)));
