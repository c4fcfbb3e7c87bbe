# shellcheck shell=sh
# The time and memory of training, and the time to load the model and predict with it.
. "$(dirname "$0")/lib.sh"

measurements=$prefix/share/mlcc/corpus/measurements

# copies COUNT FOLDER [FILE...]: that many copies of the measurements, each under other names.
copies() {
    count=$1 folder=$2
    shift 2
    rm -rf "$folder"
    mkdir -p "$folder"
    for copy in $(seq "$count"); do
        gzip -dc "$@" | "$MLCC_BUILD/bench/rename" "$copy" >"$folder/$copy.feedback"
    done
}

cost() {
    quietly /usr/bin/time -o "$work/cost" -f '%U %S %M' mlcc-retrain "$@"
    awk '{ printf "%.1f %.0f", $1 + $2, $3 / 1024 }' "$work/cost"
}

# training COPIES
training() {
    copies "$1" "$work/data" "$measurements"/*
    cost --data "$work/data" --output "$work/model"
}

# The contest, and the training that follows if the new model wins it.
night() {
    rm -rf "$MLCC_DIR"
    copies 1 "$work/new" "$measurements/opus.feedback.gz"
    quietly mlcc import "$work/new/1.feedback"
    cost
}

{
    row training_on_the_bundled_data cost --output "$work/model"
    row training_on_ten_times_as_much training 10
    row a_night_with_one_new_program night
} | table Job 'CPU seconds' 'peak MB'
echo
row loading_and_predicting "$MLCC_BUILD/bench/predicting" "$prefix/share/mlcc/bundled.model" "$measurements" |
    table 'For 1,000 functions' 'median ms' 'if all have loops'
