class Cartao:
    def __init__(self, tarifa):
        self.tarifa = tarifa
        self.saldo = 0
        self.pago_em = None

    def recarregar(self, centavos):
        if centavos <= 0:
            raise ValueError("a recarga deve ser positiva")
        self.saldo += centavos

    def embarcar(self, minuto):
        if self.pago_em is not None and minuto - self.pago_em <= 60:
            return True
        if self.saldo < self.tarifa:
            return False
        self.saldo -= self.tarifa
        self.pago_em = minuto
        return True
