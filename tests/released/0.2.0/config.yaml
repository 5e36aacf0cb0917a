# The instructor's settings. The folder that holds this file is a workspace, and its problems are in
# problems/. Whatever you leave out keeps its shipped value. docs/settings.md explains every key.
format: 1

# auto (the strongest that works), namespaces, landlock or none.
isolation: auto
# Tests run at once. auto follows the physical cores and the free memory.
jobs: auto
# MiB of built programs and generated tests to keep.
cache_size: 2048

# For whatever a problem's own problem.yaml leaves out.
limits:
  time_limit: 2             # seconds of CPU time
  memory: 2048              # MiB
  output: 8                 # MiB
  code: 128                 # KiB of source
  compilation_time: 60
  compilation_memory: 2048
  validation_time: 60       # also for generators and the reference solution
  validation_memory: 2048
  validation_output: 8

# Each `example` prints the sum of two numbers. It is the language's self-test.
# To change a key, remove the # before it and before its language. The others keep their shipped
# values, and so get the corrections of later releases.
languages:
#  c:
#    name: C
#    extensions: [.c]
#    source: main.c
#    multi_file: true
#    # A signed char and the warnings that gcc 14 made errors keep verdicts the same on any machine.
#    compile: [gcc, -std=gnu11, -O2, -static, -s, -pipe, -fsigned-char, -DONLINE_JUDGE,
#              -Wno-error=implicit-function-declaration, -Wno-error=implicit-int,
#              -Wno-error=int-conversion, -Wno-error=incompatible-pointer-types,
#              -Wno-return-mismatch, -Wno-declaration-missing-parameter-type,
#              main.c, -o, main, -lm]
#    # Added for `--explain`, to find the line of a crash. Without -no-pie, older sanitizers fail at
#    # random on kernels that spread addresses widely.
#    sanitize: [-O0, -g1, -w, -no-pie, "-fsanitize=address,undefined", -fsanitize-recover=address,
#               -U_FORTIFY_SOURCE]
#    keep: [main]
#    run: ["{program}/main"]
#    exception: '^\S+ \S+ .*: (Assertion .* failed)'
#    exception_line: '^\S+ main\.c:(\d+): .*Assertion'
#    flush: fflush(stdout)
#    install: sudo apt install gcc libc6-dev
#    example: |
#      #include <stdio.h>
#      int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }

#  cpp:
#    name: C++
#    extensions: [.cpp, .cc, .cxx, .c++]
#    source: main.cpp
#    multi_file: true
#    # Students use C++20's additions, and also what it took away, such as `cin >> (s + 1)`.
#    compile: [g++, -std=gnu++17, -O2, -static, -s, -pipe, -fsigned-char, -DONLINE_JUDGE,
#              -Wno-template-body, main.cpp, -o, main]
#    compile_fallback: [g++, -std=gnu++20, -O2, -static, -s, -pipe, -fsigned-char, -DONLINE_JUDGE,
#                       -Wno-template-body, main.cpp, -o, main]
#    sanitize: [-O0, -g1, -w, -no-pie, "-fsanitize=address,undefined", -fsanitize-recover=address,
#               -U_FORTIFY_SOURCE, -fno-sanitize=vptr, -D_GLIBCXX_ASSERTIONS]
#    # A precompiled header, only where nothing but plain comments comes before its #include.
#    warm_up:
#      when: '\A(?>(?:\s|//[^\n\\]*\n|/\*(?>(?:[^*\\]|\*(?!/))*)\*/)*)#[ \t]*include[ \t]*<bits/stdc\+\+\.h>'
#      source: "#include <bits/stdc++.h>\n"
#      flags: [-x, c++-header]
#      keep: main
#      save_as: bits/stdc++.h.gch
#      use: [-I, "{program}"]
#    keep: [main]
#    run: ["{program}/main"]
#    out_of_memory: "after throwing an instance of 'std::bad_alloc'\\n +what\\(\\):.*\\n\\Z"
#    exception: "(?:after throwing an instance of '(.*)'$(?:\\n +what\\(\\): +(.*))?|: (Assertion .* failed))"
#    exception_line: '^\S+ main\.cpp:(\d+): .*Assertion'
#    flush: cout << endl
#    install: sudo apt install g++
#    example: |
#      #include <iostream>
#      int main() { int a, b; std::cin >> a >> b; std::cout << a + b << "\n"; }

