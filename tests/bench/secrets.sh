# shellcheck shell=sh
# Branches and addresses that depend on a secret, as valgrind sees them: in our own routines, and in the
# functions of three libraries. A leak is new if the plain build lacks it. Those that are new are named
# in a file for each row, under BENCH_WORK. SECRETS_CANDIDATES is the number of random candidates of a
# tune for the routines; a library gets a tenth as many.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/../random.sh"
. "$(dirname "$0")/../plugins/secrets/compare.sh"

own=$benchmarks/../plugins/secrets candidates=${SECRETS_CANDIDATES:-30}

set_up_routines() {
    cp "$own"/*.[ch] .
}

# Unpacks the library, and writes the list of the sources that its entry points need to the file `needed`.
set_up_library() {
    echo "package=$1" >"$work/$1.sh"
    MLCC_RECIPES=$work quietly corpus unpack "$1" "$BENCH_WORK" "$PWD/tree"
    case $1 in
    bearssl) folder=tree/src CPPFLAGS='-Itree/inc -Itree/src' ;;
    mbedtls) folder=tree/library CPPFLAGS='-Itree/include -Itree/library' ;;
    libsodium)
        folder=tree/src/libsodium
        cp tree/builds/msvc/version.h $folder/include/sodium
        CPPFLAGS="-I$folder/include -I$folder/include/sodium -DCONFIGURED -DNATIVE_LITTLE_ENDIAN -DHAVE_TI_MODE -DHAVE_INLINE_ASM -DHAVE_WEAK_SYMBOLS"
        ;;
    esac
    # Debug information names the function that has a leak, also where it is inlined.
    export CPPFLAGS="$CPPFLAGS -gdwarf-4"
    # shellcheck disable=SC2086 # a list of options
    gcc -r -O1 -I"$own" -DRUNS=1 $CPPFLAGS "$own/driver.c" "$benchmarks/drivers/$1.c" -o driver.obj
    names=$(routines_in "$benchmarks/drivers/$1.c")
    [ ! -f "$work/$1.needed" ] || return 0
    mkdir members
    for source in $(find "$folder" -name '*.c' | sort); do
        # shellcheck disable=SC2086 # a list of options
        gcc -w $CPPFLAGS -c "$source" -o "members/$(echo "$source" | tr / +)"
    done
    ar rcs all.a members/*
    gcc driver.obj all.a -Wl,-t,-t -o all | sed -n 's/^(all.a)//p' | tr + / >"$work/$1.needed"
}

# library_leaks ROUTE COMPILER LEVEL: the functions of the library that leak.
library_leaks() {
    # shellcheck disable=SC2046 # a list of paths
    echo '*' | secrets_build "$@" "./app $(echo "$names" | xargs)" $(cat "$work/$subject.needed")
    # shellcheck disable=SC2086 # a list of names
    valgrind -q --error-limit=no --log-file=valgrind.log ./app $names >/dev/null
    sed -n 's/.* at 0x[0-9A-F]*: \([A-Za-z0-9_]*\).*/\1/p' valgrind.log | sort -u
}

# measure SUBJECT COMPILER LEVEL
measure() (
    subject=$1 compiler=$2 level=$3 here=$work/$1-$2$3
    export MLCC_DIR="$here/store" MLCC_LOG="$here/log"
    rm -rf "$here"
    mkdir "$here"
    cd "$here"
    if [ "$subject" = routines ]; then
        set_up_routines
        leaks=routine_leaks seeds=$candidates
    else
        set_up_library "$subject"
        leaks=library_leaks seeds=$((candidates / 10))
    fi
    $leaks plain "$compiler" "$level" >plain.leaks
    : >new.leaks
    for route in default profile $(seq "$seeds"); do
        $leaks "$route" "$compiler" "$level" >"$route.leaks" || die "the build failed in $here"
        comm -13 plain.leaks "$route.leaks" | sed "s/^/$route /" >>new.leaks
    done
    awk -v plain="$(wc -l <plain.leaks)" -v seeds="$seeds" -v fell="$(mlcc stats --json | jq .fallbacks)" '
        { count[$1 ~ /^[0-9]/ ? "tune" : $1]++ }
        END { print plain, count["default"] + 0, count["profile"] + 0, seeds, count["tune"] + 0, fell }' new.leaks
)

for subject in ${BENCH_PROGRAMS:-routines bearssl mbedtls libsodium}; do
    for compiler in ${BENCH_COMPILERS:-gcc clang-14 clang-19}; do
        for level in -O2 -Os; do
            row "${subject}_${compiler}_$level" measure "$subject" "$compiler" $level
        done
    done
done >"$work/table.$$"
table Code 'leaks in the plain build' 'new by default' 'with profile --lto' 'random candidates' 'new in those' fall-backs <"$work/table.$$"
