/* A stack of integers. Uma pilha de inteiros. */
#ifndef PILHA_H
#define PILHA_H

/* Define struct pilha in pilha.c. Defina struct pilha em pilha.c. */
typedef struct pilha Pilha;

Pilha *pilha_cria(void);
void pilha_libera(Pilha *p);
int pilha_tamanho(const Pilha *p);
void pilha_empilha(Pilha *p, int valor);

/* Never called on an empty stack. Nunca é chamada com a pilha vazia. */
int pilha_desempilha(Pilha *p);

#endif
