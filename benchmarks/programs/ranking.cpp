#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    map<string, long long> totals;
    while (n--) {
        string name;
        int points;
        cin >> name >> points;
        totals[name] += points;
    }
    vector<pair<long long, string>> ranked;
    set<long long> distinct;
    for (auto &[name, total] : totals) {
        ranked.push_back({-total, name});
        distinct.insert(total);
    }
    sort(ranked.begin(), ranked.end());
    cout << distinct.size() << "\n";
    for (auto &[total, name] : ranked) cout << name << " " << -total << "\n";
}
