/* Linked into C and C++ programs with -Wl,--wrap=main, so that main starts on a clean stack.
 *
 * The C library leaves pointers and random bytes on the stack before it calls main, far more of
 * them when it is linked statically. A local string that lacks its terminator then has junk after
 * it. So main is called from further down, on pages that nothing has touched: they are zero, and
 * cost neither time nor memory until they are used.
 *
 * This is compiled with the flags of the program itself, as any standard of C or of C++. */

#ifdef __cplusplus
extern "C" {
#endif

int __real_main(int count, char **arguments, char **environment);
int __wrap_main(int count, char **arguments, char **environment);

#ifdef __linux__
/* The program's globals come just before these. A plain `gcc` leaves the rest of a page free after
 * them, so a program that writes a little past its last array must break nothing here either. */
__asm__(".pushsection .data; .skip 4096; .popsection; .pushsection .bss; .skip 4096; .popsection");
#endif

#if defined(__x86_64__) && defined(__LP64__) && defined(__linux__)
/* A C++ function that lacks its return runs on into whatever was linked next. After the program's
 * last function of each kind it crashes, so that the library's code never decides a verdict. */
__asm__(".irp s, .text.unlikely, .text.exit, .text.startup, .text.hot, .text\n"
        ".pushsection \\s, \"ax\", @progbits; hlt; .popsection\n.endr\n");

/* Assembly can also remove what else differs between runs. It rounds the stack pointer, so that the
 * size of the environment does not matter; fixes the stack canary, of which the library leaves
 * copies; and clears the registers, where a variable that was never set may live. A call of main
 * from another of the program's files comes here too, and is passed on as it is. */
__asm__(".pushsection .text; .globl __wrap_main; .type __wrap_main, @function\n"
        ".lcomm .Lold_stack, 8\n"
        "__wrap_main: .cfi_startproc; .cfi_undefined %rip\n"
        "cmpq $0, .Lold_stack(%rip); jne __real_main@PLT\n"
        ".irp r, rbx, rbp, r12, r13, r14, r15, fs:40; pushq %\\r; .endr\n"
        "mov %rsp, .Lold_stack(%rip)\n"
        "sub $0x10000, %rsp; and $-0x10000, %rsp; sub $0x400, %rsp\n"
        "movabs $0xff0a0d0000000000, %rax; mov %rax, %fs:40\n"
        ".irp r, rax, rbx, rcx, rbp, r8, r9, r10, r11, r12, r13, r14, r15; xor %\\r, %\\r; .endr\n"
        "call __real_main@PLT\n"
        "mov .Lold_stack(%rip), %rsp\n"
        ".irp r, fs:40, r15, r14, r13, r12, rbp, rbx; popq %\\r; .endr\n"
        "ret; .cfi_endproc; .popsection\n");
#else
int __wrap_main(int count, char **arguments, char **environment) {
    void *skipped = __builtin_alloca(0x8000);
    int status = __real_main(count, arguments, environment);
    __asm__ __volatile__("" : : "r"(skipped) : "memory");
    return status;
}
#endif

#if defined(__cplusplus) && defined(__linux__)
/* A libstdc++ that was built for an older C library refers to these weakly. A static link would
 * then leave them out, and std::thread or std::call_once would crash. g++ itself refers so to the
 * function that reports a call of a pure virtual one. */
__asm__(".irp f, create, join, detach, once, key_create, key_delete, getspecific, setspecific,"
        " mutex_lock, mutex_unlock, cond_wait, cond_signal, cond_broadcast, cond_destroy,"
        " rwlock_rdlock, rwlock_wrlock, rwlock_unlock\n.globl pthread_\\f\n.endr\n"
        ".globl __pthread_key_create, sched_yield, __cxa_pure_virtual\n");
#endif

#ifdef __cplusplus
}
#endif
