#!/bin/sh
# What a tuned plan asks of the wrapper: profiles, link-time optimisation, inlining, and checksums.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"

# Makes a profile with the cold code marked, and a plan with these options for every file, as a tune does.
trained() {
    project
    MLCC_DIR=$top/trial profile --objective size
    printf '%s\n' 'options = -O2' '*:* = none' "main.c = $1" "kernel.c = $1" "rare.c = $1" >mlcc.plan
    make clean
}

# A function that -O2 does not inline, and whose bounds GCC can only check once it is.
write_calls() {
    cat >calls.c <<'END'
void use(char *);
#define USE(p) use(p), use(p + 1), use(p + 2), use(p + 3)
static void put(char *to, char *other, int at) { USE(other); USE(other); USE(other); USE(other); to[at] = 0; }
void f(char *other) { char a[4]; put(a, other, 9); use(a); }
void g(char *p, int n) { put(p, p + 2, n); put(p + 1, p, n + 1); }
END
}

(
    claim "a plan's profile gives the code of GCC's own profile-guided build"
    trained -fprofile-use
    make CC=mlcc 2>"$top/err"
    [ ! -s "$top/err" ] || fail "$(cat "$top/err")"
    is "$(count profiles_used) $(count profiles_stale)" '3 0'
    is "$(mlcc explain --json kernel.o | jq -c '[.mode, .flags]')" '["pgo",["-fprofile-use"]]'
    cd "$top/plain"
    make -B CFLAGS='-O2 -fprofile-generate'
    ./app 1200
    make -B CFLAGS='-O2 -fprofile-use'
    for name in blend total describe; do
        is "$(code_of "$top/project/app" $name)" "$(code_of app $name)"
    done
)
for options in -fprofile-use '-fprofile-use -flto --param=max-inline-insns-auto=80'; do
    (
        claim "with $options, neither a warm cache, another path nor a comment changes the program"
        trained "$options"
        make CC=mlcc CPPFLAGS=-DNDEBUG
        make -B CC=mlcc
        cp app "$top/first"
        make -B CC=mlcc
        cmp app "$top/first"
        sed -i '1i /* A comment. */' rare.c
        sed -i 's|^/\* Called through|\n&|; /^unsigned (.volatile/{n;d}' kernel.c
        cp -R . "$top/elsewhere"
        MLCC_DIR=$top/empty make -B -C "$top/elsewhere" CC=mlcc
        cmp "$top/elsewhere/app" "$top/first"
    )
done
(
    claim 'other options ignore a plan, except for what it excludes, and explain says why'
    printf '%s\n' 'options = -O2 -fPIC' 'loops.c = -flto' 'loops.c:* = -funroll-loops' 'main.c:* = none' >mlcc.plan
    MLCC_MODEL=none same -O2 -c loops.c
    all_identical
    mlcc -O2 -c loops.c main.c
    mlcc explain loops.c >"$top/out"
    has "$top/out" 'the plan is ignored: it is for the options -O2 -fPIC'
    is "$(explained main.c main .origin)" plan
    mlcc doctor >"$top/out"
    has "$top/out" 'ignored, as it is for the options -O2 -fPIC'
    mlcc -g -O2 -DX -Wall -fPIC "-ffile-prefix-map=$PWD=." -c loops.c
    is "$(mlcc explain --json loops.c | jq -r .mode)" lto
)
(
    claim "a plan's LTO reaches the link through an archive, and other links are left alone"
    project
    plan 'kernel.c = -flto' "kernel.c:blend = $unroll"
    make CC=mlcc main.o kernel.o rare.o
    ar rc libkernel.a kernel.o rare.o
    mlcc main.o -L . -lkernel -o app 2>"$top/err"
    [ ! -s "$top/err" ] || fail "$(cat "$top/err")"
    is "$(count lto_links)" 1
    code_of app blend | grep -q xmm
    gcc -O2 -flto -c main.c kernel.c rare.c
    passes link main.o kernel.o rare.o -o app
)
(
    claim 'a file that is excluded gets no LTO from another in the same call'
    project
    plan 'kernel.c = -flto' 'rare.c:* = none'
    same -O2 -c kernel.c rare.c
    all_identical
    mlcc -O2 -c kernel.c main.c
    readelf -S kernel.o | grep -q mlcc.lto
)
(
    claim "a file's inlining settings act as on the command line, and the user's own win"
    write_calls
    plan 'calls.c = --param=max-inline-insns-auto=200'
    same -O2 -c calls.c
    changed calls.o f
    gcc -O2 --param=max-inline-insns-auto=200 -c calls.c
    cmp calls.o "$top/wrapped/calls.o"
    same -O2 --param max-inline-insns-auto=5 -c calls.c
    all_identical
)
(
    claim "a warning that only the tuned compile draws is not shown, and the plain one's is"
    write_calls
    plan 'calls.c = --param=max-inline-insns-auto=200'
    not gcc -O2 -Wall -Werror --param=max-inline-insns-auto=200 -c calls.c
    same -O2 -Wall -Werror -c calls.c
    changed calls.o f
    echo 'static int unused;' >>calls.c
    same -O2 -Wall -c calls.c
    has "$top/wrapped.err" unused
    changed calls.o f
    same -O2 -Wall -Werror -c calls.c
)
(
    claim '-Os for a function makes it smaller, and leaves the others alone'
    project
    plan 'rare.c:describe = -Os'
    same -O2 -c rare.c
    kept rare.o fill
    size "$top/wrapped/rare.o" "$top/plain/rare.o" | awk 'NR > 1 { n[NR] = $1 } END { exit n[2] >= n[3] }'
)
(
    claim 'a flag that is not for this kind of line is refused with its line number'
    for line in 'loops.c = -ffast-math' 'loops.c = -funroll-loops' 'loops.c:f = -flto' \
        'loops.c:f = @0123456789ab -ffast-math'; do
        plan '# First.' "$line"
        is "$(status_of mlcc doctor)" 1
        has "$top/out" 'mlcc.plan:2: '
        is "$(status_of mlcc explain loops.c)" 1
        has "$top/err" 'mlcc.plan:2: '
        same -O2 -c loops.c
        all_identical
    done
)
finish
