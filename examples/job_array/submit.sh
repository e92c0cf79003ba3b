#!/usr/bin/env bash
# Usage: submit.sh PROGRAM FOLDER
# Submits four tasks, and a merge that starts when they have all ended, well or not. Prints the two job ids.
set -euo pipefail
export program=$1 folder=$2
mkdir -p "$folder"

tasks=$(sbatch --parsable --array=0-3 --output="$folder/task-%a.log" <<'JOB'
#!/bin/sh
exec "$program" "$folder" "$SLURM_ARRAY_TASK_ID" "$SLURM_ARRAY_TASK_COUNT"
JOB
)
# Where there are several clusters, sbatch prints "jobid;cluster".
tasks=${tasks%%;*}
merge=$(sbatch --parsable --dependency="afterany:$tasks" --output="$folder/result.txt" --error="$folder/merge.log" <<'JOB'
#!/bin/sh
exec "$program" "$folder"
JOB
)
echo "$tasks ${merge%%;*}"
