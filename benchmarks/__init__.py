"""Times grader beside a bare loop and other judges. Usage: python -m benchmarks --help"""
