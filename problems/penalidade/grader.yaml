format: 1

# The limits are for C, C++, Pascal and Rust. With these, a plainly written solution of the right
# complexity passes in each other language: Scanner in Java, unbuffered fmt.Scan in Go, memoised
# recursion in Python. Exponential ones still fail.
allowances:
  python: {time_factor: 15, extra_memory_mib: 512}
  pypy: {time_factor: 10, extra_memory_mib: 512}
  java: {time_factor: 6, extra_memory_mib: 256}
  javascript: {time_factor: 5, extra_memory_mib: 256}
  go: {time_factor: 20}
