#!/bin/sh
# Fetches, builds and runs the programs that mlcc is trained and measured on.
#
#   corpus.sh list                        all programs: the packages, then the kernels
#   corpus.sh packages                    those that have a recipe
#   corpus.sh kernels                     those of our own writing
#   corpus.sh holdout                     those that are set aside for a final test
#   corpus.sh unpack     NAME WORK TREE   a fresh copy of the source in TREE
#   corpus.sh setup      NAME WORK TREE   the same, configured for $CC and $CFLAGS
#   corpus.sh build      NAME TREE        with $CC and $CFLAGS
#   corpus.sh executable NAME             its path within TREE
#   corpus.sh shares     NAME             the library whose code it has in common with others, if any
#   corpus.sh input      NAME WORK        writes the workload's input under WORK
#   corpus.sh run        NAME WORK FILE   runs the workload with the executable FILE
#
# other-input and other-run do the same for a second input, to evaluate a tuned build on.
# WORK keeps downloads and inputs. Folders are absolute. A recipe is recipes/NAME.sh, here or in
# $MLCC_RECIPES; docs/internals/training.md says what it holds. The program kernel-NAME is kernels/NAME.c or
# NAME.cc, and all of these have the recipe kernels/recipe.sh. With $MLCC_RECIPES there are none.
# Packages are Debian 12's, unless $MLCC_DEBIAN_RELEASE names another release.
set -eu

here=${0%/*}
case $here in /*) ;; *) here=$PWD/$here ;; esac
recipes=${MLCC_RECIPES:-$here/recipes}
release=${MLCC_DEBIAN_RELEASE:-bookworm}
# Another release has folders of its own for its package lists and downloads.
apt=apt${MLCC_DEBIAN_RELEASE:+-$release} downloads=downloads${MLCC_DEBIAN_RELEASE:+-$release}
holdout=${MLCC_RECIPES:-$here}/holdout

die() {
    echo "corpus: $*" >&2
    exit 1
}

# apt with a private state folder, and a deb-src entry made from the machine's own Debian source.
private_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$work/$apt/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State::Lists="$work/$apt/lists" -o Dir::Cache="$work/$apt" "$@"
}

index_sources() {
    [ ! -f "$work/$apt/ready" ] || return 0
    # shellcheck disable=SC2016 # apt expands these fields
    mirror=$(apt-get indextargets --format '$(ORIGIN) $(CODENAME) $(REPO_URI)' |
        awk '$1 == "Debian" && $2 !~ /-/ { print $3; exit }')
    [ -n "$mirror" ] || die "apt knows no Debian source; run 'apt-get update' first"
    mkdir -p "$work/$apt/lists/partial"
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $release main" \
        >"$work/$apt/sources.list"
    private_apt update --error-on=any
    : >"$work/$apt/ready"
}

# Prints the path of a Debian source package's upstream tarball, fetching it the first time.
upstream_tarball() (
    mkdir -p "$work/$downloads"
    cd "$work/$downloads"
    flock 9
    if [ ! -d "$1" ]; then
        index_sources
        rm -rf partial && mkdir partial
        (cd partial && private_apt source --download-only --tar-only "$1")
        mv partial "$1"
    fi >&2
    for file in "$PWD/$1"/*.orig.tar.*; do
        case $file in *.asc) ;; *) echo "$file" ;; esac
    done
) 9>"$work/lock"

# For recipes: writes synthetic data to stdout.
generate() {
    if [ -z "$(find "$work/generate" -newer "$here/inputs/generate.c" 2>/dev/null)" ]; then
        cc -O2 -o "$work/generate.$$" "$here/inputs/generate.c"
        mv "$work/generate.$$" "$work/generate"
    fi
    "$work/generate" "$@" "$seed"
}

# For recipes: configures ./build with no flags of CMake's own. The arguments go to CMake.
configure_cmake() {
    cmake -G Ninja -B build -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS="$CFLAGS -DNDEBUG" "$@"
}

# For recipes of libraries: copies in our own program that uses it, as driver.c or driver.cc.
add_driver() {
    for driver in "$here/drivers/$name".c*; do cp "$driver" "driver.${driver##*.}"; done
    cp "$here/drivers/input.h" .
}

# For recipes: builds the executable from the given sources, with $CPPFLAGS, $LINKER and $LDLIBS.
link() {
    make -f "$here/inputs/simple.mk" PROGRAM="$executable" SOURCES="$*" CFLAGS="$CFLAGS" \
        CXXFLAGS="${CXXFLAGS:-$CFLAGS}" CPPFLAGS="${CPPFLAGS:-}" LINKER="${LINKER:-$CC}" \
        LDLIBS="${LDLIBS:-}"
}

# A recipe may replace these.
unpack() {
    tarball=$(upstream_tarball "$package")
    tar -xf "$tarball" --strip-components=1 --no-same-owner
}
configure() { :; }
input() { :; }
other_input() { input; }
other_workload() { workload "$@"; }

list_packages() {
    for file in "$recipes"/*.sh; do basename "$file" .sh; done
}

list_kernels() {
    [ -z "${MLCC_RECIPES:-}" ] || return 0
    printf '%s\n' "$here"/kernels/*.c "$here"/kernels/*.cc | sed 's|.*/|kernel-|; s/\.c*$//' | LC_ALL=C sort
}

list_holdout() {
    [ ! -f "$holdout" ] || awk 'NF && $1 !~ /^#/ { print $1 }' "$holdout"
}

# This starts no process, because it is part of every timed run.
is_kernel() {
    [ -z "${MLCC_RECIPES:-}" ] && [ "$1" != "${1#kernel-}" ] &&
        { [ -f "$here/kernels/${1#kernel-}.c" ] || [ -f "$here/kernels/${1#kernel-}.cc" ]; }
}

verb=${1:-}
case $verb in
list)
    list_packages
    list_kernels
    exit
    ;;
packages | kernels | holdout)
    "list_$verb"
    exit
    ;;
esac
[ $# -ge 2 ] || die "usage: see the top of $0"
name=$2 package='' executable='' shares='' seed=0
if [ -f "$recipes/$name.sh" ]; then
    recipe=$recipes/$name.sh
elif is_kernel "$name"; then
    recipe=$here/kernels/recipe.sh
else
    die "there is no recipe '$name' in $recipes"
fi
# shellcheck source=/dev/null
. "$recipe"

case $verb in
unpack | setup)
    work=$3
    rm -rf "$4"
    mkdir -p "$work" "$4"
    cd "$4"
    unpack
    [ "$verb" = unpack ] || configure
    ;;
build)
    cd "$3"
    build
    ;;
executable)
    echo "$executable"
    ;;
shares)
    echo "$shares"
    ;;
input)
    work=$3
    mkdir -p "$work/inputs/$2"
    cd "$work/inputs/$2"
    input
    ;;
run)
    cd "$3/inputs/$2"
    workload "$4"
    ;;
other-input)
    work=$3 seed=1
    mkdir -p "$work/other-inputs/$2"
    cd "$work/other-inputs/$2"
    other_input
    ;;
other-run)
    cd "$3/other-inputs/$2"
    other_workload "$4"
    ;;
*)
    die "unknown verb '$verb'"
    ;;
esac
