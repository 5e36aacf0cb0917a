# Um arquivo para unittest, pytest ou JUnit 5. A solução precisa passar em todos os testes.
unit_tests: test_contador.py

# Os alunos veem o nome e a falha destes testes. Os outros são ocultos. * vale por qualquer texto.
visible: [test_comeca_em_zero]

# Os testes dividem 100 pontos. Cada um tem peso 1, a menos que apareça aqui.
points:
  test_zerar*: 2

# O aluno que falha em um destes testes lê a mensagem.
messages:
  test_contadores_independentes: Cada contador precisa ter o seu próprio valor.
