#!/usr/bin/env bash
# Runs the job array example under Slurm, cancels one of its four tasks midway, and checks that the merge prints
# what a single process prints. It needs a running Slurm whose nodes share this machine's temporary folder.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --quiet --all-features --example job_array
program=$(realpath "${CARGO_TARGET_DIR:-target}/debug/examples/job_array")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

wait_until() {
  local deadline=$((SECONDS + 300))
  until "$@"; do
    ((SECONDS < deadline)) || { echo "gave up waiting for: $*" >&2; exit 1; }
    sleep 0.02
  done
}
has_ended() { [[ -z $(squeue --noheader --jobs "$1") ]]; }

read -r tasks merge < <(examples/job_array/submit.sh "$program" "$scratch/array")
victim=$scratch/array/task-1.journal
wait_until grep -qs '"results"' "$victim"
# With its file locked, the task cannot finish before the cancellation reaches it.
exec 9<"$victim"
flock 9
scancel "${tasks}_1"
wait_until has_ended "${tasks}_1"
exec 9<&-
wait_until has_ended "$merge"

"$program" "$scratch/alone" >"$scratch/alone.txt" 2>/dev/null
diff "$scratch/alone.txt" "$scratch/array/result.txt"
read -r merged _ all _ <"$scratch/array/merge.log"
((4 * merged > 3 * all && merged < all)) || { echo "the merge read $merged of $all fits" >&2; exit 1; }
echo "the merge read $merged of $all fits, redid the rest, and printed the single process's ranking"
