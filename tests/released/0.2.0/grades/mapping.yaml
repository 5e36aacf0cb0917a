# To settle a file, remove the # before it, replace each ?, and run the command again.
# A file or a folder takes a problem, a student and a language, or the word ignore:
#   "ana/a.txt": {problem: "maior", student: Ana, language: c}
#   "ana/a.pdf": ignore
# To say which files make one program, name its folder, its entry, or its files:
#   "bia/v2": {project: true}
#   "caio/src": {entry: main.c}
#   "davi/main.c": {with: [lista.c, lista.h]}
# The problems are: "maior"
format: 1

students:
  # name in the download: name or id on the roster

files:
  "student4sample_14_905_maior.text": {problem: maior, language: python}
