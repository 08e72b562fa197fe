SLURM_DEBS := slurmctld slurmd slurm-client munge iproute2 jq

test-slurm: all ## Run the job-array script on a one-node Slurm, started on loopback (installs it)
	@scripts/install-debs $(SLURM_DEBS)
	scripts/check-on-slurm $(BUILD)/seamcarve $(BUILD)/slurm

.PHONY: test-slurm
