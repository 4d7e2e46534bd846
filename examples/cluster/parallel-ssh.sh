#!/bin/sh
# Grades a class on the machines in a file of ssh logins, with GNU parallel and rsync.
#
#   parallel-ssh.sh LOGINS SUBMISSIONS SHARDS
#
# Run it in the folder that holds the static binary `harness`, harness.toml, cases/ and SUBMISSIONS.
# They are copied to REMOTE_FOLDER, which keeps each shard's state for the next run.
set -eu
logins=${1:?give a file of ssh logins} submissions=${2:?give the submissions} shards=${3:?give the number of shards}

# One shard at a time on each machine, since the harness uses all of its cores.
seq "$shards" | parallel --sshloginfile "$logins" --jobs 1 --workdir "${REMOTE_FOLDER:-harness-grading}" \
    --rsync-opts '-rlDzR --perms --checksum --delete' --return "parts/$shards/{}/report.json" \
    --basefile harness --basefile harness.toml --basefile cases --basefile "$submissions" --quote \
    ./harness grade "$submissions" --out "parts/$shards/{}" --shard "{}/$shards"
./harness report "parts/$shards"/*/report.json --out grades
