import unittest

from cartao import Cartao


def cartao_com(centavos):
    cartao = Cartao(450)
    cartao.recarregar(centavos)
    return cartao


class TesteCartao(unittest.TestCase):
    def test_recargas_se_somam(self):
        cartao = Cartao(450)
        self.assertEqual(cartao.saldo, 0)
        cartao.recarregar(300)
        cartao.recarregar(700)
        self.assertEqual(cartao.saldo, 1000)

    def test_embarque_desconta_a_tarifa(self):
        cartao = cartao_com(1000)
        self.assertIs(cartao.embarcar(480), True)
        self.assertEqual(cartao.saldo, 550)

    def test_recarga_invalida(self):
        cartao = cartao_com(200)
        for centavos in (0, -50):
            with self.assertRaises(ValueError):
                cartao.recarregar(centavos)
        self.assertEqual(cartao.saldo, 200)

    def test_saldo_insuficiente(self):
        cartao = cartao_com(449)
        self.assertEqual([cartao.embarcar(100), cartao.embarcar(101)], [False, False])
        self.assertEqual(cartao.saldo, 449)

    def test_saldo_exato(self):
        cartao = Cartao(520)
        cartao.recarregar(520)
        self.assertEqual((cartao.embarcar(0), cartao.saldo), (True, 0))

    def test_integracao_ate_sessenta_minutos(self):
        cartao = cartao_com(500)
        self.assertEqual([cartao.embarcar(minuto) for minuto in (0, 60, 61)], [True, True, False])
        self.assertEqual(cartao.saldo, 50)

    def test_integracao_conta_do_ultimo_pagamento(self):
        cartao = cartao_com(2000)
        for minuto in (600, 640, 680, 720):
            cartao.embarcar(minuto)
        self.assertEqual(cartao.saldo, 1100)

    def test_cartoes_independentes(self):
        primeiro, segundo = cartao_com(900), cartao_com(500)
        primeiro.embarcar(300)
        segundo.embarcar(310)
        self.assertEqual((primeiro.saldo, segundo.saldo), (450, 50))
