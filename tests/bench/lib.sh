# shellcheck shell=sh disable=SC2034
# Shared by the benchmarks, which `run` starts.
set -eu
benchmark=$(basename "$0" .sh)
benchmarks=$(cd "$(dirname "$0")" && pwd)
prefix=$BENCH_WORK/mlcc
work=$BENCH_WORK/$benchmark
rows=$BENCH_WORK/rows/$benchmark
mkdir -p "$work" "$rows"
export PATH="$prefix/bin:$PATH" MLCC_DIR="$work/store" MLCC_PLAN=none LC_ALL=C

corpus() {
    sh "$prefix/share/mlcc/corpus/corpus.sh" "$@"
}

# The reference programs.
programs() {
    echo "${BENCH_PROGRAMS:-bzip2 cmark gsm lame lua picosat stb yaml zlib}"
}

cxx_of() {
    echo "$1" | sed 's/^mlcc/mlc++/; s/^gcc/g++/; s/^clang/clang++/'
}

die() {
    echo "$benchmark: $*" >&2
    exit 1
}

# Shows a command's output only if it fails.
quietly() {
    "$@" >"$work/output.$$" 2>&1 || {
        tail -n 30 "$work/output.$$" >&2
        die "failed: $*"
    }
}

# row NAME COMMAND...: prints NAME and the command's output, or what it printed in an earlier run.
row() {
    row_name=$1
    shift
    if [ ! -f "$rows/$row_name" ]; then
        "$@" >"$rows/$row_name.new"
        mv "$rows/$row_name.new" "$rows/$row_name"
    fi
    echo "$row_name $(cat "$rows/$row_name")"
}

# built_then_measured NAME...: runs build_all for each, and only then prints a row from measure for each, so that no
# build runs beside a measurement. BENCH_ONLY_BUILD ends the benchmark in between.
built_then_measured() {
    for each; do
        row "$each-built" build_all "$each" >/dev/null
    done
    [ -z "${BENCH_ONLY_BUILD:-}" ] || exit 0
    for each; do
        row "$each" measure "$each"
    done
}

# table HEADING...: rows of words from stdin, in Markdown.
table() {
    printf '| %s ' "$@"
    echo '|'
    for _; do printf '| --- '; done
    echo '|'
    sed 's/ / | /g; s/_/ /g; s/^/| /; s/$/ |/'
}

# Copies rows, and adds the geometric means of the ratios that they start with.
with_means() {
    awk '{
            print
            for (i = 2; i <= NF && $i ~ /^[0-9]+\./; i++) sum[i] += log($i + 0)
            columns = i - 1
        }
        END {
            printf "geometric_mean"
            for (i = 2; i <= columns; i++) printf " %.3f", exp(sum[i] / NR)
            print ""
        }'
}

# summed NAME: one row with the sums of the columns of those on stdin.
summed() {
    awk -v name="$1" '{ for (i = 2; i <= NF; i++) sum[i] += $i }
        END { printf "%s", name; for (i = 2; i <= NF; i++) printf " %d", sum[i]; print "" }'
}

# in_batches GCC CLANG_14 OTHER: a row for each compiler, with the sums of `measure COMPILER FIRST_SEED` over its
# batches. Each argument is the first and the last number of a compiler's batches.
in_batches() {
    for compiler in ${BENCH_COMPILERS:-gcc clang-14 clang-19}; do
        case $compiler in
        gcc) range=$1 ;;
        clang-14) range=$2 ;;
        *) range=$3 ;;
        esac
        for number in ${BENCH_BATCHES:-$(seq "${range% *}" "${range#* }")}; do
            row "$compiler-$number" measure "$compiler" "${number}000"
        done >"$work/batches.$$"
        summed "$compiler" <"$work/batches.$$"
    done
}

ratio() {
    awk -v a="$1" -v b="$2" 'BEGIN { printf "%.3f", a / b }'
}

text_size() {
    size -A "$1" | awk '$1 == ".text" { print $2 }'
}

# One checksum of all the objects in a tree.
objects_checksum() {
    (cd "$1" && find . -name '*.o' -exec cksum {} + | sort | cksum)
}
