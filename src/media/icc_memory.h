/* Little CMS uses some of its allocations unchecked, so it is never let see one fail. */
#ifndef MEDIA_ICC_MEMORY_H
#define MEDIA_ICC_MEMORY_H

#include <setjmp.h>

/* For setjmp(). Until the end, a failed allocation of Little CMS's on this thread frees all that
 * it has allocated since, ends the guard, and jumps. Guards do not nest. */
jmp_buf *icc_guard_begin(void);
void icc_guard_end(void);

/* As malloc(), but counted among those allocations. It outlives a guard that ends well. */
void *icc_guarded_malloc(unsigned size);

#endif
