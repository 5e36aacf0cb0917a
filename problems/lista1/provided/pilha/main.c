#include <stdio.h>

#include "pilha.h"

int main(void) {
    Pilha *feitos = pilha_cria(), *desfeitos = pilha_cria();
    char comando;
    int primeiro, ultimo;

    while (scanf(" %c", &comando) == 1) {
        if (comando == 'E' && scanf("%d %d", &primeiro, &ultimo) == 2) {
            for (int valor = primeiro; valor <= ultimo; valor++)
                pilha_empilha(feitos, valor);
        } else if (comando == 'D' && pilha_tamanho(feitos) > 0) {
            pilha_empilha(desfeitos, pilha_desempilha(feitos));
        } else if (comando == 'R' && pilha_tamanho(desfeitos) > 0) {
            pilha_empilha(feitos, pilha_desempilha(desfeitos));
        }
    }
    printf("%d", pilha_tamanho(feitos));
    for (int i = 0; i < 5 && pilha_tamanho(feitos) > 0; i++)
        printf(" %d", pilha_desempilha(feitos));
    printf("\n");
    pilha_libera(feitos);
    pilha_libera(desfeitos);
    return 0;
}
