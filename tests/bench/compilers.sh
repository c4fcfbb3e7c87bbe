# shellcheck shell=sh
# Builds the plugin for each version of GCC and Clang, and with it the real projects, which must pass their own tests and
# print what their plain builds by cc do. zlib is also built with a profile and LTO. A compiler that is not installed comes
# from conda-forge, which needs micromamba.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/real_projects.sh"

# install COMPILER: prints its path.
install() {
    command -v "$1" && return
    folder=$BENCH_WORK/compilers/$1 version=${1#*-}
    case $1 in
    gcc-*) set -- gcc "gxx=$version" ;;
    *) set -- clang "clangxx=$version" "llvmdev=$version" "compiler-rt=$version" ;;
    esac
    path=$folder/bin/$1
    shift
    [ -x "$path" ] || quietly micromamba create -y -p "$folder" -c conda-forge "$@"
    echo "$path"
}

plain_result() (
    tree=$work/$1
    quietly corpus input "$1" "$BENCH_WORK"
    build "$1" cc
)

with_profile() {
    tree=$work/zlib
    cd "$tree" || exit
    unset MLCC_PLAN
    quietly mlcc profile --lto --build make --run 'make check'
    quietly make check
    mlcc check --json | jq -r '"\(.covered * 100 | floor)%"'
}

measure() (
    MLCC_COMPILER=$(install "$1")
    export MLCC_COMPILER
    rm -rf "$MLCC_DIR"
    quietly mlcc doctor --build-plugin "$MLCC_COMPILER"
    for program in $real_projects; do
        tree=$work/$program
        # The plain build comes first, since it writes the input.
        plain=$(row "$program" plain_result "$program")
        [ "$program $(build "$program" mlcc)" = "$plain" ] || die "$program gives other output with $1"
    done
    counts=$(mlcc stats --json | jq -r '"\(.compiles - .per_file) \(.fallbacks) \(.functions_changed)"')
    covered=$(with_profile)
    echo "$("$MLCC_COMPILER" -dumpfullversion -dumpversion) $counts $covered $(mlcc stats --json | jq .lto_links)"
)

for compiler in ${BENCH_COMPILERS:-$(seq -f gcc-%g 12 16) $(seq -f clang-%g 14 22)}; do
    row "$compiler" measure "$compiler"
done >"$work/table.$$"
table Compiler version 'compiles with the plugin' fall-backs 'functions with a decision' "zlib's profile applied" 'LTO links' \
    <"$work/table.$$"
