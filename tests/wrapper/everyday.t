#!/bin/sh
# The command lines of everyday builds are optimised, and a user can see when they are not.
. "$(dirname "$0")/../lib.sh"
with_each_compiler

# optimised ARGUMENT...: the compile of loops.c behaves as the plain one, and has its decision.
optimised() {
    same "$@"
    changed loops.o "${function:-sum}"
}

(
    claim "CMake's precompiled headers are optimised, and so are the sources that use them"
    needs cmake ninja
    unroll_all
    printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(app C)' 'add_executable(app main.c loops.c)' \
        'target_precompile_headers(app PRIVATE <stdio.h>)' >CMakeLists.txt
    cmake -G Ninja -B build -DCMAKE_C_FLAGS='-O2 -Werror' -DCMAKE_C_COMPILER_LAUNCHER=mlcc
    ninja -C build
    build/app
    is "$(count compiles) $(count passed_through.header) $(count fallbacks)" '2 1 0'
    is "$(flags_of loops.c sum | wc -w)" 2
)
(
    only gcc
    claim 'a source with module options and no module is optimised, and one with a module says so'
    needs g++
    use g++
    unroll_all
    # shellcheck disable=SC2016 # a word of the mapper's format
    echo '$root .' >none.modmap
    function=_Z3sumPKii optimised -std=c++20 -O2 -MD -fmodules-ts -fmodule-mapper=none.modmap -x c++ -c loops.c
    printf '%s\n' 'export module m;' 'export int f() { return 1; }' >m.cc
    echo 'm m.gcm' | cat none.modmap - >one.modmap
    for options in '-fmodules-ts -fmodule-mapper=one.modmap' -fmodules-ts; do
        mlcc stats --zero
        # shellcheck disable=SC2086 # a list of options
        mlcc -std=c++20 -O2 $options -c m.cc
        is "$(count passed_through.modules)" 1
    done
)
(
    only gcc
    claim "what a specs file adds counts as the user's own option"
    unroll_all
    specs() { printf '*cc1_options:\n+ %s\n' "$1" >given.specs; }
    specs '%{!fpic:-fPIE} -fstack-protector-strong'
    optimised -O2 -specs=given.specs -c loops.c
    optimised -O2 --specs given.specs -B . -c loops.c
    specs '-fno-unroll-loops'
    mlcc -O2 -specs=given.specs -c loops.c
    is "$(flags_of loops.c sum)" -fvect-cost-model=dynamic
    specs -O0
    passes unoptimised -O2 -specs=given.specs -c loops.c
    specs -O2
    optimised -specs=given.specs -c loops.c
    specs -fsanitize=undefined
    passes instrumented -O2 -specs=given.specs -c loops.c
    has "$MLCC_LOG" '-fsanitize=undefined, from -specs=given.specs'
    passes unknown_options -O2 -specs=missing.specs -c loops.c
    script cc1 "exec $(cc -print-prog-name=cc1) \"\$@\""
    passes unknown_options -O2 -B "$top/bin" -c loops.c
)
(
    only gcc
    claim "the hardening specs of Debian work, and Fedora's, which load a plugin of their own"
    needs g++
    unroll_all
    if [ -f /usr/share/dpkg/no-pie-compile.specs ]; then
        optimised -O2 -specs=/usr/share/dpkg/no-pie-compile.specs -c loops.c
    fi
    echo 'int plugin_is_GPL_compatible; int plugin_init(void) { return 0; }' | cc -shared -fPIC -x c - -o "$top/annobin.so"
    printf '*cc1_options:\n+ %%{!-fno-use-annobin:-fplugin=%s}\n' "$top/annobin.so" >annobin.specs
    optimised -O2 -specs=annobin.specs -c loops.c
)
(
    claim 'long spellings mean what the short ones do'
    unroll_all
    optimised --optimize=2 --pedantic-errors --all-warnings --define-macro X=1 --include-directory=. --compile loops.c --output loops.o
    passes preprocess -O2 --dependencies loops.c
    is_gcc || exit 0
    optimised -O2 --debug --warn-shadow --machine=sse4.2 --trace-includes --wrapv -c loops.c
    mlcc -O2 --no-unroll-loops -c loops.c
    is "$(flags_of loops.c sum)" -fvect-cost-model=dynamic
    passes instrumented -O2 --sanitize=undefined -c loops.c
    passes unknown_options -O2 --pedantic-err -c loops.c
)
(
    claim "the option table knows every option of the compiler's own list that takes a separate value"
    if is_gcc; then
        # Every -f, -m and -W option also has a long spelling, which mlcc shortens by rule.
        cc --completion=-f | sed 's/^-f/--/' | sort -u >"$top/by_rule"
        cc --completion=- | grep -v -e '^-[fmWg]' -e '^--\(warn\|machine\|std\)' -e '[= ]' | sort -u | comm -23 - "$top/by_rule" >"$top/all"
    else
        cc --autocomplete=- | cut -f 1 | grep '^-[^W][^=]*$' >"$top/all"
    fi
    is "$(($(wc -l <"$top/all") > 100))" 1
    # An option that is followed by its value swallows the option after it, of which there is then no complaint.
    "$build/helpers/option_values" <"$top/all" >"$top/without_value"
    if is_gcc; then not grep '^-f' "$top/without_value"; fi
    sed 's/.*/& -fno-such-option-&/' "$top/without_value" >"$top/response"
    cc -fsyntax-only loops.c @"$top/response" >"$top/complaints" 2>&1 || true
    sed -n "s/^[^']*'-fno-such-option-\([^']*\)'.*/\1/p" "$top/complaints" | sort -u >"$top/seen"
    is "$(sort -u "$top/without_value" | comm -23 - "$top/seen")" ''
)
(
    only clang
    claim "the command that Clang records in an object is the user's own"
    unroll_all
    for effort in standard quick; do
        MLCC_EFFORT=$effort optimised -O2 -g -grecord-gcc-switches -frecord-gcc-switches -DTEXT='"a b"' -c loops.c
        is "$(strings ../wrapped/loops.o | grep -c TEXT=)" 2
        is "$(strings ../wrapped/loops.o | grep TEXT=)" "$(strings ../plain/loops.o | grep TEXT=)"
        not grep -a -e "$build" -e plugin ../wrapped/loops.o
    done
)
(
    only clang
    claim "an option for LLVM keeps mlcc from deciding the same thing, and leaves it the rest"
    unroll_all
    optimised -O2 -Xclang -fno-pch-timestamp -Xclang -mllvm -Xclang -generate-arange-section -c loops.c
    mlcc -O2 -mllvm -unroll-threshold=50 -c loops.c
    is "$(flags_of loops.c sum)" -fno-vectorize
)
(
    only gcc
    claim 'a pragma that sets one option keeps it, and leaves the others to mlcc'
    unroll_all
    echo '#pragma GCC optimize ("no-unroll-loops", "wrapv")' >pragma.h
    echo 'int wraps(int x) { return x + 1 > x; }' >>loops.c
    optimised -O2 -include pragma.h -c loops.c
    is "$(code_of ../wrapped/loops.o wraps)" "$(code_of ../plain/loops.o wraps)"
    mlcc -O2 -include pragma.h -c loops.c
    is "$(flags_of loops.c sum)" -fvect-cost-model=dynamic
    # An attribute is about that very function, also when it is on a declaration.
    echo '__attribute__((optimize("no-tree-pre"))) int sum(const int *, int);' >declared.h
    same -O2 -include declared.h -c loops.c
    kept loops.o sum
)
(
    claim 'code with -ffast-math is optimised'
    unroll_all
    echo 'float total(const float *v, int n) { float t = 0; while (n--) t += v[n]; return t; }' >>loops.c
    function=total optimised -O2 -ffast-math -c loops.c
)
(
    claim "mlcc-gcc and its like wrap the compiler of their name, also behind mlcc"
    needs clang clang++ g++
    unroll_all
    for name in gcc g++ clang clang++; do
        is "$("mlcc-$name" --version)" "$("$name" --version)"
    done
    mlcc-gcc -O2 -c loops.c
    mlcc mlcc-gcc -O2 -c loops.c
    mlcc exec "$build/bin/mlcc-g++" -O2 -c loops.c
    nm loops.o | grep _Z3sum
    is "$(count compiles)" 3
)
(
    only gcc
    claim 'mlcc exec and mlcc profile reach the compiles of a tool that clears the environment'
    needs_plain_build
    unroll_all
    unset MLCC_DIR
    mlcc exec env -i gcc -O2 -c loops.c -B /usr/bin
    mlcc exec env -i PATH=/usr/bin sh -c 'cc -O2 -c main.c'
    is "$(count compiles)" 2
    rm mlcc.plan ./*.o
    # shellcheck disable=SC2016 # for make
    printf 'CC = env -i PATH=/usr/bin:/bin %s\nCFLAGS = -O2\napp: main.o loops.o\n\t$(CC) -o $@ $^\n' "$(command -v mlcc)" >Makefile
    mlcc profile --json --build make --run ./app >"$top/report"
    is "$(jq '.covered == 1 and .functions_run > 0' "$top/report")" true
)
(
    claim "stats and doctor lead with the share of this project's code that was optimised, the reason and the cure"
    leads() {
        for subcommand in stats doctor; do
            mlcc $subcommand | head -n 1 >"$top/first"
            has "$top/first" "$1"
        done
    }
    leads 'No source of this project'
    mkdir ../other
    (cd ../other && cp ../work/loops.c ../work/*.h . && mlcc -O2 -pg -c loops.c)
    cp loops.c conftest.c
    mlcc -c conftest.c
    mlcc -E loops.c >/dev/null
    leads 'No source of this project'
    mlcc -O2 -c main.c
    mlcc -c loops.c
    leads '(1 of 2 sources); the main reason for the rest is "no -O, or -O0 or -Og" (loops.c), so add -O2'
    mlcc -O2 -fsanitize=undefined -c loops.c
    leads '(loops.c has -fsanitize=undefined), so build without that option.'
    mlcc -O2 -c loops.c
    leads '100% of the code (2 of 2 sources).'
    is "$(cd ../other && mlcc stats --json | query '.last_build | [.share, .reason]')" '[0,"instrumented"]'
)
(
    only gcc
    claim 'mlcc exec says that sentence when little was optimised, and is otherwise silent'
    mlcc exec true 2>err
    has err 'No source of this project'
    mlcc exec gcc -c loops.c 2>err
    has err 'optimised 0% of the code (0 of 1 source)'
    mlcc exec gcc -O2 -c loops.c 2>err
    mlcc exec true 2>>err
    is "$(cat err)" ''
    is "$(mlcc exec --json gcc -O2 -c loops.c 2>&1 | jq .last_build.optimised)" 1
)
finish
