#include <iostream>
#include <vector>
#include <string>
#include <algorithm>
using namespace std;

int main() {
    int n;
    cin >> n;
    vector<int> NAME(n);
    for (int &each : NAME) cin >> each;
    sort(NAME.begin(), NAME.end());
    string label = "median ";
    if (n < NUMBER) cout << label << NAME[n / 2] << endl;
}
