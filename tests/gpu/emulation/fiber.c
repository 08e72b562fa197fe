#define _DEFAULT_SOURCE /* MAP_ANONYMOUS */
#include "fiber.h"

#include <stdlib.h>
#include <sys/mman.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#else
#define __sanitizer_start_switch_fiber(fake_stack, stack, size) ((void)(fake_stack))
#define __sanitizer_finish_switch_fiber(fake_stack, stack, size) ((void)(fake_stack))
#endif

enum { GUARD_SIZE = 64 << 10, STACK_SIZE = 128 << 10, CACHE_LINE = 64 };

static struct fiber *leaving, *entering;

static void start(void)
{
    __sanitizer_finish_switch_fiber(NULL, &leaving->stack, &leaving->stack_size);
    entering->body();
    abort();
}

#if FIBER_ASSEMBLY

enum { SAVED_REGISTERS = 6 };

void swap_registers(fiber_registers *from, const fiber_registers *to);
__asm__(".pushsection .text\n"
        "swap_registers:\n"
        "    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "    mov %rsp, (%rdi)\n"
        "    mov (%rsi), %rsp\n"
        "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "    ret\n"
        ".popsection");

static void prepare_registers(fiber_registers *registers, char *stack, size_t size)
{
    /* The empty slot above it stands for start()'s own return address, and aligns the stack. */
    void (**return_address)(void) = (void (**)(void))(stack + size) - 2;
    *return_address = start;
    *registers = return_address - SAVED_REGISTERS;
}

#else

#define swap_registers swapcontext

static void prepare_registers(fiber_registers *registers, char *stack, size_t size)
{
    getcontext(registers);
    registers->uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    makecontext(registers, start, 0);
}

#endif

void fiber_create(struct fiber *fiber, void (*body)(void))
{
    char *guard =
        mmap(NULL, GUARD_SIZE + STACK_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (guard == MAP_FAILED || mprotect(guard + GUARD_SIZE, STACK_SIZE, PROT_READ | PROT_WRITE))
        abort();
    *fiber = (struct fiber){.body = body, .stack = guard + GUARD_SIZE, .stack_size = STACK_SIZE};

    /* Staggered, or the tops of all the stacks would compete for the same cache sets. */
    static size_t created;
    size_t stagger = created++ * 7 % 64 * CACHE_LINE;
    prepare_registers(&fiber->registers, guard + GUARD_SIZE, STACK_SIZE - stagger);
}

__attribute__((no_sanitize("address", "undefined"))) void fiber_switch(struct fiber *from,
                                                                       struct fiber *to)
{
    if (from == to)
        return;
    void *fake_stack = NULL;
    leaving = from;
    entering = to;
    __sanitizer_start_switch_fiber(&fake_stack, to->stack, to->stack_size);
    swap_registers(&from->registers, &to->registers);
    __sanitizer_finish_switch_fiber(fake_stack, &leaving->stack, &leaving->stack_size);
}
