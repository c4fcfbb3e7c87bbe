#!/bin/sh
# mlcc profile: a profile from any run, and the tree that it leaves.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"
with_each_compiler
use_real_time

# ran FUNCTION: how often the profile says that it was called, to two digits; nothing if never.
ran() {
    awk -F '\t' -v name="$1" '$2 == name { split($4, n, " "); print n[2] + 0 }' mlcc.profile/branches.txt
}

# program BODY: a project whose main() has that body, and can call work().
program() {
    mkdir "$top/project"
    cd "$top/project"
    cat >main.c <<END
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
void work(void);
static void *often(void *unused) { for (int i = 0; i < 500000; i++) work(); return unused; }
void *(*volatile start)(void *) = often;
static void ready(void) { FILE *f = fopen("$top/ready", "w"); fprintf(f, "%d\n", getpid()); fclose(f); }
void (*volatile announce)(void) = ready;
int main(int argc, char **argv) { $1; return argv[argc] != NULL; }
END
    echo 'volatile int done; void work(void) { if (done < 0) done = 5; }' >work.c
    # shellcheck disable=SC2016 # for make
    printf 'CFLAGS = -O2\napp: main.o work.o\n\t$(CC) $(CFLAGS) -o $@ $^\n' >Makefile
}

is_not_instrumented() {
    for file in app *.o; do
        [ ! -e "$file" ] || not grep -q -e __gcov -e __llvm_prf "$file"
    done
    is "$(find . -name '*.gcda' -o -name '*.profraw')" ''
}

