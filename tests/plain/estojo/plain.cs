using System;
using System.Collections.Generic;
using System.Linq;

class Plain {
    static void Main() {
        int n = int.Parse(Console.ReadLine());
        var box = new List<int>();
        for (int i = 0; i < n; i++) box.AddRange(Console.ReadLine().Trim().Split().Select(int.Parse));
        var corners = new List<int> { box[0], box[n - 1], box[n * n - 1], box[n * n - n] };
        Console.WriteLine(corners.IndexOf(corners.Min()));
    }
}
