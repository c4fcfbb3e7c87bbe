#!/bin/sh
# Collecting in shards, and on a real Slurm cluster of one node.
. "$(dirname "$0")/../lib.sh"

# recipe NAME COMMAND: a corpus program whose build first runs the command.
recipe() {
    spin_recipe "$1" "build() { echo $1 >>'$top/builds'; ${2:-:}; link spin.c loops.c; }"
}

needs_perf_and_slurm() {
    needs slurmctld munged ip
    needs_namespaces
    needs_perf
}

# Runs the script on stdin with a cluster.
on_cluster() {
    cat >"$top/script"
    LOCAL_CLUSTER_CPUS=3 "$tests/../integration/slurm/local-cluster" sh -e "$top/script"
}

trials_of() {
    mlcc export "$top/all" >&2
    grep -c "kind=trial.*program=$1" "$top/all" || true
}

(
    claim 'shards cover each program once, and a wrong one is refused'
    for name in a b c; do recipe $name; done
    for shard in 1/2 2/2; do
        mlcc-retrain collect --objective size --shard $shard --data "part-${shard%/*}"
    done
    is "$(echo part-*/*)" 'part-1/a.feedback part-1/c.feedback part-2/b.feedback'
    for wrong in 0/2 3/2 1 1/x; do
        is "$(status_of mlcc-retrain collect --shard $wrong)" 2
    done
    is "$(status_of mlcc-retrain collect --slurm 2 --data here)" 2
)
(
    claim 'a job array merges into one store; a killed shard resumes, a failing one is named, none counts twice'
    needs_perf_and_slurm
    recipe sound
    # Its job is cancelled once, after its first round.
    recipe killed "if grep -qs kind=trial '$top'/shared*/*/data/killed.feedback && mkdir '$top/once'; then
        scancel \"\${SLURM_ARRAY_JOB_ID}_\$SLURM_ARRAY_TASK_ID\"; sleep 60; fi"
    recipe broken "echo 'no such header' >&2; exit 1"
    on_cluster <<END
ss -Hltn | awk '{ print \$4 }' >listening
mlcc-retrain collect --slurm 9 --retries 1 --rounds 2 --pairs 1 --work "$top/shared it's" --json >result 2>err || echo \$? >status
mlcc-retrain collect --slurm 1 --sbatch=--partition=none --work "$top/other" sound 2>refused || true
END
    is "$(sort listening | xargs)" '127.0.0.1:6817 127.0.0.1:6818'
    test -d "$top/once"
    is "$(cat status) $(jq -c '[.shards, .attempts, .records, .failed_shards[].programs]' result)" '1 [3,2,6,["broken"]]'
    has err 'shard 1 (broken) failed'
    has "$(jq -r '.failed_shards[0].log' result)" 'no such header'
    is "$(grep -c broken "$top/builds")" 2
    is "$(trials_of sound) $(trials_of killed)" '2 2'
    is "$(grep -c kind=trial "$top"/shared*/*/data/killed.feedback)" 2
    has refused 'invalid partition'

    recipe broken
    : >"$top/builds"
    on_cluster <<END
mlcc-retrain collect --slurm 9 --retries 1 --rounds 2 --pairs 1 --work "$top/shared it's" --json >result
END
    is "$(jq -c '[.records, .failures]' result) $(sort -u "$top/builds")" '[3,0] broken'
    is "$(trials_of sound) $(trials_of killed) $(trials_of broken)" '2 2 2'
    is "$(ls "$top"/shared*)" ''
)
(
    claim 'an interrupted collection cancels its job'
    needs_perf_and_slurm
    recipe slow 'sleep 100'
    on_cluster <<END
mlcc-retrain collect --slurm 1 --work "$top/shared" 2>err &
for _ in \$(seq 600); do [ -s "$top/builds" ] || sleep 0.05; done
kill \$!
wait \$! || true
squeue --noheader --states=running,pending >left
END
    has "$top/builds" slow
    has err 'the job is cancelled'
    not test -s left
)
(
    claim 'the local cluster runs the jobs of a user who is not root'
    needs slurmctld munged ip
    cp "$tests/../integration/slurm/local-cluster" .
    needs_namespaces_without_root
    ${launcher:-} ./local-cluster timeout 120 sbatch --wait --output=ran --wrap 'id -u'
    is "$(cat ran)" "$(${launcher:-} id -u)"
)
finish
