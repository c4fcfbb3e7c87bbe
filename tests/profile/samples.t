#!/bin/sh
# Profiles from the samples of an ordinary build: `mlcc profile --from perf.data` and `mlcc run --pid`.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"
with_each_compiler

# An inlined function nearly always takes the branch that a compiler would guess to be rare.
sampled_project() {
    needs perf
    needs_perf
    mkdir "$top/project"
    cd "$top/project"
    cat >choose.c <<'END'
unsigned common(unsigned), seldom(unsigned);
static inline unsigned step(unsigned t, int value)
{
    if (value == 7) {
        t = t * t * 2654435761u + (t >> 7);
        t = t * t * 40503u + (t >> 3);
        return t + common(t);
    }
    t = t * 33 + (t >> 9);
    return t - seldom(t);
}
unsigned choose(const int *v, int n)
{
    unsigned t = 1;
    for (int i = 0; i < n; i++)
        t = step(t, v[i]) ^ i;
    return t;
}
END
    cat >main.c <<'END'
#include <stdio.h>
#include <stdlib.h>
unsigned choose(const int *, int);
unsigned common(unsigned t) { return t & 3; }
unsigned seldom(unsigned t) { return t & 5; }
int main(int argc, char **argv)
{
    static int v[5000];
    unsigned sum = 0;
    for (int i = 1; i < 5000; i++) v[i] = 7;
    for (long i = atol(argv[argc - 1]); i > 0; i--) sum += choose(v, 5000);
    return printf("%u\n", sum) < 0;
}
END
    # shellcheck disable=SC2016 # for make
    printf 'CFLAGS = -O2 -g\napp: main.o choose.o\n\t$(CC) $(CFLAGS) -Wl,--build-id -o $@ $^\n' >Makefile
    make
    is "$(first_callee)" seldom
}

first_callee() {
    objdump -d --disassemble=choose app | sed -n 's/.*call.*<\(common\|seldom\)>/\1/p' | head -n 1
}

record() {
    output=$1
    shift
    perf record -q -N -e cpu-clock:u -o "$output" -- "$@"
}

(
    claim 'samples of a stripped copy put the likely branch first, and bad ones change nothing'
    sampled_project
    want=$(./app 9)
    strip app -o "$top/deployed"
    record "$top/perf.data" "$top/deployed" 8000
    cp app app.sampled
    mlcc profile --build make --from "$top/perf.data"
    is "$(./app 9) $(first_callee) $(count fallbacks)" "$want common 0"
    not grep -q -e __gcov -e __llvm_prf app
    mlcc check
    cp -R mlcc.plan mlcc.profile "$top"

    head -c 3000 "$top/perf.data" >"$top/truncated.data"
    echo 'int main(void) { for (volatile int i = 0; i < 50000000; i++); }' >"$top/other.c"
    cc -O2 -g -Wl,--build-id "$top/other.c" -o "$top/other"
    record "$top/other.data" "$top/other"
    rm app.sampled
    for refusal in 'truncated:truncated' 'other:of another program' 'perf:has no debug information'; do
        is "$(status_of mlcc profile --build make --from "$top/${refusal%:*}.data")" 1
        has "$top/err" "${refusal#*:}"
        diff -r mlcc.profile "$top/mlcc.profile"
        cmp mlcc.plan "$top/mlcc.plan"
    done
    rm "$top/deployed"
    is "$(status_of mlcc profile --build make --from "$top/perf.data")" 1
    has "$top/err" 'put a copy of it in the project'
)
(
    only gcc
    claim 'run --pid samples a process and leaves it running'
    sampled_project
    ./app 9000000 &
    server=$!
    status=$(status_of mlcc run --pid $server --for 1s --json)
    kill $server
    is "$status $(jq -r '.functions[0].name' "$top/err")" '0 choose'
    mlcc profile --build make --from perf.data
    is "$(first_callee)" common
    not wait $server
    cp perf.data "$top/kept"
    is "$(status_of mlcc run --pid $server --for 1s)" 1
    has "$top/err" "$server"
    cmp perf.data "$top/kept"
    is "$(status_of mlcc run --pid $$ -- true)" 2
)
finish
