# shellcheck shell=sh
# The wrapper's own CPU time and peak memory for a source of some shape, and for one ten times as large.
# The compiles are cold and quick, since the probe is the compiler's time and not the wrapper's.
. "$(dirname "$0")/lib.sh"

export MLCC_EFFORT="${SCALING_EFFORT:-quick}"

repeat() {
    yes "$2" | head -n "$1"
}

# Each prints a source of size $1.
functions() {
    seq "$1" | sed 's/.*/int f&(int *v, int n) { int t = &; while (n--) t += v[n]; return t; }/'
}

calls() {
    echo 'static inline int f0(int x) { return x; }'
    seq "$1" | awk '{ print "static inline int f" $1 "(int x) { return f" $1 - 1 "(x) + f" int($1 / 2) "(x); }" }'
}

statements() {
    echo 'static inline int f(int *v, int x) {' && repeat "$1" 'if (v[x]) x += v[2];' && echo 'return x; }'
}

nesting() {
    for n in $(seq 20); do
        echo "static inline int f$n(int x) {" && repeat "$1" 'while (x--) {' && repeat "$1" '}' && echo 'return x; }'
    done
}

expression() {
    echo 'static inline int f(int x) { return' && repeat "$1" 'x * 3 +' && echo '1; }'
}

data() {
    echo 'const int table[] = {' && seq -f '%g,' "$1" && echo '};'
}

headers() {
    for n in $(seq "$1"); do
        echo "static inline int f$n(int x) { return x; }" >"h$n.h"
        echo "#include \"h$n.h\""
    done
}

classes() {
    seq "$1" | sed 's/.*/struct C& { int run(int x); int get() { return &; } }; int C&::run(int x) { return x * get(); }/'
}

comparisons() {
    echo 'inline int f(int a, int b) { return' && repeat "$1" 'a < b +' && echo '1; }'
}

# cost SHAPE SIZE SUFFIX: the least time of three, and the memory.
cost() (
    cd "$work"
    "$1" "$2" >"source.$3"
    for _ in 1 2 3; do
        rm -rf "$MLCC_DIR"
        "$MLCC_BUILD/bench/own_cost" mlcc -O2 -w -c "source.$3"
        [ "$(mlcc stats --json | jq .compiles)" = 1 ] || die "$1 $2 was not analysed"
    done >"$work/costs"
    sort -n "$work/costs" | head -n 1
)

measure() {
    small=$(cost "$1" "$2" "$3") large=$(cost "$1" $(($2 * 10)) "$3")
    echo "$(($2 * 10)) $large $(ratio "${large% *}" "${small% *}") $(ratio "${large#* }" "${small#* }")"
}

for shape in functions:400:c calls:4500:c statements:2000:c nesting:95:c expression:2000:c data:100000:c \
    headers:500:c classes:500:cc comparisons:500:cc; do
    size=${shape#*:}
    row "${shape%%:*}" measure "${shape%%:*}" "${size%:*}" "${size#*:}"
done >"$work/table.$$"
table Shape size ms MB 'time over a tenth' 'memory over a tenth' <"$work/table.$$"
