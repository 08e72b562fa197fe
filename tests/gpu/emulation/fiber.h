/* Stacks that take turns on one thread. */
#ifndef EMULATION_FIBER_H
#define EMULATION_FIBER_H

#include <stddef.h>

/* swapcontext() makes a system call, too slow for the millions of switches in a seam search. */
#if defined(__x86_64__) && defined(__ELF__)
#define FIBER_ASSEMBLY 1
typedef void *fiber_registers; /* they lie on the stack; this is its pointer */
#else
#define FIBER_ASSEMBLY 0
#include <ucontext.h>
typedef ucontext_t fiber_registers;
#endif

/* A zeroed one can stand for the thread's own stack. */
struct fiber {
    fiber_registers registers;
    void (*body)(void);
    const void *stack;
    size_t stack_size;
};

/* `body` starts at the first switch to the fiber, and must not return. The stack is never freed. */
void fiber_create(struct fiber *fiber, void (*body)(void));

void fiber_switch(struct fiber *from, struct fiber *to);

#endif
