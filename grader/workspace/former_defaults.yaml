# Values of config.yaml's languages that a release shipped and a later one corrected. `grader init`
# once copied them all into each workspace, where they are nobody's choice: a value that equals one
# of these is read as today's. Each key holds a list of its former values.
c:
  compile:
    - [gcc, -std=gnu11, -O2, -static, -s, -pipe, -fsigned-char, -DONLINE_JUDGE, -Wno-error=implicit-function-declaration,
      -Wno-error=implicit-int, -Wno-error=int-conversion, -Wno-error=incompatible-pointer-types,
      main.c, -o, main, -lm]
cpp:
  compile:
    - [g++, -std=gnu++17, -O2, -static, -s, -pipe, -fsigned-char, -DONLINE_JUDGE, main.cpp, -o,
      main]
  compile_fallback:
    - [g++, -std=gnu++20, -O2, -static, -s, -pipe, -fsigned-char, -DONLINE_JUDGE, main.cpp, -o,
      main]
  out_of_memory:
    - terminate called after throwing an instance of 'std::bad_alloc'$
python:
  compile:
    - [python3, -I, -m, py_compile, main.py]
    - [python3, -I, -X, int_max_str_digits=0, -m, py_compile, main.py]
  environment:
    - {PYTHONHASHSEED: '0', PYTHONUTF8: '1', OPENBLAS_NUM_THREADS: '1'}
  out_of_memory:
    - ^[\w.]*MemoryError\b
pypy:
  compile:
    - [pypy3, -I, -m, py_compile, main.py]
    - [pypy3, -I, -X, int_max_str_digits=0, -m, py_compile, main.py]
  environment:
    - {PYTHONHASHSEED: '0', PYTHONUTF8: '1', PYPY_GC_NURSERY: 4MB, PYPY_GC_MAX_DELTA: 32MB}
  out_of_memory:
    - ^[\w.]*MemoryError\b
java:
  run:
    - [java, '-XX:+UseSerialGC', '-XX:-UsePerfData', '-XX:ActiveProcessorCount=2', -Xmn16m, -Xms24m,
      '-Xmx{heap_mib}m', '-Xss{stack_kib}k', -Dfile.encoding=UTF-8, -DONLINE_JUDGE=true, -cp,
      '{program}', '{main_class}']
javascript:
  run:
    - [node, '--max-old-space-size={heap_mib}', --max-semi-space-size=8, '--stack-size={stack_kib}',
      -e, "for (const s of [process.stdout, process.stderr]) s._handle.setBlocking(true);
      require('module').runMain()", '{program}/main.js']
  out_of_memory:
    - '^(?:FATAL ERROR: .*(?:out of memory|Allocation failed)|RangeError: Array buffer allocation
      failed)'
  exception:
    - ^(\w*Error\b.*)
pascal:
  out_of_memory:
    - ^(?:Runtime error 203 |EOutOfMemory)
