#include "plugins/common/libc_calls.h"

#include <string.h>

enum { BYTE = 1, SHORT = 2, INT = 4, WORD = 8 };

/* The code before a call, while it is written. */
struct fast_path {
    const struct libc_call *call;
    int64_t detail;
    struct code_parts parts;
    code_variable result;
};

static code_value add(code_value number, int64_t more)
{
    return code_compute(CODE_ADD, number, code_number(more));
}

static code_value offset(code_value pointer, int64_t bytes)
{
    return code_compute(CODE_OFFSET, pointer, code_number(bytes));
}

static code_value load_number(code_value address, unsigned bytes)
{
    return code_widen(code_load(address, code_integer_type(bytes), 1, NULL), false);
}

static code_value load_pointer(code_value address)
{
    return code_load(address, code_pointer_type(), 1, NULL);
}

static void call_unless(const struct fast_path *path, code_value condition, bool holds,
                        unsigned percent)
{
    code_block next = code_block_make(path->parts.before);
    code_branch(condition, holds ? percent : 100 - percent, holds ? next : path->parts.own,
                holds ? path->parts.own : next);
    code_continue_in(next);
}

static code_value is_zero(code_value number)
{
    return code_compute(CODE_EQUAL, number, code_number(0));
}

static void finish(const struct fast_path *path, code_value result)
{
    if (path->call->result)
        code_set(path->result, code_convert(result, path->call->result_type));
    code_jump(path->parts.after);
}

/* glibc returns the difference of the first bytes that differ. */
static void write_comparison(const struct fast_path *path)
{
    const code_value *const arguments = path->call->arguments;
    if (path->detail && path->call->constants[2] < 0)
        call_unless(path, is_zero(code_widen(arguments[2], false)), false, 99);
    code_value first = load_number(arguments[0], BYTE);
    code_value second = load_number(arguments[1], BYTE);
    call_unless(path, code_compute(CODE_EQUAL, first, second), false, 70);
    finish(path,
           code_compute(CODE_ADD, first, code_compute(CODE_MULTIPLY, second, code_number(-1))));
}

/* Calls `write` for each class of size up to 16 bytes, with the width of an access and the places
 * of the two or three that cover such a size. They overlap, so no branch depends on the data. */
static void for_each_short_size(const struct fast_path *path,
                                void (*write)(const struct fast_path *, unsigned bytes,
                                              const code_value *places, size_t count))
{
    code_value size = code_widen(path->call->arguments[2], false);
    call_unless(path, code_compute(CODE_BELOW, add(size, -1), code_number(2 * WORD)), true, 60);
    for (unsigned bytes = WORD; bytes >= INT; bytes /= 2) {
        code_block fits = code_block_make(path->parts.before);
        code_block shorter = code_block_make(path->parts.before);
        code_branch(code_compute(CODE_BELOW, size, code_number(bytes)), 50, shorter, fits);
        code_continue_in(fits);
        write(path, bytes, (const code_value[]){code_number(0), add(size, -(int64_t)bytes)}, 2);
        code_continue_in(shorter);
    }
    code_value middle = code_compute(CODE_SHIFT_RIGHT, size, code_number(1));
    write(path, BYTE, (const code_value[]){code_number(0), middle, add(size, -1)}, 3);
}

/* All is read before anything is written. */
static void copy_pieces(const struct fast_path *path, unsigned bytes, const code_value *places,
                        size_t count)
{
    const code_value *const arguments = path->call->arguments;
    code_value pieces[3];
    for (size_t i = 0; i < count; i++)
        pieces[i] = code_load(code_compute(CODE_OFFSET, arguments[1], places[i]),
                              code_integer_type(bytes), 1, NULL);
    for (size_t i = 0; i < count; i++)
        code_store(code_compute(CODE_OFFSET, arguments[0], places[i]), pieces[i], NULL);
    finish(path, arguments[0]);
}

static void write_copy(const struct fast_path *path)
{
    for_each_short_size(path, copy_pieces);
}

static void compare_pieces(const struct fast_path *path, unsigned bytes, const code_value *places,
                           size_t count)
{
    const code_value *const arguments = path->call->arguments;
    code_value differences = code_number(0);
    for (size_t i = 0; i < count; i++) {
        code_value one = load_number(code_compute(CODE_OFFSET, arguments[0], places[i]), bytes);
        code_value other = load_number(code_compute(CODE_OFFSET, arguments[1], places[i]), bytes);
        differences = code_compute(CODE_OR, differences, code_compute(CODE_XOR, one, other));
    }
    finish(path, code_widen(code_compute(CODE_BELOW, code_number(0), differences), false));
}

static void write_equality(const struct fast_path *path)
{
    for_each_short_size(path, compare_pieces);
}

/* The thread's locale has tables for the characters from -128 to 255. */
static code_value look_up_character(const struct fast_path *path, const char *table, unsigned bytes)
{
    code_value place = code_call_constant(table);
    code_value character = code_widen(path->call->arguments[0], true);
    call_unless(path, code_compute(CODE_BELOW, add(character, 128), code_number(384)), true, 99);
    return load_number(code_compute(CODE_OFFSET, load_pointer(place),
                                    code_compute(CODE_MULTIPLY, character, code_number(bytes))),
                       bytes);
}

static void write_class(const struct fast_path *path)
{
    finish(path, code_compute(CODE_AND, look_up_character(path, "__ctype_b_loc", SHORT),
                              code_number(path->detail)));
}

static void write_case(const struct fast_path *path)
{
    finish(path, look_up_character(
                     path, path->detail ? "__ctype_toupper_loc" : "__ctype_tolower_loc", INT));
}

