# Stands for the program when the library is linked. linking.py fills in the zeros for each program.

    .text
    .globl main, grader_frames, grader_constructors
main:
    .byte 0xe9                  # jmp, which leaves the stack as it is
    .long 0
register_frames:                # so that exceptions can pass through the program's functions
    mov grader_frames(%rip), %rdi
    lea registration(%rip), %rsi
    jmp __register_frame_info
nothing:
    ret

    .section .rodata
    .balign 8
grader_frames:
    .quad 0

    .lcomm registration, 128

    .section .init_array, "aw"
    .balign 8
    .quad register_frames
grader_constructors:
    .rept 16
    .quad nothing
    .endr

    .section .note.GNU-stack, "", @progbits
    .text
