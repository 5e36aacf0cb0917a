"""A group's grader for CMS's GroupMul: its points, times the outcome of each test."""

import math
import sys

if __name__ == "__main__":
    results = [line.split() for line in sys.stdin]
    failures = [verdict for verdict, _ in results if verdict != "AC"]
    score = float(sys.argv[1]) * math.prod(float(outcome) for _, outcome in results)
    print(f"{failures[0]} 0" if failures else f"AC {score:.9f}")