/* Moves one of a FILE's pointers on, as <stdio.h> does for getc_unlocked() and putc_unlocked(), and
 * returns its old value. Its limit is the next field. */
static code_value advance_in_buffer(const struct fast_path *path, code_value file)
{
    call_unless(path, is_zero(load_number(code_external_byte("__libc_single_threaded"), BYTE)),
                false, 99);
    code_value field = offset(file, path->detail);
    code_value next = load_pointer(field);
    code_value limit = load_pointer(offset(field, WORD));
    call_unless(path, code_compute(CODE_BELOW, code_widen(next, false), code_widen(limit, false)),
                true, 99);
    code_store(field, offset(next, 1), NULL);
    return next;
}

static void write_get(const struct fast_path *path)
{
    finish(path, load_number(advance_in_buffer(path, path->call->arguments[0]), BYTE));
}

static void write_put(const struct fast_path *path)
{
    code_value place = advance_in_buffer(path, path->call->arguments[1]);
    code_value byte =
        code_convert(code_widen(path->call->arguments[0], true), code_integer_type(BYTE));
    code_store(place, byte, NULL);
    finish(path, code_widen(byte, false));
}

/* The compilers write out a comparison with a very short string, and one of a few bytes. */
static bool compares_strings(const struct libc_call *call)
{
    enum { LONGEST_INLINE = 3 };
    bool is_short = false;
    for (size_t i = 0; i < strlen(call->signature) - 1; i++)
        is_short |= call->constants[i] >= 0 && call->constants[i] <= LONGEST_INLINE;
    return !is_short;
}

static bool has_variable_size(const struct libc_call *call)
{
    return call->constants[2] < 0;
}

/* What else memcmp() returns depends on the processor. */
static bool tests_for_equality(const struct libc_call *call)
{
    return call->is_only_tested_for_zero && has_variable_size(call);
}

enum { READ_POINTER = 8, WRITE_POINTER = 40 };

static const struct function {
    const char *name, *signature;
    enum knob_name knob;
    void (*write)(const struct fast_path *path);
    int64_t detail;
    bool (*is_suited)(const struct libc_call *call); /* may be NULL */
} functions[] = {
    {"strcmp", "ipp", KNOB_INLINE_LIBC, write_comparison, false, compares_strings},
    {"strncmp", "ippn", KNOB_INLINE_LIBC, write_comparison, true, compares_strings},
    {"memcmp", "ippn", KNOB_INLINE_COPIES, write_equality, 0, tests_for_equality},
    {"bcmp", "ippn", KNOB_INLINE_COPIES, write_equality, 0, tests_for_equality},
    {"memcpy", "pppn", KNOB_INLINE_COPIES, write_copy, 0, has_variable_size},
    {"memmove", "pppn", KNOB_INLINE_COPIES, write_copy, 0, has_variable_size},
    {"isblank", "ii", KNOB_INLINE_LIBC, write_class, 0x1, NULL},
    {"iscntrl", "ii", KNOB_INLINE_LIBC, write_class, 0x2, NULL},
    {"ispunct", "ii", KNOB_INLINE_LIBC, write_class, 0x4, NULL},
    {"isalnum", "ii", KNOB_INLINE_LIBC, write_class, 0x8, NULL},
    {"isupper", "ii", KNOB_INLINE_LIBC, write_class, 0x100, NULL},
    {"islower", "ii", KNOB_INLINE_LIBC, write_class, 0x200, NULL},
    {"isalpha", "ii", KNOB_INLINE_LIBC, write_class, 0x400, NULL},
    {"isxdigit", "ii", KNOB_INLINE_LIBC, write_class, 0x1000, NULL},
    {"isspace", "ii", KNOB_INLINE_LIBC, write_class, 0x2000, NULL},
    {"isprint", "ii", KNOB_INLINE_LIBC, write_class, 0x4000, NULL},
    {"isgraph", "ii", KNOB_INLINE_LIBC, write_class, 0x8000, NULL},
    {"tolower", "ii", KNOB_INLINE_LIBC, write_case, false, NULL},
    {"toupper", "ii", KNOB_INLINE_LIBC, write_case, true, NULL},
    {"getc", "ip", KNOB_INLINE_STDIO, write_get, READ_POINTER, NULL},
    {"fgetc", "ip", KNOB_INLINE_STDIO, write_get, READ_POINTER, NULL},
    {"putc", "iip", KNOB_INLINE_STDIO, write_put, WRITE_POINTER, NULL},
    {"fputc", "iip", KNOB_INLINE_STDIO, write_put, WRITE_POINTER, NULL},
};

static const struct function *function_named(const char *name)
{
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (strcmp(functions[i].name, name) == 0)
            return &functions[i];
    return NULL;
}

enum knob_name libc_knob_for(const char *name)
{
    const struct function *const function = function_named(name);
    return function ? function->knob : KNOB_COUNT;
}

bool libc_inline(const struct libc_call *call)
{
    const struct function *const function = function_named(call->name);
    /* GCC has no built-in getc(). */
    if (!function || strcmp(function->signature, call->signature) != 0 ||
        (!call->is_builtin && function->write != write_get) ||
        (function->is_suited && !function->is_suited(call)))
        return false;
    struct fast_path path = {call, function->detail, code_isolate(call->statement), NULL};
    if (call->result) {
        path.result = code_variable_make(call->result_type, 1);
        code_reroute(call->result, path.result, NULL, 0);
    }
    code_continue_in(path.parts.before);
    function->write(&path);
    return true;
}
