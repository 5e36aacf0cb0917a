class Contador:
    def __init__(self):
        self.valor = 0

    def somar(self):
        self.valor += 1

    def zerar(self):
        self.valor = 0