(
    claim 'it writes a plan, and leaves the tree as a build from that plan does, in any checkout'
    project
    make
    profile
    is "$(reported '[.plan, .covered, .warnings] | tojson')" "[\"$PWD/mlcc.plan\",1,[]]"
    is "$(ran blend) $(ran describe)" '1200 '
    is "$(./app)" "$("$top/plain/app")"
    is "$(mlcc explain --json kernel.c | jq -r .mode)" pgo
    is_not_instrumented
    make -q
    cloned 'make CC=mlcc' app kernel.o
    not grep -r "$top" mlcc.plan mlcc.profile
)
(
    claim 'the same runs give the same files, --add adds to the counts, and --lto lasts through that'
    project
    profile --lto
    is "$(count lto_links)" 1
    if is_gcc; then mlcc explain --json kernel.c | grep max-inline-insns-auto; fi
    cp -R mlcc.plan mlcc.profile "$top"
    profile --lto
    diff mlcc.plan "$top/mlcc.plan"
    diff -r mlcc.profile "$top/mlcc.profile"
    profile --add --run './app 800' --run './app -3'
    is "$(ran blend) $(ran describe) $(count lto_links)" '2000 1 3'
    profile --run './app 800'
    is "$(ran blend) $(ran describe) $(count lto_links)" '800  3'
)
(
    only gcc
    claim 'a run that differs only a little changes no line'
    project
    profile --run './app 1200'
    cp -R mlcc.profile "$top"
    profile --run './app 1250'
    diff -r mlcc.profile "$top/mlcc.profile"
)
(
    claim 'counts survive fork, _exit and exec, and none is counted twice'
    program 'work();
        if (argc > 1) return 0;
        if (!fork()) { work(); work(); _exit(0); }
        if (!fork()) { work(); execl("/bin/true", "true", (char *)0); }
        if (!vfork()) execlp("./app", "app", "again", (char *)0);
        while (wait(0) > 0) continue;
        work(); execv("/bin/true", argv)'
    profile
    is "$(ran work) $(reported '.warnings | length')" '6 0'
)
(
    claim 'no count is lost among threads, although the compiles have no -pthread'
    program 'pthread_t a, b; pthread_create(&a, 0, start, 0); pthread_create(&b, 0, start, 0); pthread_join(a, 0); pthread_join(b, 0)'
    profile --run 'objdump -d work.o | grep -q lock && ./app'
    is "$(ran work) $(reported '.warnings | length')" '1000000 0'
    is "$(grep -c ' main[.]c$' "$MLCC_LOG")" 2
    profile --no-threads --run '! objdump -d work.o | grep -q lock && ./app'
    is "$(reported '.warnings | length')" 0
)
(
    claim 'a server saves its counts when the workload, or the end of the workloads, stops it'
    program 'work(); if (argc > 1) { signal(SIGTERM, SIG_IGN); signal(SIGTERM, SIG_DFL); } announce(); pause()'
    until_ready="until [ -s '$top/ready' ]; do sleep 0.05; done; pid=\$(cat '$top/ready'); rm '$top/ready'"
    profile --run "./app reset & $until_ready; kill \$pid; wait" --run "setsid ./app & $until_ready"
    is "$(ran work) $(reported '.warnings | length')" '2 0'
)
(
    claim 'SIGTERM or SIGINT ends only the workload, and the profile is still made'
    program 'work(); announce(); pause()'
    for signal in TERM INT; do
        rm -rf mlcc.p* "$top/ready"
        env --default-signal=INT mlcc profile --build make --run ./app &
        await "$top/ready"
        kill -$signal $!
        wait $!
        is "$(ran work)" 1
    done
)
(
    claim 'counts that are lost are named with their cause, and an empty profile is an error'
    program 'if (argc > 1 || !fork()) kill(getpid(), SIGKILL); wait(0); work()'
    profile
    reported '.warnings[]' | grep "1 process of 'app' are missing.*SIGKILL"
    cp -R mlcc.profile "$top"
    for run in './app die:SIGKILL' 'true:ran no program that the build made'; do
        is "$(status_of mlcc profile --build make --run "${run%:*}")" 1
        has "$top/err" 'the profile is empty'
        has "$top/err" "${run#*:}"
        diff -r mlcc.profile "$top/mlcc.profile"
        is_not_instrumented
        make -q
    done
)
(
    claim "a test suite may build programs of its own, use a shared library, read input and fail"
    program 'work(); if (getchar() == 120) work(); fflush(0); _exit(3)'
    cat >Makefile <<'END'
CFLAGS = -O2 -fPIC
libwork.so: work.o
	$(CC) -shared -o $@ $^
app: main.o libwork.so
	$(CC) -o $@ main.o -L. -lwork -Wl,-rpath,$(CURDIR)
check: app
	./app
END
    echo x | profile --run 'make check'
    is "$(ran work) $(ran main)" '2 '
    reported '.warnings[]' | grep "'make check' failed"
    is_not_instrumented
    make app
)
(
    claim 'code that never ran is as large and as vectorised as without a profile, unless size is asked for'
    project
    echo 'void scale(int *restrict v, const int *w, int n) { for (int i = 0; i < n; i++) v[i] = w[i] * 3 + 1; }' >>kernel.c
    make CC=mlcc
    code_of kernel.o scale | grep -q mm
    profile
    code_of kernel.o scale | grep -q mm
    profile --objective size
    code_of kernel.o scale >"$top/out"
    not grep mm "$top/out"
)
(
    only gcc
    claim 'a math call that the plain build evaluates costs only its own function the profile, and no result changes'
    cat >app.c <<'END'
#include <math.h>
#include <stdio.h>
static double table[12];
static double root(double v) { return cbrt(v); }
__attribute__((noinline)) void folded(void) { for (int i = 0; i < 12; i++) table[i] = root(i + 20.0); table[0] = root(27); }
__attribute__((noinline)) double turned(double a) { return sin(a) * cos(a); }
__attribute__((noinline)) double called(int n) { double t = 0; for (int i = 0; i < 6; i++) t += n * cbrt(i + 25.0); return t; }
__attribute__((noinline)) double scaled(int n) { return pow(2, n % 9) * pow(1.5, n % 3); }
__attribute__((noinline)) unsigned long hot(unsigned long n) { unsigned long x = 7; while (n--) x = x & 3 ? x * 2654435761u + 1 : (x >> 2) + n; return x; }
int main(int argc, char **argv)
{
    double sum = 0;
    for (int i = 0; i < 20000; i++) folded(), sum += turned(i + argc) + called(i & argc) + scaled(i);
    for (int i = 0; i < 12; i++) printf("%a\n", table[i]);
    return printf("%a %lu\n", sum, hot(300000 + argc)) < 0 || !argv;
}
END
    # shellcheck disable=SC2016 # for make
    printf 'CFLAGS = -O2\napp: app.o\n\t$(CC) -o $@ $^ -lm\n' >Makefile
    make
    ./app >"$top/want"
    for options in '' --lto; do
        profile $options
        ./app | cmp - "$top/want"
        cut -f 2 mlcc.profile/branches.txt >"$top/counted"
        grep -x hot "$top/counted"
        not grep -x folded "$top/counted"
    done
    is "$(count fallbacks)" 0
)
(
    only gcc
    claim 'a file with math calls is profiled, with its loops that never ran, and a later build need not check it again'
    project
    cat >>kernel.c <<'END'
#include <math.h>
double power(double x, double y) { return y == 2 ? x * x : pow(x, y); }
int unused(const int *v) { int t = 0; for (; *v; v++) if (*v & 1) t += *v; else if (t > 9) t /= *v; return t; }
END
    sed -i 's/$^/& -lm/' Makefile
    profile
    is "$(reported '.warnings | length') $(cut -d ' ' -f 2 mlcc.profile/math.txt)" '0 same'
    script counting "echo \"\$*\" >>'$top/calls'; exec gcc \"\$@\""
    cloned "make CC='mlcc counting'" app
    not grep -e ' -S .*kernel.c' "$top/calls"
)
(
    claim 'after a kill, the tree has no instrumented file, and builds as before'
    program 'announce(); pause()'
    make
    cp app "$top/before"
    mlcc profile --build make --run ./app &
    await "$top/ready"
    kill -KILL $!
    for _ in $(seq 200); do [ ! -d "$MLCC_DIR/undo" ] || sleep 0.05; done
    is_not_instrumented
    make
    cmp app "$top/before"
    [ ! -e mlcc.plan ] || fail 'there is a plan'
)
(
    only gcc
    claim "the user's lines stay, and a mistake in the command is named"
    project
    printf '%s\n' '# Ours.' 'rare.c:* = none' >mlcc.plan
    profile
    is "$(head -n 2 mlcc.plan | tr '\n' ,)" '# Ours.,rare.c:* = none,'
    cmp rare.o "$top/plain/rare.o"
    is "$(status_of mlcc profile --build make)" 2
    has "$top/err" 'profile needs --run'
    is "$(status_of mlcc profile --build 'make CFLAGS=-O0' --run ./app)" 1
    has "$top/err" 'add -O2'
    is "$(status_of mlcc profile --build 'make nothing' --run ./app)" 1
    has "$top/err" 'No rule to make'
)
(
    claim 'a build that moves its objects ends with none instrumented'
    program 'work()'
    mkdir objects
    echo 'int table[9] = {1};' >table.c
    # shellcheck disable=SC2016 # for make
    printf 'app: objects/main.o objects/work.o objects/table.o\n\t$(CC) -o $@ $^\nobjects/%%.o: %%.c\n\t$(CC) -O2 -c $<\n\tmv $*.o $@\n' >Makefile
    mlcc profile --build make --run ./app
    not grep -e __gcov -e __llvm_prf app objects/*.o
    is "$(grep -c 'compiled.* work.c' "$MLCC_LOG")" 2
    is "$(ran work)" 1
)
(
    only gcc
    claim 'a plugin that the doctor built is used for a profile too'
    program 'work()'
    # shellcheck disable=SC2016 # for the script
    script other-gcc 'case $1 in -dumpmachine) echo x86_64-other-linux ;; *) exec gcc "$@" ;; esac'
    name=$(mlcc doctor other-gcc | sed -n 's/.*other-gcc is //p')
    folder=$MLCC_DIR/plugins/$(mlcc version --json | jq -r .version)/$name
    mkdir -p "$folder"
    cp "$build/lib/mlcc/gcc-$(gcc -dumpfullversion)-$(gcc -dumpmachine)/mlcc.so" "$folder"
    mlcc profile --build 'make CC=other-gcc' --run ./app
    is "$(ran work)" 1
)
(
    claim 'a function that copies memory may have indirect calls that never ran'
    program 'char to[9]; void copy(char *, char *, int); copy(to, *argv, argc)'
    echo 'void (*first)(void), (*second)(void);
        void copy(char *to, char *from, int n) { __builtin_memcpy(to, from, n); if (first) { first(); second(); } }' >>work.c
    mlcc profile --build make --run ./app
    is "$(ran copy) $(count fallbacks)" '1 0'
)
(
    only gcc
    claim 'a branch of a hot loop that never ran still divides by multiplying'
    program 'void shade(int); shade(argc)'
    echo 'volatile unsigned pixel; void shade(int mode) { for (unsigned i = 0; i < 1000000; i++) pixel = mode > 1 ? pixel / 24 + i % 9 : i; }' >>work.c
    for options in '' --lto; do
        mlcc profile $options --build make --run ./app
        objdump -d app | awk '/^0.* <(main|shade)/, /^$/' >code
        has code mul
        not grep -w 'div' code
    done
)
(
    claim 'a compile that fails with the profile is built plainly, and a build that fails leaves the plan as it was'
    project
    script flaky 'case "$*" in *-fprofile-use*rare.c*) exit 1 ;; esac; exec gcc "$@"'
    MLCC_COMPILER=flaky profile
    reported '.warnings[]' | grep "a file is built plainly, because the compiler failed on '.*rare.o'"
    cp -R mlcc.plan mlcc.profile "$top"
    ./app 1 >want
    is "$(status_of mlcc profile --lto --run './app 9' --build 'make && ! grep -q flto mlcc.plan')" 1
    has "$top/err" 'the plan is as it was'
    diff -r "$top/mlcc.profile" mlcc.profile
    cmp "$top/mlcc.plan" mlcc.plan
    is "$(readelf -S main.o | grep -c mlcc.lto)" 0
    ./app 1 | cmp want -
)
finish
