# The programs are model-written from the statement alone, and the labels are model-labelled.
- name: sorted_evens_then_odds
  language: cpp
  mistake: Fills the even places and then the odd ones in order of colour, not with the commonest colour first.
  kind: logic
  source: |
    #include <iostream>
    #include <vector>
    #include <algorithm>
    using namespace std;
    int main() {
        int n;
        cin >> n;
        vector<int> c(n), r(n);
        for (int &x : c) cin >> x;
        sort(c.begin(), c.end());
        int p = 0, k = 0;
        for (int i = 0; i < n; i += 2) r[i] = c[p++];
        for (int i = 1; i < n; i += 2) r[i] = c[p++];
        for (int i = 1; i < n; i++) k += r[i] == r[i-1];
        cout << k << "\n";
        for (int x : r) cout << x << " ";
        cout << "\n";
    }

- name: only_one_colour
  language: python
  mistake: Takes the second commonest colour without checking that there is one.
  kind: crash
  line: 8
  source: |
    from collections import Counter
    n = int(input())
    c = Counter(input().split())
    res = []
    for _ in range(n):
        top = c.most_common(2)
        pick = top[0][0]
        if res and res[-1] == pick and top[1][1] > 0:
            pick = top[1][0]
        res.append(pick)
        c[pick] -= 1
    print(sum(a == b for a, b in zip(res, res[1:])))
    print(*res)

- name: shirt_per_line
  language: python
  mistake: Reads N lines of colours, though they are all on one line.
  kind: past_the_end
  source: |
    n = int(input())
    camisas = []
    for i in range(n):
        camisas += input().split()
    camisas = sorted(camisas, key=lambda c: (camisas.count(c), c), reverse=True)
    posicoes = list(range(0, n, 2)) + list(range(1, n, 2))
    ordem = [""] * n
    for p, c in zip(posicoes, camisas):
        ordem[p] = c
    print(sum(ordem[i] == ordem[i - 1] for i in range(1, n)))
    print(" ".join(ordem))

- name: labels_both_lines
  language: javascript
  mistake: Prints a label before each line of a right answer.
  kind: extra_text
  source: |
    const [n, ...shirts] = require('fs').readFileSync(0, 'utf8').trim().split(/\s+/).map(Number);
    const count = {};
    for (const s of shirts) count[s] = (count[s] || 0) + 1;
    shirts.sort((a, b) => count[b] - count[a] || a - b);
    const half = Math.ceil(n / 2);
    const order = [];
    for (let i = 0; i < n; i++) {
      order.push(i % 2 === 0 ? shirts[i / 2] : shirts[half + (i - 1) / 2]);
    }
    console.log('Clashes: ' + Math.max(0, 2 * count[shirts[0]] - n - 1));
    console.log('Order: ' + order.join(' '));

- name: negative_clashes
  language: c
  mistake: Does not stop the formula for K at zero, so it prints a negative number when no colour dominates.
  kind: logic
  source: |
    #include <stdio.h>
    int q[101];
    int main() {
        int n, x, m = 0, ant = 0;
        scanf("%d", &n);
        for (int i = 0; i < n; i++) {
            scanf("%d", &x);
            if (++q[x] > m) m = q[x];
        }
        printf("%d\n", m - (n - m) - 1);
        for (int i = 0; i < n; i++) {
            int e = 0;
            for (int c = 1; c <= 100; c++) if (c != ant && q[c] > q[e]) e = c;
            if (e == 0) e = ant;
            q[e]--;
            printf("%d ", ant = e);
        }
        printf("\n");
        return 0;
    }

- name: all_permutations
  language: cpp
  mistake: Tries every order of the shirts, which takes exponential time.
  kind: slow
  source: |
    #include <iostream>
    #include <vector>
    #include <algorithm>
    using namespace std;
    int main() {
        int n;
        cin >> n;
        vector<int> v(n), melhor;
        for (int i = 0; i < n; i++) cin >> v[i];
        sort(v.begin(), v.end());
        int minimo = n;
        do {
            int k = 0;
            for (int i = 0; i + 1 < n; i++) if (v[i] == v[i+1]) k++;
            if (k < minimo) { minimo = k; melhor = v; }
        } while (next_permutation(v.begin(), v.end()));
        cout << minimo << endl;
        for (int x : melhor) cout << x << " ";
        cout << endl;
    }

