# shellcheck shell=sh
# The manual's recipes for Redis, CPython and PostgreSQL: one `mlcc profile --allow all` each, against the project's own
# build. Each is measured on a workload that the profile did not run. All are built first; BENCH_ONLY_BUILD stops there.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/packaged.sh"

# PostgreSQL refuses to run as root.
as_user=
[ "$(id -u)" != 0 ] || as_user="setpriv --reuid=nobody --regid=$(id -g nobody) --clear-groups"
port=$((20000 + $$ % 10000))

# in_tree PACKAGE SIDE COMMAND...: runs the command in that side's copy of the package, which is unpacked at its first use.
in_tree() (
    side=$work/$1/$2
    if [ ! -d "$side" ]; then
        unpack_package "$1"
        mv "$tree" "$side"
        mkdir -p "$side.home"
        [ -z "$as_user" ] || chown -R nobody: "$side" "$side.home"
    fi
    cd "$side"
    shift 2
    # shellcheck disable=SC2086 # a command with its options
    HOME=$side.home MLCC_DIR=$side.home/store $as_user "$@"
)

# costed PACKAGE SIDE COMMAND...: builds a fresh copy. Prints the CPU seconds, and the MB of the largest process.
costed() {
    costed_package=$1 costed_side=$2
    shift 2
    report=$work/$costed_package/$costed_side.home/cost
    rm -rf "${work:?}/$costed_package/$costed_side" "${report%/*}"
    in_tree "$costed_package" "$costed_side" sh -c "${configure:?}" >"$work/$costed_package.$costed_side.log" 2>&1
    in_tree "$costed_package" "$costed_side" /usr/bin/time -f '%U %S %M' -o "$report" "$@" \
        >>"$work/$costed_package.$costed_side.log" 2>&1 || die "see $work/$costed_package.$costed_side.log"
    awk '{ printf "%d %d\n", $1 + $2, $3 / 1024 }' "$report"
}

# compared PACKAGE OPTIONS...
compared() {
    compared_package=$1
    shift
    in_tree "$compared_package" plain mlcc compare --json "$@" >"$work/$compared_package.json"
    jq -r '"\(.speedup) \(.low) \(.high)"' "$work/$compared_package.json" | awk '{ printf "%.3f_±%.3f\n", $1, ($3 - $2) / 2 }'
}

redis_server="src/redis-server --bind 127.0.0.1 --port $port --save ''"

redis_plain() {
    configure=: costed redis plain make -j2
}

redis_mlcc() {
    configure=: costed redis mlcc mlcc profile --allow all --build 'make -j2' --clean 'make distclean' \
        --serve "$redis_server" --run "src/redis-benchmark -p $port -q -P 16 -r 10000 -n 50000 \
        -t set,get,incr,lpush,lpop,sadd,hset,zadd,mset"
}

# With many keys, half of the time goes to misses in the cache.
redis_speed() {
    for keys in 2000 200000; do
        compared redis --blocks 5 --load "src/redis-benchmark -p $port -q -P 32 -c 20 -d 40 -r $keys -n 100000 \
            -t set,get,incr,lpush,rpop,sadd,hset,zadd,zpopmin,mset" "$redis_server" "../mlcc/$redis_server" |
            sed "s/\$/_with_${keys}_keys/"
    done | paste -s -d , | sed 's/,/,_/'
}

python_plain() {
    configure='./configure --enable-optimizations --with-lto' costed python3.11 plain make -j2
}

python_mlcc() {
    configure=./configure costed python3.11 mlcc \
        mlcc profile --allow all --no-threads --build 'make -j2' --run './python -m test --pgo'
}

python_speed() {
    cp "$benchmarks/drivers/interpreter.py" "$work/python3.11"
    compared python3.11 './python ../interpreter.py' '../mlcc/python ../interpreter.py'
    [ "$(jq .same_output "$work/python3.11.json")" = true ] || die 'the interpreters print different results'
}

# None of these modules is part of --pgo. The test runner's last lines list those that failed or were skipped.
python_tests() {
    for tested in plain mlcc; do
        in_tree python3.11 "$tested" ./python -m test -j2 test_ast test_builtin test_call test_class test_codeccallbacks \
            test_compile test_coroutines test_csv test_deque test_descr test_dict test_enum test_exceptions test_format \
            test_fractions test_gc test_generators test_grammar test_heapq test_iter test_list test_marshal test_math \
            test_patma test_random test_range test_set test_sort test_statistics test_sys test_tuple test_types \
            test_typing test_ucn test_unicodedata test_with test_zlib 2>&1 |
            sed -n '/^== Tests result/,$p' | grep -v '^Total duration' >"$work/python3.11.$tested.tests" || :
    done
    grep -q 'tests OK' "$work/python3.11.mlcc.tests" || die "see $work/python3.11.mlcc.tests"
    if cmp -s "$work/python3.11.plain.tests" "$work/python3.11.mlcc.tests"; then echo same; else echo different; fi
}

# shellcheck disable=SC2016 # the shell in the tree expands it
postgres_configure='./configure --prefix="$PWD/installed" --without-readline'
postgres_server() {
    # shellcheck disable=SC2016 # the server's shell expands it
    echo 'data=$(mktemp -d "$HOME/data.XXXXXX") &&' "$1/initdb -N \$data >/dev/null &&" \
        "exec $1/postgres -D \$data -h 127.0.0.1 -p $port -k '' -c fsync=off 2>/dev/null"
}
pgbench="installed/bin/pgbench -h 127.0.0.1 -p $port"
postgres_ready="installed/bin/pg_isready -q -h 127.0.0.1 -p $port"

postgres_plain() {
    configure=$postgres_configure costed postgresql-15 plain make -j2 install
}

postgres_mlcc() {
    configure=$postgres_configure costed postgresql-15 mlcc mlcc profile --allow all --build 'make -j2 install' \
        --serve "$(postgres_server installed/bin)" --ready "$postgres_ready" \
        --run "$pgbench -i postgres && $pgbench -t 5000 postgres && $pgbench -S -t 10000 postgres"
}

postgres_speed() {
    compared postgresql-15 --blocks 15 --ready "$postgres_ready" \
        --load "$pgbench -i -q -s 2 postgres && $pgbench -b simple-update -b select-only@3 -c 4 -t 4000 postgres" \
        "$(postgres_server installed/bin)" "$(postgres_server ../mlcc/installed/bin)"
    rm -rf "$work"/postgresql-15/plain.home/data.*
}

postgres_tests() {
    in_tree postgresql-15 mlcc mlcc exec make check >"$work/postgresql-15.tests" 2>&1 || die "see $work/postgresql-15.tests"
    sed -n 's/^ *All \([0-9]*\) tests passed.*/\1_passed/p' "$work/postgresql-15.tests"
}

programs=${BENCH_PROGRAMS:-redis python postgres}
for program in $programs; do
    row "$program-plain" "${program}_plain" >/dev/null
    row "$program-mlcc" "${program}_mlcc" >/dev/null
done
[ -z "${BENCH_ONLY_BUILD:-}" ] || exit 0
for program in $programs; do
    row "$program-speed" "${program}_speed" >/dev/null
    tests=-
    [ "$program" = redis ] || tests=$(row "$program-tests" "${program}_tests" >/dev/null && cat "$rows/$program-tests")
    echo "$program $(cat "$rows/$program-speed") $tests $(cat "$rows/$program-plain") $(cat "$rows/$program-mlcc")"
done >"$work/table.$$"
table Program speed 'its tests' 'CPU seconds of its own build' 'peak MB' 'CPU seconds of mlcc profile' 'peak MB' <"$work/table.$$"
