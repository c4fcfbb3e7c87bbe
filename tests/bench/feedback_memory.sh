# shellcheck shell=sh
# The peak memory and the time of each command, with 200,000 build records in the feedback store.
. "$(dirname "$0")/lib.sh"

records=${BENCH_RECORDS:-200000}

# measure NAME COMMAND...: a row with the peak resident megabytes of its largest process, and its seconds.
measure() {
    printf '%s ' "$1"
    shift
    quietly /usr/bin/time -o "$work/usage" -f '%M %e' "$@"
    awk '{ printf "%.0f %.1f\n", $1 * 1024 / 1e6, $2 }' "$work/usage"
}

# write_program NAME: NAME.c has two functions whose names start with NAME, and NAME_main.c calls one.
write_program() {
    seq -f "unsigned $1%g(unsigned x) { for (int i = 0; i < 99; i++) x = x * x + 1; return x; }" 2 >"$1.c"
    echo "unsigned ${1}1(unsigned);
        int main(void) { unsigned x = 0; for (int i = 0; i < 500000; i++) x = ${1}1(x); return x == 1; }" >"$1_main.c"
}

measure_all() (
    rm -rf "$MLCC_DIR" "$work/project"
    mkdir "$work/project"
    cd "$work/project"
    write_program common
    write_program unique
    mlcc -O2 -c common.c
    quietly mlcc export one.feedback
    "$MLCC_BUILD/bench/fill_feedback" "$records" <one.feedback >many.feedback
    echo "$benchmark: the records take $(($(wc -c <many.feedback) / 1000000)) MB" >&2
    measure import mlcc import many.feedback
    [ -z "$(find "$MLCC_DIR/feedback" -name 'batch-*')" ] || die 'the records are not in the database'
    mlcc -O2 -c unique.c
    for program in common unique; do cc -O2 ${program}_main.c $program.o -o $program; done
    measure run mlcc run -- ./unique
    measure run,_every_record_matching mlcc run -- ./common
    "$MLCC_BUILD/bench/fill_feedback" 1000 <one.feedback >>"$MLCC_DIR/feedback/inbox"
    measure run,_folding_a_full_inbox mlcc run -- ./unique
    measure explain mlcc explain unique.c
    measure report mlcc report
    measure stats mlcc stats
    measure export mlcc export all.feedback
    [ "$(grep -c '	kind=build	' all.feedback)" -eq $((records + 2)) ] || die 'records are missing'
    measure doctor mlcc doctor
    rm -r "$MLCC_DIR"/feedback/index-*
    measure run,_making_the_index mlcc run -- ./unique
    rm -r "$MLCC_DIR" ./*.feedback
)

if [ ! -f "$rows/all" ]; then
    measure_all >"$rows/all.new"
    mv "$rows/all.new" "$rows/all"
fi
table Command 'peak MB' seconds <"$rows/all"
