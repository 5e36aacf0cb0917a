class Counter:
    def __init__(self):
        self.value = 0

    def add(self):
        self.value += 1

    def reset(self):
        self.value = 0
