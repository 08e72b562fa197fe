/* Compares the GPU with the CPU on a small picture before `auto` uses it. */
#ifndef SC_CORE_BACKEND_SELF_CHECK_H
#define SC_CORE_BACKEND_SELF_CHECK_H

#include "core/backend/dispatch.h"

/* Gives the device and the CPU one small job of each kind. Returns SC_EDEVICE if they differ. */
int sc_check_device(struct sc_dispatch *dispatch);

#endif
