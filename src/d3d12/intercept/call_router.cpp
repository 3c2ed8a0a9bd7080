#include "d3d12/intercept/call_router.h"

#ifndef __x86_64__
#error "The routed methods are written for x86-64 only."
#endif

// C++ cannot pass on arguments that it does not know. Each method is 16 bytes that put its index in
// eax; the shared part keeps the argument registers on the stack while the router runs.
asm(R"(
  .text
  .balign 16
  .globl fp_routed_methods
fp_routed_methods:
  .set fp_method, 0
  .rept 256
  mov $fp_method, %eax
  jmp fp_route_and_jump
  .balign 16
  .set fp_method, fp_method + 1
  .endr
)"
#ifdef _WIN32
    R"(
  .seh_proc fp_route_and_jump
fp_route_and_jump:
  sub $120, %rsp
  .seh_stackalloc 120
  .seh_endprologue
  mov %rcx, 32(%rsp)
  mov %rdx, 40(%rsp)
  mov %r8, 48(%rsp)
  mov %r9, 56(%rsp)
  .irp n, 1, 2, 3
  movups %xmm\n, 48 + 16 * \n(%rsp)
  .endr
  lea 32(%rsp), %rcx
  mov $4, %edx
  mov %eax, %r8d
  call fp_route
  mov 32(%rsp), %rcx
  mov 40(%rsp), %rdx
  mov 48(%rsp), %r8
  mov 56(%rsp), %r9
  .irp n, 1, 2, 3
  movups 48 + 16 * \n(%rsp), %xmm\n
  .endr
  add $120, %rsp
  rex.W jmp *%rax
  .seh_endproc
)"
#else
    R"(
fp_route_and_jump:
  .cfi_startproc
  sub $184, %rsp
  .cfi_adjust_cfa_offset 184
  mov %rdi, 0(%rsp)
  mov %rsi, 8(%rsp)
  mov %rdx, 16(%rsp)
  mov %rcx, 24(%rsp)
  mov %r8, 32(%rsp)
  mov %r9, 40(%rsp)
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movups %xmm\n, 48 + 16 * \n(%rsp)
  .endr
  mov %rsp, %rdi
  mov $6, %esi
  mov %eax, %edx
  call fp_route@PLT
  mov 0(%rsp), %rdi
  mov 8(%rsp), %rsi
  mov 16(%rsp), %rdx
  mov 24(%rsp), %rcx
  mov 32(%rsp), %r8
  mov 40(%rsp), %r9
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movups 48 + 16 * \n(%rsp), %xmm\n
  .endr
  add $184, %rsp
  .cfi_adjust_cfa_offset -184
  jmp *%rax
  .cfi_endproc
)"
#endif
);

extern "C" {

extern const char fp_routed_methods[256][16];

[[gnu::used]] const void* fp_route(void** arguments, size_t count, size_t method) noexcept {
  return static_cast<fp::intercept::Routed*>(arguments[0])->router({arguments, count}, method);
}
}

namespace fp::intercept {

static_assert(std::size(fp_routed_methods) == kRoutedMethods);

const void* routed_method(size_t index) { return fp_routed_methods[index]; }

}  // namespace fp::intercept
