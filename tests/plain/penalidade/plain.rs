use std::io::Read;

fn fewest(words: &[usize], prime: usize) -> usize {
    let n = words[0];
    let mut best = vec![vec![1_000_000_000; n + 1]; n + 1];
    best[0][1] = 0;
    for i in 1..=n {
        for j in 1..=n {
            let mut value = words[(i - 1) * n + j];
            if value == 0 {
                continue;
            }
            best[i][j] = best[i - 1][j].min(best[i][j - 1]);
            while value % prime == 0 {
                value /= prime;
                best[i][j] += 1;
            }
        }
    }
    best[n][n]
}

fn main() {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let words: Vec<usize> = text.split_whitespace().map(|w| w.parse().unwrap()).collect();
    println!("{}", fewest(&words, 2).min(fewest(&words, 5)));
}
