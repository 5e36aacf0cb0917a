#include <bits/stdc++.h>
using namespace std;
int main() {
    int n;
    cin >> n;
    vector<int> box(n * n);
    for (int &value : box) cin >> value;
    vector<int> corners = {box[0], box[n - 1], box[n * n - 1], box[n * n - n]};
    cout << min_element(corners.begin(), corners.end()) - corners.begin() << endl;
}
