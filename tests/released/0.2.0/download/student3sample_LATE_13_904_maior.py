# Função de exemplo
input()
print(max(map(int, input().split())))
