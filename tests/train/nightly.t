#!/bin/sh
# Promoting models, their history, and evaluating learners.
. "$(dirname "$0")/../lib.sh"

# feed TWIST PROGRAM...
feed() {
    made_up "$@" >"$top/more"
    mlcc import "$top/more"
}

current() {
    mlcc-retrain models --json | jq -r .current
}

# The start knows no function with shifts, and the new programs have some.
promote_one() {
    small_start no-shifts
    feed true g h i j k l m n
    is "$(retrain --seed 0 | jq .promoted)" true
}

# A tuned override always makes a new model.
promote_another() {
    printf 'mlcc-feedback\t1\tkind=run\tid=%s\toutcome=ok\tsamples=900\nfunction\tname=%s\thash=1\tsamples=800\n' "$1" "$1" |
        made_up seal >"$top/more"
    mlcc import "$top/more"
    is "$(retrain --seed 0 | jq .promoted)" true
}

(
    claim 'with no feedback but builds, it says so and succeeds'
    mlcc -O2 -c loops.c
    mlcc-retrain >out
    has out 'no new feedback'
    is "$(current)" bundled
)
(
    claim 'feedback that teaches something is promoted, once, and builds then use the model'
    promote_one
    mlcc -O2 -c loops.c
    is "$(mlcc explain --json loops.c | jq -r .model)" "$(current)"
    is "$(retrain --seed 0 | jq -c '[.promoted, .reason]')" '[false,"there is no new feedback"]'
    is "$(mlcc-retrain models --json | jq -c '[.models[] | .learner, .current]')" '["lasso",true]'
)
(
    claim 'feedback that misleads is declined with the reason, and not evaluated again'
    small_start true
    feed contrary q r s t u v w x y z
    retrain >report
    is "$(jq .promoted report)" false
    has report 'neither trained on'
    has report 'worse on the programs that the current one has data for'
    is "$(current)" bundled
    retrain | grep 'no new feedback'
    mlcc-retrain models | grep declined
)
(
    claim 'the same feedback and seed give the same model, in whatever order it came'
    promote_one
    first=$(current)
    export MLCC_DIR="$top/other"
    feed true n m l k
    feed true j i h g
    retrain
    is "$(current)" "$first"
    export MLCC_DIR="$top/third"
    feed true g h i j k l m n
    retrain --seed 5
    not test "$(current)" = "$first"
)
(
    claim 'rollback goes back step by step or by name, and the next retraining does not undo it'
    is "$(status_of mlcc-retrain rollback)" 1
    has "$top/err" 'none before it'
    promote_one
    first=$(current)
    promote_another one
    second=$(current)
    mlcc-retrain rollback
    is "$(current)" "$first"
    is "$(retrain --seed 0 | jq .promoted)" false
    mlcc-retrain rollback
    is "$(current)" bundled
    mlcc-retrain rollback "$(echo "$second" | cut -c 1-8)"
    is "$(current)" "$second"
    is "$(status_of mlcc-retrain rollback 0123456789)" 1
    has "$top/err" "no model '0123456789'"
)
(
    claim 'a damaged model is rolled back from, or trained anew, and old ones are not kept for ever'
    promote_one
    first=$(current)
    promote_another one
    echo rubbish >"$MLCC_DIR/models/current.model"
    mlcc-retrain rollback
    is "$(current)" "$first"
    echo rubbish >"$MLCC_DIR/models/current.model"
    retrain | grep 'was damaged'
    for name in a b c d e f g h i j k; do promote_another $name; done
    is "$(find "$MLCC_DIR/models" -type f -name '*.model' | wc -l)" 10
)
(
    claim 'a retraining waits for the lock, and one that is killed leaves the old model in force'
    promote_one
    first=$(current)
    feed true o p q r s t u v w x y z
    exec 7>"$MLCC_DIR/models/lock"
    flock 7
    mlcc-retrain --data "$top/base" --start "$top/start.model" 2>err 7>&- &
    until [ -s err ]; do sleep 0.05; done
    has err 'another mlcc-retrain'
    kill $!
    not wait $!
    exec 7>&-
    is "$(current)" "$first"
    # This is how the folder looks after a kill between writing the history and moving the link.
    promote_another one
    second=$(current)
    ln -sf "$first.model" "$MLCC_DIR/models/current.model"
    is "$(mlcc-retrain models --json | jq '.models | length')" 1
    retrain
    is "$(current)" "$second"
)
(
    claim 'a promotion in the middle of a compile does not disturb it'
    promote_one
    first=$(current)
    printf '#!/bin/sh\ncase "$*" in *-E*loops.c*) mlcc-retrain rollback >/dev/null ;; esac\nexec gcc "$@"\n' >spy
    chmod +x spy
    mlcc ./spy -O2 -c loops.c
    is "$(current)" bundled
    is "$(count fallbacks)" 0
    is "$(mlcc explain --json loops.c | jq -r .model)" "$first"
)
(
    claim 'evaluate scores every learner beside the baselines, and keeps shared code in one fold'
    mkdir data
    made_up true a:lib b c:lib d e f g h >data/all.feedback
    mlcc-retrain evaluate --data data --folds 3 --json >report
    is "$(jq -c '.learners | keys' report)" '["boosted","clusters","hotness","lasso","probabilistic","tree"]'
    is "$(jq '[.programs[] | select(.group == "lib") | .fold] | length == 2 and .[0] == .[1]' report)" true
    # A fifth of half the time.
    jq -e '.baselines | .O2 == 1 and .O3 < .oracle and .oracle > 1.1 and .oracle < 1.13' report
    jq -e '.learners.boosted > 1.1 and .source_only.boosted > 1.1 and .source_only.boosted < 1.12' report
    is "$(status_of mlcc-retrain evaluate --data data --learner bosted)" 2
    has "$top/err" 'there are: lasso'
    is "$(status_of mlcc-retrain evaluate --data data --compiler clang)" 1
)
(
    claim 'evaluate gives no credit for what only the program itself could teach'
    mkdir data
    made_up no-shifts a b c d e >data/others.feedback
    made_up true odd:own >data/odd.feedback
    mlcc-retrain evaluate --data data --folds 6 --learner tree --json >report
    jq -e '.programs[] | select(.name == "odd") | .speedups | .tree < .oracle - 0.04' report
)
(
    claim 'the tree and the ranking of features can be read'
    mkdir data
    made_up true a b c d e f g h >data/all.feedback
    mlcc-retrain tree --data data >./tree
    has tree 'if shifts >='
    has tree 'if the decision has -funroll-loops'
    mlcc-retrain features --data data >ranking
    has ranking 'pruned for'
    is "$(mlcc-retrain features --data data --json | jq '[.features[] | select(.kept)] | length')" 2
)
(
    claim 'an installation has a timer, and a service that names its own mlcc-retrain'
    cmake --install "$build" --prefix "$top/a place"
    cd "$top/a place/share"
    has systemd/user/mlcc-retrain.timer OnCalendar=
    has systemd/user/mlcc-retrain.service "ExecStart=\"$top/a place/bin/mlcc-retrain\""
    for file in systemd/user/mlcc-retrain.service mlcc/nightly/crontab; do
        # shellcheck disable=SC2046 # the options
        mlcc-retrain $(grep -o 'collect [^;]*' $file) | grep '^0 new records'
    done
)
finish