- name: colour_100_missed
  language: cpp
  mistake: Looks only at colours below 100, so shirts of colour 100 are never hung.
  kind: extreme
  source: |
    #include <cstdio>
    #include <vector>
    using namespace std;
    int cnt[105];
    int main() {
        int n, x, last = 0, k = 0;
        scanf("%d", &n);
        for (int i = 0; i < n; i++) scanf("%d", &x), cnt[x]++;
        vector<int> out;
        while (n--) {
            int pick = 0;
            for (int c = 1; c < 100; c++)
                if (c != last && cnt[c] > 0 && (!pick || cnt[c] > cnt[pick])) pick = c;
            if (!pick) pick = last, k++;
            cnt[pick]--;
            out.push_back(last = pick);
        }
        printf("%d\n", k);
        for (int c : out) printf("%d ", c);
        puts("");
    }

- name: formula_one_over
  language: python
  mistake: Leaves the minus one out of the formula for K, so it is one too high when a colour has more than half of the shirts.
  kind: logic
  source: |
    n = int(input())
    cores = list(map(int, input().split()))
    qtd = {c: cores.count(c) for c in set(cores)}
    cores.sort(key=lambda c: (-qtd[c], c))
    maior = qtd[cores[0]]
    metade = (n + 1) // 2
    varal = [0] * n
    varal[::2] = cores[:metade]
    varal[1::2] = cores[metade:]
    print(max(0, maior - (n - maior)))
    print(" ".join(map(str, varal)))

- name: round_robin
  language: python
  mistake: Hangs one shirt of each colour in turn, leaving the commonest colour bunched at the end, though K is right.
  kind: logic
  source: |
    from collections import Counter

    n = int(input())
    left = Counter(map(int, input().split()))
    print(max(0, 2 * max(left.values()) - n - 1))
    line = []
    while len(line) < n:
        for colour, amount in left.most_common():
            if amount > 0:
                line.append(colour)
                left[colour] -= 1
    print(*line)

- name: char_counts
  language: c
  mistake: Counts the shirts of a colour in an unsigned char, which wraps above 255.
  kind: large_only
  source: |
    #include <stdio.h>
    int main() {
        unsigned char tem[101] = {0};
        int n, cor, fila[1000], choques = 0;
        scanf("%d", &n);
        for (int i = 0; i < n; i++) { scanf("%d", &cor); tem[cor]++; }
        for (int i = 0; i < n; i++) {
            int antes = i ? fila[i-1] : 0, m = 0;
            for (cor = 1; cor <= 100; cor++)
                if (cor != antes && tem[cor] > tem[m]) m = cor;
            if (!m) { m = antes; choques++; }
            tem[m]--;
            fila[i] = m;
        }
        printf("%d\n", choques);
        for (int i = 0; i < n; i++) printf("%d%c", fila[i], i == n - 1 ? '\n' : ' ');
        return 0;
    }

- name: leftovers_dropped
  language: cpp
  mistake: Stops when only the last colour hung is left, so the shirts that must clash are never printed.
  kind: logic
  source: |
    #include <iostream>
    #include <map>
    #include <queue>
    using namespace std;
    int main() {
        int n, top = 0;
        cin >> n;
        map<int,int> f;
        for (int i = 0, c; i < n; i++) { cin >> c; top = max(top, ++f[c]); }
        priority_queue<pair<int,int>> pq;
        for (auto e : f) pq.push({e.second, e.first});
        cout << max(0, 2 * top - n - 1) << endl;
        pair<int,int> held = {0, 0};
        while (!pq.empty()) {
            auto cur = pq.top();
            pq.pop();
            cout << cur.second << " ";
            if (held.first > 0) pq.push(held);
            held = {cur.first - 1, cur.second};
        }
        cout << endl;
    }

- name: counts_sized_by_n
  language: cpp
  mistake: Sizes the table of counts by N instead of by the largest colour.
  kind: crash
  line: 11
  source: |
    #include <iostream>
    #include <vector>
    #include <algorithm>
    using namespace std;
    int main() {
        int n;
        cin >> n;
        vector<int> s(n), freq(n + 1), line(n);
        for (int &c : s) {
            cin >> c;
            freq.at(c)++;
        }
        sort(s.begin(), s.end(), [&](int a, int b) { return freq[a] != freq[b] ? freq[a] > freq[b] : a < b; });
        int p = 0;
        for (int c : s) {
            line[p] = c;
            p += 2;
            if (p >= n) p = 1;
        }
        cout << max(0, 2 * freq[s[0]] - n - 1) << endl;
        for (int c : line) cout << c << ' ';
        cout << endl;
    }
