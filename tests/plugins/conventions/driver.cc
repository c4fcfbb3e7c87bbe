// driver [steps]: runs a program from tests/helpers/convention_program.c, and prints a hash of all
// that it did. With `steps`, it stops after every instruction, as a sampling profiler may, and
// prints from how many of them an unwinder does not find the caller with its registers.
#include "subject.h"

#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <ucontext.h>
#include <unwind.h>

volatile unsigned cells[4] = {1, 2, 3, 4};
unsigned char table[256] = {7, 9, 200};

static unsigned long trace;
static bool is_stepping;

void note(unsigned value)
{
    trace = trace * 1000003 + value;
}

unsigned four(int a, int b, int c, unsigned d)
{
    return a * 7 + b * 5 + c * 3 + d;
}

void may_throw(unsigned value)
{
    note(value);
    if (!is_stepping && trace % 3 == 0)
        throw value; // NOLINT(cert-err09-cpp,cert-err61-cpp,misc-throw-by-value-catch-by-reference)
}

void fill(unsigned *words, unsigned seed)
{
    for (unsigned i = 0; i < 8; i++)
        words[i] = seed * (2 * i + 1);
}

extern "C" {
// Calls subject() with the trap flag set, and with MARK in each register that it must keep.
void stepped(unsigned *v, int n);
extern const char after_subject[];
unsigned count_changed(void *handler, int is_interrupt);
}

enum { MARK = 12345 };

__asm__(R"(
    .text
    .globl poll
poll:
    mov $1, %eax
    ret

stepped:
    .cfi_startproc
    .cfi_undefined rip
    .irp r, rbx, rbp, r12, r13, r14, r15
    push %\r
    mov $12345, %\r
    .endr
    push %rax
    pushf
    orl $256, (%rsp)
    popf
    call subject
after_subject:
    pushf
    andl $~256, (%rsp)
    popf
    .irp r, rax, r15, r14, r13, r12, rbp, rbx
    pop %\r
    .endr
    ret
    .cfi_endproc

count_changed:
    .irp r, rbx, rbp, r12, r13, r14, r15
    push %\r
    .endr
    push %rdi
    mov %rsp, %rcx
    test %esi, %esi
    .irp r, rbx, rdx, rsi, rdi, rbp, r8, r9, r10, r11, r12, r13, r14, r15
    mov $12345, %\r
    .endr
    mov %ss, %eax
    jz 1f
    push %rax
    push %rcx
    pushf
    mov %cs, %eax
    push %rax
1:  mov (%rcx), %rax
    mov $12345, %ecx
    call *%rax
    xor %eax, %eax
    .irp r, rbx, rcx, rdx, rsi, rdi, rbp, r8, r9, r10, r11, r12, r13, r14, r15
    cmp $12345, %\r
    je 2f
    inc %eax
2:
    .endr
    .irp r, rdi, r15, r14, r13, r12, rbp, rbx
    pop %\r
    .endr
    ret
)");

unsigned changed_registers(void *handler, int is_interrupt)
{
    return is_stepping ? 0 : count_changed(handler, is_interrupt);
}

static _Unwind_Reason_Code visit(_Unwind_Context *frame, void *found)
{
    if (_Unwind_GetIP(frame) != reinterpret_cast<_Unwind_Ptr>(after_subject))
        return _URC_NO_REASON;
    bool intact = true;
    for (const int number : {3, 6, 12, 13, 14, 15}) // as DWARF numbers those registers
        intact &= _Unwind_GetGR(frame, number) == MARK;
    *static_cast<bool *>(found) = intact;
    return _URC_END_OF_STACK;
}

static sigjmp_buf before_unwinding;
static greg_t lost[1 << 16];
static unsigned lost_count, steps;

// The linker defines these for the section of the functions whose attributes make the compiler
// itself write wrong tables. How many instructions those have depends on inlining and layout.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" __attribute__((weak)) const char __start_wrong_tables[], __stop_wrong_tables[];
// NOLINTEND(bugprone-reserved-identifier)

static bool is_expected_to_be_lost(greg_t address)
{
    return address >= reinterpret_cast<greg_t>(__start_wrong_tables) &&
           address < reinterpret_cast<greg_t>(__stop_wrong_tables);
}

static void on_step(int, siginfo_t *, void *context)
{
    static bool found;
    found = false;
    if (sigsetjmp(before_unwinding, 0) == 0) // NOLINT(cert-err52-cpp): wrong tables crash it
        _Unwind_Backtrace(visit, &found);
    steps++;
    const greg_t address = static_cast<ucontext_t *>(context)->uc_mcontext.gregs[REG_RIP];
    if (!found && !is_expected_to_be_lost(address) && lost_count < sizeof lost / sizeof *lost)
        lost[lost_count++] = address;
}

static void on_crash(int)
{
    siglongjmp(before_unwinding, 1);
}

static int count_lost_instructions(unsigned *words)
{
    // The three instructions that clear the flag are outside the call.
    enum { OUTSIDE = 3, LEAST_STEPS = 100 };
    struct sigaction action = {};
    action.sa_flags = SA_NODEFER;
    action.sa_handler = on_crash;
    sigaction(SIGSEGV, &action, nullptr);
    action.sa_flags = SA_SIGINFO;
    action.sa_sigaction = on_step;
    sigaction(SIGTRAP, &action, nullptr);
    is_stepping = true;
    stepped(words, 9);
    std::printf("%zu\n", std::set<greg_t>(lost, lost + lost_count).size() - OUTSIDE);
    return steps > LEAST_STEPS ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **)
{
    static unsigned words[256];
    for (unsigned i = 0; i < 256; i++)
        words[i] = i * 2654435761U;
    if (argc > 1)
        return count_lost_instructions(words);
    for (int n = 0; n < 64; n++) {
        try {
            note(subject(words, n));
        } catch (unsigned value) {
            note(value + 1);
        }
    }
    for (const unsigned word : words)
        note(word);
    std::printf("%lu\n", trace);
    return EXIT_SUCCESS;
}