#  python: &python
#    name: Python
#    aliases: [python3, py]
#    extensions: [.py, .py3]
#    source: main.py
#    # This checks the syntax, and starts sooner than `-m py_compile` does.
#    compile: [python3, -I, -S, -X, int_max_str_digits=0, -c,
#              "import sys; sys.tracebacklimit = 0; [compile(open(n, 'rb').read(), n, 'exec') for n in sys.argv[1:]]",
#              main.py]
#    keep: [main.py]
#    run: [python3, -B, "{program}/main.py"]
#    locate: [python3, -I, -c, "import sys; print(sys._base_executable)"]
#    readable: ["/etc/python3*"]
#    environment: {PYTHONHASHSEED: "0", PYTHONUTF8: "1", PYTHONINTMAXSTRDIGITS: "0",
#                  OPENBLAS_NUM_THREADS: "1"}
#    out_of_memory: '^  File .*\n(?: .*\n)*(?:numpy[\w.]*\._Array)?MemoryError\b'
#    exception: '(?s:\A.*)^  File .*\n(?: .*\n)*([\w.]+(?::.*)?)$'
#    exception_line: '(?s:\A.*)^  File ".*main\.py", line (\d+)'
#    end_of_input: '^EOFError: EOF when reading'
#    flush: print(..., flush=True)
#    install: sudo apt install python3
#    example: |
#      print(sum(map(int, input().split())))

#  pypy:
#    <<: *python
#    name: PyPy
#    aliases: [pypy3, python3]
#    extensions: []  # chosen with --language pypy
#    compile: [pypy3, -I, -S, -X, int_max_str_digits=0, -c,
#              "import sys; sys.tracebacklimit = 0; [compile(open(n, 'rb').read(), n, 'exec') for n in sys.argv[1:]]",
#              main.py]
#    run: [pypy3, -B, "{program}/main.py"]
#    locate: [pypy3, -I, -c, "import sys; print(sys.executable)"]
#    readable: ["{prefix}/lib-python", "{prefix}/lib_pypy"]
#    # Left alone, the collector sizes itself by this machine's cache and memory.
#    environment: {PYTHONHASHSEED: "0", PYTHONUTF8: "1", PYTHONINTMAXSTRDIGITS: "0",
#                  PYPY_GC_NURSERY: 4MB, PYPY_GC_MAX_DELTA: 32MB}
#    install: sudo apt install pypy3

#  java:
#    name: Java
#    extensions: [.java]
#    source: "{class}.java"
#    multi_file: true
#    compile: [javac, -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1, -J-XX:-UsePerfData, -J-Xss64m,
#              "-J-Xmx{heap_mib}m", -encoding, UTF-8, -proc:none, -d, ., "{source}"]
#    keep: ["*.class"]
#    warm_up:  # javac's own classes, loaded and checked once
#      source: "import java.util.*; class A { Object f(int n) { return List.of(\"n\" + n).stream().map(x -> x); } }"
#      flags: ["-J-XX:ArchiveClassesAtExit=javac.jsa"]
#      keep: javac.jsa
#      use: ["-J-XX:SharedArchiveFile={program}/javac.jsa", -J-Xshare:auto, -J-Xlog:disable]
#    # A small young generation leaves nearly the whole heap to one large array.
#    run: [java, -XX:+UseSerialGC, -XX:-UsePerfData, -XX:ActiveProcessorCount=2, -Xmn16m, -Xms24m,
#          "-Xmx{heap_mib}m", "-Xss{stack_kib}k", -Dfile.encoding=UTF-8, -DONLINE_JUDGE=true,
#          "-Djava.io.tmpdir={scratch}", -cp, "{program}", "{main_class}"]
#    locate: [java, -XshowSettings:properties, -version]
#    readable: ["/etc/java*", "{prefix}/conf", "{prefix}/release"]
#    runtime_memory: 48
#    out_of_memory: '^(?:Exception in thread ".*"|Exception:|Caused by:) java\.lang\.OutOfMemoryError'
#    exception: '^(?:Exception in thread ".*?" |Error: (?=Main method))(.*)'
#    exception_line: '^\tat [^/\n]*\.java:(\d+)\)$'
#    end_of_input: 'NoSuchElementException.*\n\tat \S*java\.util\.Scanner\.'
#    flush: System.out.flush()
#    install: sudo apt install default-jdk-headless
#    example: |
#      public class Sum {
#          public static void main(String[] args) {
#              java.util.Scanner in = new java.util.Scanner(System.in);
#              System.out.println(in.nextInt() + in.nextInt());
#          }
#      }

#  javascript:
#    name: JavaScript
#    aliases: [js, node]
#    extensions: [.js, .cjs]
#    source: main.js
#    compile: [node, --check, main.js]
#    keep: [main.js]
#    # Node would queue what a full pipe does not take, and lose it at process.exit().
#    run: [node, "--max-old-space-size={heap_mib}", --max-semi-space-size=8, "--stack-size={stack_kib}",
#          -e, "for (const s of [process.stdout, process.stderr]) s._handle?.setBlocking(true);
#               require('module').runMain()", "{program}/main.js"]
#    locate: [node, -p, process.execPath]
#    readable: [/usr/share/nodejs]
#    environment: {OPENSSL_CONF: /dev/null}
#    runtime_memory: 64
#    out_of_memory: '^(?:FATAL ERROR: .*(?:out of memory|Allocation failed)|RangeError: Array buffer allocation failed\n +at )'
#    exception: '(?s:\A.*)^(\w*Error\b.*)'
#    exception_line: 'main\.js:(\d+)'
#    flush: fs.writeSync(1, ...)
#    install: sudo apt install nodejs
#    example: |
#      const [a, b] = require("fs").readFileSync(0, "utf8").split(" ").map(Number);
#      console.log(a + b);

