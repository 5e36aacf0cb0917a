"""Makes inputs. Each function is a shape of test, which plan.yaml calls by its name."""

from generators import Random, generate


# `args: [uniform, n=5]` calls this with n = 5. Use only `rng` for chance, so that the same seed
# always gives the same test.
def uniform(rng: Random, n: int, low: int = -1000, high: int = 1000):
    # One list for each line of the input.
    return [[n], rng.integers(n, low, high)]


if __name__ == "__main__":
    generate(uniform)  # List every shape here.
