# shellcheck shell=sh
# The size objective against `gcc -Os` and `clang -Oz`, with a model that has not seen the program.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"
. "$(dirname "$0")/sides.sh"

choose_side() {
    export MLCC_COMPILER="$compiler" CFLAGS=-Oz
    [ "$compiler" != gcc ] || CFLAGS=-Os
    case $1 in
    plain) export CC="$compiler" ;;
    warm) export MLCC_EFFORT=thorough ;;
    esac
}

printed() {
    corpus run "$program" "$BENCH_WORK" "$(built "$1")" | cksum
}

# The thorough build's speed over the plain one's.
speed() {
    for side in plain warm; do
        mkdir -p "$work/$program/$side.kept"
        cp "$(built $side)" "$work/$program/$side.kept"
    done
    baseline=plain.kept
    measured=$(timed "$program" warm.kept)
    echo "$measured" | with_margin
}

measure() (
    program=$1 work=$work/$compiler
    prepare "$program"
    for side in plain cold warm; do as_side $side configure; done
    race plain cold warm
    first=$(objects_checksum "$work/$program/warm")
    standard=$(cost cold) thorough=$(cost warm)
    race plain warm
    [ "$(objects_checksum "$work/$program/warm")" = "$first" ] || die "$program: warm objects differ"
    for side in cold warm; do
        [ "$(printed $side)" = "$(printed plain)" ] || die "$program prints something else"
        [ "$(as_side $side mlcc stats --json | jq .fallbacks)" = 0 ] || die "$program fell back"
    done
    plain=$(text_size "$(built plain)") speed=$(speed)
    echo "$(ratio "$(text_size "$(built cold)")" "$plain") $standard" \
        "$(ratio "$(text_size "$(built warm)")" "$plain") $thorough $(cost warm) $speed"
)

for compiler in ${BENCH_COMPILERS:-gcc clang-14}; do
    for name in $(programs); do
        row "$compiler-$name" measure "$name"
    done >"$work/table.$$"
    sed "s/^$compiler-//" "$work/table.$$" | with_means |
        table "With $compiler" 'standard size' 'cold time' 'thorough size' 'cold time' 'warm time' speed
    echo
done
