import unittest

from counter import Counter


class CounterTest(unittest.TestCase):
    def setUp(self):
        self.counter = Counter()

    def test_starts_at_zero(self):
        self.assertEqual(self.counter.value, 0)

    def test_counters_are_independent(self):
        other = Counter()
        self.counter.add()
        self.assertEqual((self.counter.value, other.value), (1, 0))

    def test_reset_starts_again(self):
        self.counter.add()
        self.counter.reset()
        self.counter.add()
        self.assertEqual(self.counter.value, 1)
