#!/bin/bash
# Carves a batch as a Slurm job array, one shard for each task. Its arguments are seamcarve's:
#
#     sbatch --array=0-63 slurm-array.sh -r -w 66% -o small photos
#
# Any range without gaps covers the whole batch. To finish one that was cut short, submit it again.
#
#SBATCH --job-name=seamcarve
#SBATCH --array=0-15
#SBATCH --cpus-per-task=4
#SBATCH --mem-per-cpu=1G
#SBATCH --output=seamcarve-%A-%a.log
#SBATCH --requeue
set -eu

count=${SLURM_ARRAY_TASK_COUNT:?submit this script with sbatch}
if ((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN + 1 != count)); then
    echo "--array must be one range without gaps, such as 0-15" >&2
    exit 2
fi

exec "${SEAMCARVE:-seamcarve}" --update -j "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN))/$count" "$@"
