/* The launch that tests can tamper with. The linker's --wrap leads here. */
#include "controls.h"
#include "gpu/kernels.h"

cudaError_t real_costs(const struct sc_costs_job *job,
                       cudaStream_t stream) __asm__("__real_sc_launch_costs");
cudaError_t wrap_costs(const struct sc_costs_job *job,
                       cudaStream_t stream) __asm__("__wrap_sc_launch_costs");

cudaError_t wrap_costs(const struct sc_costs_job *job, cudaStream_t stream)
{
    struct sc_costs_job given = *job;
    if (cuda_emulation.swaps_energy)
        given.rules.energy =
            job->rules.energy == SC_ENERGY_GRADIENT ? SC_ENERGY_FORWARD : SC_ENERGY_GRADIENT;
    return real_costs(&given, stream);
}
