format: 1

# The input is tiny, so what these languages need is time to start, and Go time for fmt.Scan.
allowances:
  python: {extra_time_s: 0.9}
  pypy: {extra_time_s: 0.9}
  java: {extra_time_s: 1.4}
  javascript: {extra_time_s: 0.9}
  go: {extra_time_s: 0.2}
