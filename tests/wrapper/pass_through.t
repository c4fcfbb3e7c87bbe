#!/bin/sh
# Calls that are not an optimised compile of C become the real compiler.
. "$(dirname "$0")/../lib.sh"
with_each_compiler

(
    claim 'questions go to the compiler'
    unroll_all
    for option in --version -v -V -dumpversion -dumpmachine -print-search-dirs --help; do
        passes query "$option"
    done
    passes query
    passes query -O2 -print-file-name=libc.a -c loops.c
    mlcc -### -O2 -c loops.c 2>err
    not grep -e -fplugin err
    not test -e loops.o
)
(
    claim 'preprocessing is byte-identical, even beside -c'
    unroll_all
    for option in -E -M -MM; do
        passes preprocess -O2 -c "$option" loops.c
    done
    passes preprocess -O2 -dM -E loops.c
)
(
    claim 'links are untouched'
    cc -O2 -fPIC -c loops.c main.c
    passes link -O2 main.o loops.o -lm -Wl,--as-needed -o app
    passes link -shared loops.o -o libloops.so
    passes link -r loops.o main.o -o both.o
)
(
    claim 'a call that makes no object is passed through, whatever lies nearby'
    unroll_all
    echo stale >loops.o
    passes no_object -O2 -S loops.c
    passes no_object -O2 -fsyntax-only loops.c
)
(
    claim 'other languages are passed through, following -x'
    unroll_all
    cc -S loops.c
    cp loops.s loops.S
    passes language -O2 -c loops.s
    passes language -O2 -c loops.S
    passes language -O2 -c -x assembler loops.s
    cp loops.c loops.txt
    same -O2 -c -x c loops.txt -x none main.c
    changed loops.o sum
    mlc++ -O2 -c loops.c
    nm loops.o >symbols
    has symbols _Z3sumPKii
)
(
    claim 'a source that is a pipe or a device is not read'
    unroll_all
    cc -O2 -c -x c - -o want.o <loops.c
    mlcc -O2 -c -x c - -o got.o <loops.c
    cmp want.o got.o
    echo 'int f(void) { return 1; }' | mlcc -O2 -c -x c /dev/stdin -o stdin.o
    mlcc -O2 -c -I. -x c /dev/fd/5 -o descriptor.o 5<loops.c
    mkfifo fifo.c
    cat loops.c >fifo.c &
    mlcc -O2 -c fifo.c
    code_of fifo.o sum
    is "$(count passed_through.special_file)" 4
    rm fifo.c
    passes special_file -O2 -c -x c /dev/null -o empty.o
    passes special_file -Wvla -c -x c /dev/null -o /dev/null
)
(
    claim 'nor is a header that is one'
    unroll_all
    printf '#ifndef GIVEN\n#error\n#endif\n' >>loops.c
    echo '#define GIVEN' | mlcc -O2 -c loops.c -include /dev/stdin
    mkfifo pipe.h
    echo '#define GIVEN' >pipe.h &
    mlcc -O2 -c loops.c -include pipe.h
    is "$(count passed_through.special_file)" 2
    echo '#include "/dev/stdin"' >main.c
    echo 'int piped(int n) { return n; }' | mlcc -O2 -c main.c
    code_of main.o piped
)
(
    claim 'an output that is a device is left in place'
    unroll_all
    passes special_file -O2 -c loops.c -o /dev/null
    passes special_file -O2 -c loops.c -MD -MF /dev/null
    passes special_file -O2 -c loops.c -o -
    test -c /dev/null
)
(
    claim 'a bad command gets the compiler'"'"'s own message, once'
    unroll_all
    passes bad_arguments -O2 -c missing.c
    passes bad_arguments -O2 -c loops.c -o
    passes compile_error -O2 -c loops.c -fno-such-option
    if is_gcc; then
        passes compile_error -O2 -c loops.c --no-such-option
    else
        passes unknown_options -O2 -c loops.c --no-such-option
    fi
    passes compile_error -O2 -c loops.c -o missing/loops.o
)
(
    claim 'errors read the same at either effort, and are not blamed on mlcc'
    unroll_all
    echo 'int x = ;' | cat loops.c - >syntax.c
    echo '#include "missing.h"' >include.c
    for effort in quick standard; do
        export MLCC_EFFORT=$effort
        passes compile_error -O2 -c syntax.c
        passes compile_error -O2 -c include.c
        passes compile_error -O2 loops.c -lmissing -o unlinked
        passes compile_error -O2 -c syntax.c include.c
    done
)
(
    claim 'options that may hide others are passed through'
    unroll_all
    passes unknown_options -O2 -c loops.c -wrapper env
    passes unknown_options -O2 -c loops.c -Wp,-O0
    passes unknown_options -O2 -c loops.c -fplugin=./theirs.so
)
(
    claim 'unoptimised builds stay so, and the last compiler level counts'
    unroll_all
    passes unoptimised -c loops.c
    passes unoptimised -Og -c loops.c
    passes unoptimised -O2 -c loops.c -O0
    passes unoptimised -Wl,-O1 loops.c main.c
    same -O0 -O -c loops.c
    is "$(count compiles)" 1
    same -O0 -O2 -c loops.c
    changed loops.o sum
)
(
    claim 'instrumented and freestanding code is passed through'
    unroll_all
    for option in -fsanitize=undefined -pg; do
        passes instrumented -O2 -c loops.c "$option"
    done
    for option in --coverage -fprofile-generate; do
        passes instrumented -O2 -frandom-seed=1 -c loops.c "$option"
    done
    for option in -ffreestanding -fno-builtin -D__KERNEL__; do
        passes freestanding -O2 -c loops.c "$option"
    done
    passes freestanding -O2 -c loops.c -mcmodel=kernel -fno-pic
    passes reporting -O2 -c loops.c -fopt-info-all
)
(
    claim 'feature tests get plain answers and leave no feedback'
    unroll_all
    mkdir -p CMakeFiles/CMakeTmp meson-private/tmp
    for source in conftest.c CMakeCCompilerId.c CMakeFiles/CMakeTmp/src.c meson-private/tmp/testfile.c; do
        cp loops.c "$source"
        passes configure -O2 -I. -c "$PWD/$source" -o probe.o
    done
    not test -e "$MLCC_DIR/feedback"
)
(
    only gcc
    claim 'a compiler that is not GCC is asked once, then passed through'
    unroll_all
    script other "echo \"\$*\" >>'$top/calls'; exec gcc -D__clang__=1 \"\$@\""
    mlcc other -O2 -c loops.c
    mlcc other -O2 -c main.c
    is "$(count passed_through.compiler)" 2
    is "$(grep -c -e -dM "$top/calls")" 1
    script mute 'exit 3'
    is "$(status_of mlcc mute -O2 -c loops.c)" 3
)
(
    only gcc
    claim 'passing through replaces the process, and keeps its environment'
    mkdir binary
    cp "$(command -v dash)" binary/gcc
    # shellcheck disable=SC2016 # for the inner shell
    show='echo $PPID; env | sort; ls /proc/$$/fd'
    binary/gcc -c "$show" >want 7<loops.c
    mlcc binary/gcc -c "$show" >got 7<loops.c
    diff want got
)
(
    claim 'Objective-C, Fortran and assembly get no option of ours, which -Werror would refuse'
    unroll_all
    cc -S loops.c
    cp loops.c loops.m
    printf '      END\n' >empty.f
    for source in loops.s loops.m empty.f; do
        passes language -O2 -Werror -c $source
    done
)
(
    only clang
    claim "so are Clang's other modes, its configuration files and overrides, and BPF"
    unroll_all
    passes no_object -O2 -c -emit-llvm loops.c
    passes no_object -O2 --analyze loops.c
    echo -O0 >hidden.cfg
    passes unknown_options -O2 --config ./hidden.cfg -c loops.c
    passes compiler -O2 -target bpf -c loops.c
    export CCC_OVERRIDE_OPTIONS='#+-O1'
    passes unknown_options -O2 -c loops.c
)
(
    only clang
    claim "an option for LLVM or the front end whose effect is unknown is passed through"
    unroll_all
    passes unknown_options -O2 -c loops.c -mllvm -disable-lsr
    passes unknown_options -O2 -c loops.c -Xclang -disable-llvm-passes
    passes unknown_options -O2 -c loops.c -Xclang -mllvm -Xclang -unroll-count=3
    has "$MLCC_LOG" ': -Xclang -disable-llvm-passes'
)
(
    claim "the kernel's probes of options get plain answers and leave no feedback"
    unroll_all
    for option in -fno-common -fno-such-option; do
        passes special_file -O2 -Werror $option -c -x c /dev/null -o probe.o
    done
    not test -e "$MLCC_DIR/feedback"
)
finish