#  pascal:
#    name: Pascal
#    extensions: [.pas, .pp]
#    source: main.pas
#    compile: [fpc, -O2, -XS, -Sg, -l-, -v0ew, -dONLINE_JUDGE, main.pas, -omain]
#    keep: [main]
#    run: ["{program}/main"]
#    version: [fpc, -iV]
#    readable: ["/etc/fpc*.cfg", "{prefix}/etc/fpc.cfg"]
#    out_of_memory: '^(?:Runtime error 203 at |EOutOfMemory: )'
#    exception: '^(Runtime error \d+|E[A-Z]\w+: .*)'
#    flush: flush(output)
#    install: sudo apt install fp-compiler
#    example: |
#      var a, b: longint;
#      begin readln(a, b); writeln(a + b) end.

#  rust:
#    name: Rust
#    extensions: [.rs]
#    source: main.rs
#    compile: [rustc, --edition=2021, -O, -Cstrip=debuginfo, --cfg, ONLINE_JUDGE, main.rs, -o, main]
#    keep: [main]
#    run: ["{program}/main"]
#    locate: [rustc, --print, sysroot]
#    out_of_memory: '^memory allocation of \d+ bytes failed'
#    exception: "panicked at (?:'(.*)', \\S+$|\\S+\\n(.*))"
#    exception_line: 'panicked at .*main\.rs:(\d+)'
#    flush: stdout().flush()
#    install: sudo apt install rustc
#    example: |
#      fn main() {
#          let mut line = String::new();
#          std::io::stdin().read_line(&mut line).unwrap();
#          println!("{}", line.split_whitespace().map(|w| w.parse::<i32>().unwrap()).sum::<i32>());
#      }

#  go:
#    name: Go
#    aliases: [golang]
#    extensions: [.go]
#    source: main.go
#    multi_file: true
#    compile: [go, build, -tags, ONLINE_JUDGE, -o, main, main.go]
#    keep: [main]
#    run: ["{program}/main"]
#    warm_up:  # Since Go 1.20, the standard library is compiled on first use.
#      source: |
#        package main
#        import (_ "bufio"; _ "container/heap"; _ "container/list"; _ "fmt"; _ "math/big"; _ "sort")
#        func main() {}
#      keep: "go-cache/*"
#    locate: [go, env, GOROOT]
#    version: [go, version]
#    readable: ["{prefix}/pkg", "{prefix}/src", "{prefix}/VERSION", "{prefix}/go.env", "/usr/share/go*"]
#    environment: {GOROOT: "{prefix}", GOMAXPROCS: "2", GOMEMLIMIT: "{heap_mib}MiB", CGO_ENABLED: "0",
#                  GO111MODULE: "off", GOTOOLCHAIN: local, GOCACHE: "{scratch}/go-cache"}
#    runtime_memory: 16
#    out_of_memory: '^fatal error: (?:runtime: )?(?:out of memory|cannot allocate memory)'
#    exception: '^((?:panic|fatal error): .*)'
#    exception_line: '/main\.go:(\d+)'
#    flush: writer.Flush()
#    install: sudo apt install golang-go
#    example: |
#      package main
#      import "fmt"
#      func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }

#  kotlin:
#    name: Kotlin
#    aliases: [kt]
#    extensions: [.kt]
#    source: main.kt
#    multi_file: true
#    compile: [kotlinc, -J-XX:+UseSerialGC, -J-XX:TieredStopAtLevel=1, -J-XX:-UsePerfData, -J-Xss64m,
#              "-J-Xmx{heap_mib}m", "-Djava.io.tmpdir={scratch}", -Dkotlin.colors.enabled=false,
#              -nowarn, -d, ., main.kt]
#    keep: ["*.class"]
#    # The library is in one of these places, by how Kotlin was installed.
#    run: [java, -XX:+UseSerialGC, -XX:-UsePerfData, -XX:ActiveProcessorCount=2, -Xmn16m, -Xms24m,
#          "-Xmx{heap_mib}m", "-Xss{stack_kib}k", -Dfile.encoding=UTF-8, -DONLINE_JUDGE=true,
#          "-Djava.io.tmpdir={scratch}", -cp,
#          "{program}:{prefix}/lib/kotlin-stdlib.jar:{prefix}/libexec/kotlin/lib/kotlin-stdlib.jar",
#          "{main_class}"]
#    version: [kotlinc, -J-XX:+UseSerialGC, -version]
#    readable: ["/etc/java*", "{prefix}/build.txt", /usr/share/java, /usr/share/maven-repo]
#    environment: {CONDA_PREFIX: "{prefix}"}
#    runtime_memory: 48
#    out_of_memory: '^(?:Exception in thread ".*"|Exception:|Caused by:) java\.lang\.OutOfMemoryError'
#    exception: '^Exception in thread ".*?" (.*)'
#    exception_line: '^\tat (?!kotlin\.)[^/\n]*\.kt:(\d+)\)$'
#    end_of_input: 'ReadAfterEOFException|NoSuchElementException.*\n\tat \S*java\.util\.Scanner\.'
#    flush: System.out.flush()
#    install: micromamba install -c conda-forge kotlin
#    example: |
#      fun main() = println(readLine()!!.trim().split(" ").map { it.toInt() }.sum())

