import unittest

from contador import Contador


class TesteContador(unittest.TestCase):
    def setUp(self):
        self.contador = Contador()

    def test_comeca_em_zero(self):
        self.assertEqual(self.contador.valor, 0)

    def test_contadores_independentes(self):
        outro = Contador()
        self.contador.somar()
        self.assertEqual((self.contador.valor, outro.valor), (1, 0))

    def test_zerar_recomeca(self):
        self.contador.somar()
        self.contador.zerar()
        self.contador.somar()
        self.assertEqual(self.contador.valor, 1)
