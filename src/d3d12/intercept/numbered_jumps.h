// Functions that pass on arguments which they do not know, as C++ cannot.
#pragma once

#ifndef __x86_64__
#error "The numbered jumps are written for x86-64 only."
#endif

// clang-format off

// The shared part keeps the argument registers on the stack while the router runs.
#ifdef _WIN32
#define FP_ROUTE_AND_JUMP(ROUTER)         \
  ".seh_proc " #ROUTER "_and_jump\n"      \
  #ROUTER "_and_jump:\n"                  \
  "sub $136, %rsp\n"                      \
  ".seh_stackalloc 136\n"                 \
  ".seh_endprologue\n"                    \
  "mov %rcx, 32(%rsp)\n"                  \
  "mov %rdx, 40(%rsp)\n"                  \
  "mov %r8, 48(%rsp)\n"                   \
  "mov %r9, 56(%rsp)\n"                   \
  ".irp n, 0, 1, 2, 3\n"                  \
  "movups %xmm\\n, 64 + 16 * \\n(%rsp)\n" \
  ".endr\n"                               \
  "lea 32(%rsp), %rcx\n"                  \
  "mov $4, %edx\n"                        \
  "mov %eax, %r8d\n"                      \
  "call " #ROUTER "\n"                    \
  "mov 32(%rsp), %rcx\n"                  \
  "mov 40(%rsp), %rdx\n"                  \
  "mov 48(%rsp), %r8\n"                   \
  "mov 56(%rsp), %r9\n"                   \
  ".irp n, 0, 1, 2, 3\n"                  \
  "movups 64 + 16 * \\n(%rsp), %xmm\\n\n" \
  ".endr\n"                               \
  "add $136, %rsp\n"                      \
  "rex.W jmp *%rax\n"                     \
  ".seh_endproc\n"
#else
#define FP_ROUTE_AND_JUMP(ROUTER)         \
  #ROUTER "_and_jump:\n"                  \
  ".cfi_startproc\n"                      \
  "sub $184, %rsp\n"                      \
  ".cfi_adjust_cfa_offset 184\n"          \
  "mov %rdi, 0(%rsp)\n"                   \
  "mov %rsi, 8(%rsp)\n"                   \
  "mov %rdx, 16(%rsp)\n"                  \
  "mov %rcx, 24(%rsp)\n"                  \
  "mov %r8, 32(%rsp)\n"                   \
  "mov %r9, 40(%rsp)\n"                   \
  ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"      \
  "movups %xmm\\n, 48 + 16 * \\n(%rsp)\n" \
  ".endr\n"                               \
  "mov %rsp, %rdi\n"                      \
  "mov $6, %esi\n"                        \
  "mov %eax, %edx\n"                      \
  "call " #ROUTER "@PLT\n"                \
  "mov 0(%rsp), %rdi\n"                   \
  "mov 8(%rsp), %rsi\n"                   \
  "mov 16(%rsp), %rdx\n"                  \
  "mov 24(%rsp), %rcx\n"                  \
  "mov 32(%rsp), %r8\n"                   \
  "mov 40(%rsp), %r9\n"                   \
  ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"      \
  "movups 48 + 16 * \\n(%rsp), %xmm\\n\n" \
  ".endr\n"                               \
  "add $184, %rsp\n"                      \
  ".cfi_adjust_cfa_offset -184\n"         \
  "jmp *%rax\n"                           \
  ".cfi_endproc\n"
#endif

// Defines TABLE, of COUNT functions. Each puts its index in eax, and jumps to what
//   extern "C" const void* ROUTER(void** arguments, size_t count, size_t index)
// returns. That is given the arguments that are in integer registers, and may change them.
#define FP_NUMBERED_JUMPS(TABLE, COUNT, ROUTER) \
  asm(                                          \
  ".text\n"                                     \
  ".balign 16\n"                                \
  ".globl " #TABLE "\n"                         \
  #TABLE ":\n"                                  \
  ".set fp_jump, 0\n"                           \
  ".rept " #COUNT "\n"                          \
  "mov $fp_jump, %eax\n"                        \
  "jmp " #ROUTER "_and_jump\n"                  \
  ".balign 16\n"                                \
  ".set fp_jump, fp_jump + 1\n"                 \
  ".endr\n"                                     \
  FP_ROUTE_AND_JUMP(ROUTER));                   \
  extern "C" const char TABLE[COUNT][16]

// clang-format on
