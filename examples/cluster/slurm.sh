#!/bin/sh
# Grades a class as a Slurm job array.
#
#   slurm.sh SUBMISSIONS SHARDS
#
# Run it in a folder that the nodes share, which holds the static binary `harness`, harness.toml,
# cases/ and SUBMISSIONS. Variables such as SBATCH_PARTITION reach sbatch.
set -eu
submissions=${1:?give the submissions} shards=${2:?give the number of shards}

mkdir -p "parts/$shards"
# Whole nodes, so that other jobs don't slow the students' programs.
sbatch --wait --exclusive --array "1-$shards" --output "parts/$shards/%a.log" /dev/stdin "$submissions" "$shards" <<'JOB'
#!/bin/sh
exec ./harness grade "$1" --out "parts/$2/$SLURM_ARRAY_TASK_ID" --shard "$SLURM_ARRAY_TASK_ID/$2"
JOB
./harness report "parts/$shards"/*/report.json --out grades
