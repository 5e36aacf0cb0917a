# Stands for the program when the library is linked. The kernel loads the library as the program's
# interpreter, and passes the program's entry point, which is the address of a table: that of its
# main function, that of its call frames, and those of its constructors, up to a zero.

    .text
    .globl grader_entry, main
grader_entry:
    mov (%rsp), %rax
    lea 16(%rsp,%rax,8), %rsi       # the environment
1:  lodsq
    test %rax, %rax
    jnz 1b
2:  mov (%rsi), %rax                # Each pair of the auxiliary vector is a type and a value.
    add $16, %rsi
    cmp $3, %rax                    # AT_PHDR and AT_PHNUM: the C library must find its own segments.
    jne 3f
    lea __ehdr_start(%rip), %rcx
    add 32(%rcx), %rcx
    mov %rcx, -8(%rsi)
3:  cmp $5, %rax
    jne 4f
    movzwl __ehdr_start+56(%rip), %ecx
    mov %rcx, -8(%rsi)
4:  cmp $9, %rax                    # AT_ENTRY
    jne 5f
    mov -8(%rsi), %rcx
    mov %rcx, table(%rip)
    mov (%rcx), %rcx
    mov %rcx, own_main(%rip)
5:  test %rax, %rax
    jnz 2b
    jmp _start

main:
    jmp *own_main(%rip)             # This leaves the stack and the registers as they are.

construct:
    push %rbx
    push %rdi                       # Each constructor is given main's arguments, as this one is.
    push %rsi
    push %rdx
    sub $8, %rsp
    mov table(%rip), %rbx
    mov 8(%rbx), %rdi               # so that exceptions can pass through the program's functions
    lea registration(%rip), %rsi
    call __register_frame_info
1:  mov 16(%rbx), %rax
    add $8, %rbx
    test %rax, %rax
    jz 2f
    mov 24(%rsp), %rdi
    mov 16(%rsp), %rsi
    mov 8(%rsp), %rdx
    call *%rax
    jmp 1b
2:  add $32, %rsp
    pop %rbx
    ret

    .lcomm table, 8
    .lcomm own_main, 8
    .lcomm registration, 128

    .section .init_array, "aw"
    .balign 8
    .quad construct

    .section .note.GNU-stack, "", @progbits
    .text
