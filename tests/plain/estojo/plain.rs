use std::io::Read;

fn main() {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let words: Vec<usize> = text.split_whitespace().map(|w| w.parse().unwrap()).collect();
    let n = words[0];
    let corners = [words[1], words[n], words[n * n], words[n * n - n + 1]];
    println!("{}", (0..4).min_by_key(|&i| corners[i]).unwrap());
}