#  csharp:
#    name: "C#"
#    aliases: [cs, dotnet]
#    extensions: [.cs]
#    source: main.cs
#    multi_file: true
#    # The compiler alone, with a new project's implicit usings: `dotnet build` takes many seconds.
#    compile:
#      - sh
#      - -c
#      - |
#        for each in "{prefix}"/sdk/*/Roslyn/bincore/csc.dll; do csc=$each; done
#        for each in "{prefix}"/packs/Microsoft.NETCore.App.Ref/*/ref/*; do library=$each; done
#        printf -- '-r:"%s"\n' "$library"/*.dll > library.rsp
#        printf 'global using System%s;\n' '' .IO .Linq .Collections.Generic .Threading .Threading.Tasks > usings.g
#        echo '{"runtimeOptions": {"rollForward": "LatestMajor",
#          "framework": {"name": "Microsoft.NETCore.App", "version": "6.0.0"}}}' > main.runtimeconfig.json
#        if [ -f grader-habits.rsp ]; then set -- @grader-habits.rsp "$@"; fi
#        exec dotnet "$csc" -nologo -optimize -unsafe -nullable:annotations \
#          -nowarn:8933,105 -define:ONLINE_JUDGE -out:main.dll @library.rsp usings.g "$@"
#      - sh
#      - main.cs
#    keep: [main.dll, main.runtimeconfig.json]
#    run: [dotnet, "{program}/main.dll"]
#    version: [dotnet, --list-sdks]
#    readable: ["{prefix}", "{prefix}/../libicu*", "{prefix}/../libstdc++*", "{prefix}/../libgcc_s*"]
#    environment: {DOTNET_EnableDiagnostics: "0", DOTNET_EnableWriteXorExecute: "0", DOTNET_gcServer: "0",
#                  DOTNET_gcConcurrent: "0", DOTNET_GCgen0size: "1000000", DOTNET_PROCESSOR_COUNT: "2",
#                  DOTNET_TieredPGO: "0"}
#    out_of_memory: '^(?:Unhandled exception\. System\.OutOfMemoryException|Out of memory\.)'
#    exception: '^(?:Unhandled exception\. (.*)|(Stack overflow))'
#    exception_line: '^ +at .* in .*\.cs:line (\d+)$'
#    end_of_input: '^Unhandled exception\. System\.ArgumentNullException.*\n +at System\.\w+\.Parse'
#    flush: Console.Out.Flush()
#    install: micromamba install -c conda-forge dotnet-sdk
#    example: |
#      Console.WriteLine(Console.ReadLine().Split().Sum(int.Parse));

#  mono:
#    name: Mono
#    aliases: [csharp]
#    extensions: []  # C# 7, chosen with --language mono
#    source: main.cs
#    multi_file: true
#    compile: [mcs, -optimize, -debug, -unsafe, "-codepage:utf8", "-r:System.Numerics",
#              "-define:ONLINE_JUDGE", "-out:main.exe", main.cs]
#    keep: [main.exe, main.exe.mdb]
#    run: [mono, --debug, "{program}/main.exe"]
#    readable: [/etc/mono]
#    environment: {MONO_DISABLE_SHARED_AREA: "1"}
#    out_of_memory: '^(?:System\.)?OutOfMemoryException|^Error: Garbage collector could not allocate'
#    exception: '^Unhandled Exception:\n(.*)'
#    exception_line: '^ +at .* in .*\.cs:(\d+) *$'
#    flush: Console.Out.Flush()
#    install: sudo apt install mono-mcs libmono-system-numerics4.0-cil
#    example: |
#      using System;
#      class Sum {
#          static void Main() {
#              var words = Console.ReadLine().Split();
#              Console.WriteLine(int.Parse(words[0]) + int.Parse(words[1]));
#          }
#      }
