#include <stdlib.h>

#include "pilha.h"

struct pilha {
    int *valores;
    int tamanho, capacidade;
};

Pilha *pilha_cria(void) { return calloc(1, sizeof(Pilha)); }

void pilha_libera(Pilha *p) {
    free(p->valores);
    free(p);
}

int pilha_tamanho(const Pilha *p) { return p->tamanho; }

void pilha_empilha(Pilha *p, int valor) {
    if (p->tamanho == p->capacidade) {
        p->capacidade = 2 * p->capacidade + 1;
        p->valores = realloc(p->valores, p->capacidade * sizeof(int));
    }
    p->valores[p->tamanho++] = valor;
}

int pilha_desempilha(Pilha *p) { return p->valores[--p->tamanho]; }
