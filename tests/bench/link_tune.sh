# shellcheck shell=sh disable=SC2034
# `mlcc tune --allow all` against PGO and LTO with a preloaded mimalloc, by hand. The tuned program is built again
# from its plan, and timed afresh by runs in turn. TUNE_BUDGET is each tune's, in seconds.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/variants.sh"
. "$(dirname "$0")/linked.sh"

folds=8

build_all() (
    prepare "$1"
    variant "$1" o2 gcc -O2
    profiled "$1" pg 'gcc -flto=auto'
    tuned "$1" tl --allow all --budget "${TUNE_BUDGET:-300}s"
    jq -r '.link.flags | if length > 0 then join(",") else "none" end' "$work/$1/tl/tune.json"
)

measure() {
    in_turn "$1" pg+ tl o2 | awk '{ speed[NR] = $1; peak[NR] = $2 }
        END { printf "%s %.3f %s %s", speed[2], speed[2] / speed[3], peak[3], peak[2] }'
    echo " $(cat "$rows/$1-built")"
}

# shellcheck disable=SC2086 # a list of names
built_then_measured ${BENCH_PROGRAMS:-cjson cmark gsm jansson lua potrace tinyxml2 zlib} >"$work/table.$$"
with_means <"$work/table.$$" | table Program 'over PGO+LTO+mimalloc' 'over -O2' 'peak MB, -O2' tuned 'its link'
