// Reads a loop of GIMPLE into the form of plugins/common/nests/nest.h.
#include "plugins/gcc/code.h"
#include "plugins/gcc/safety/opaque_math.h"

extern "C" {
#include "plugins/common/nests/nest.h"
}

// NOLINTBEGIN(misc-no-recursion): these follow blocks, loops and expressions, whose sizes are
// limited

namespace
{

nest_class class_of(tree type)
{
    if (POINTER_TYPE_P(type))
        return TYPE_MODE(type) == Pmode ? NEST_POINTER : NEST_UNKNOWN;
    if (SCALAR_FLOAT_TYPE_P(type))
        return TYPE_MODE(type) == SFmode || TYPE_MODE(type) == DFmode ? NEST_FLOAT : NEST_UNKNOWN;
    if (!INTEGRAL_TYPE_P(type) || TYPE_PRECISION(type) > 64 || TYPE_OVERFLOW_TRAPS(type))
        return NEST_UNKNOWN;
    return type_has_mode_precision_p(type) && TREE_CODE(type) != BOOLEAN_TYPE ? NEST_INTEGER
                                                                              : NEST_FLAG;
}

nest_effort effort_of(tree_code code, nest_class type_class)
{
    switch (code) {
    case MULT_EXPR:
        return NEST_MULTIPLICATION;
    case ABS_EXPR:
    case ABSU_EXPR:
        return type_class == NEST_INTEGER ? NEST_ABSOLUTE : NEST_SIMPLE;
    case RDIV_EXPR:
    case TRUNC_DIV_EXPR:
    case TRUNC_MOD_EXPR:
        return NEST_DIVISION;
    case PLUS_EXPR:
    case MINUS_EXPR:
    case MIN_EXPR:
    case MAX_EXPR:
    case BIT_AND_EXPR:
    case BIT_IOR_EXPR:
    case BIT_XOR_EXPR:
        return type_class == NEST_INTEGER ? NEST_REDUCTION : NEST_SIMPLE;
    default:
        return NEST_SIMPLE;
    }
}

// These change nothing but errno.
bool is_math_call(const gcall *call)
{
    if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL) || gimple_call_num_args(call) == 0)
        return false;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
        if (!SCALAR_FLOAT_TYPE_P(TREE_TYPE(gimple_call_arg(call, i))))
            return false;
    // lgamma() also sets signgam.
    return SCALAR_FLOAT_TYPE_P(gimple_call_return_type(call)) &&
           !strstr(IDENTIFIER_POINTER(DECL_NAME(gimple_call_fndecl(call))), "gamma");
}

class nest_reader
{
  public:
    nest_reader(class loop *outer, struct nest *into) : outer(outer), nest(into)
    {
    }

    bool read()
    {
        if (outer->num_nodes > NEST_MOST_BLOCKS || !read_loop(outer, NEST_NONE))
            return false;
        order_blocks(outer->header);
        blocks.reverse();
        for (unsigned i = 0; i < blocks.length(); i++)
            block_indexes.put(blocks[i], static_cast<int>(i));
        nest->block_count = blocks.length();
        for (unsigned i = 0; i < loops.length(); i++) {
            nest->loops[i].header = index_of(loops[i]->header);
            nest->loops[i].latch = index_of(loops[i]->latch);
            nest->loops[i].exiting = index_of(get_loop_exit_edges(loops[i])[0]->src);
        }
        for (block = 0; block < static_cast<int>(blocks.length()); block++)
            if (!read_block(blocks[block]) || nest->is_unreadable)
                return false;
        read_phi_inputs();
        nest->entry = to_code<code_block>(
            EDGE_PRED(outer->header, EDGE_PRED(outer->header, 0)->src == outer->latch)->src);
        nest->place =
            to_code<code_statement>(gsi_stmt(gsi_last_bb(blocks[nest->loops[0].exiting])));
        return true;
    }

  private:
    // The user's pragmas stand.
    bool read_loop(class loop *it, int parent)
    {
        if (loops.length() == NEST_MOST_LOOPS || !it->latch || EDGE_COUNT(it->header->preds) != 2 ||
            get_loop_exit_edges(it).length() != 1 || it->unroll > 1 || it->simduid ||
            it->force_vectorize)
            return false;
        edge exit = get_loop_exit_edges(it)[0];
        if (exit->src->loop_father != it ||
            (parent != NEST_NONE && exit->dest->loop_father != loop_outer(it)))
            return false;
        const int index = static_cast<int>(nest->loop_count++);
        loops.safe_push(it);
        HOST_WIDE_INT repeats = get_likely_max_loop_iterations_int(it);
        gcov_type measured;
        if (profile_status_for_fn(cfun) == PROFILE_READ &&
            (measured = get_estimated_loop_iterations_int(it)) >= 0)
            repeats = measured;
        nest->loops[index] = {parent, 0, 0, 0,
                              repeats < 0 || repeats > INT_MAX ? 0U : unsigned(repeats) + 1};
        for (class loop *inner = it->inner; inner; inner = inner->next)
            if (!read_loop(inner, index))
                return false;
        return true;
    }

    // In reverse, the blocks of a loop come before those that follow it.
    void order_blocks(basic_block start)
    {
        if (!flow_bb_inside_loop_p(outer, start) || visited.add(start))
            return;
        for (const bool leaves : {true, false})
            for (edge way : *start->succs)
                if (loop_exit_edge_p(start->loop_father, way) == leaves)
                    order_blocks(way->dest);
        blocks.safe_push(start);
    }

    int index_of(basic_block it)
    {
        const int *const found = it ? block_indexes.get(it) : nullptr;
        return found ? *found : NEST_NONE;
    }

    nest_value describe(nest_kind kind, tree type, tree original = NULL_TREE,
                        const gimple *statement = nullptr) const
    {
        nest_value value = {};
        value.kind = kind;
        value.block = kind == NEST_OUTSIDE ? NEST_NONE : block;
        value.original = to_code<code_value>(original);
        value.statement = to_code<code_statement>(statement);
        value.type = to_code<code_type>(TYPE_MAIN_VARIANT(type));
        value.type_class = class_of(type);
        value.bytes = static_cast<unsigned>(MAX(int_size_in_bytes(type), 0));
        value.terms[0] = value.terms[1] = NEST_NONE;
        return value;
    }

    bool is_used_after(tree name) const
    {
        imm_use_iterator uses;
        use_operand_p use;
        FOR_EACH_IMM_USE_FAST (use, uses, name)
            if (!is_gimple_debug(USE_STMT(use)) &&
                !flow_bb_inside_loop_p(outer, gimple_bb(USE_STMT(use))))
                return true;
        return false;
    }

    int add(nest_value value, const vec<int> &inputs = vNULL)
    {
        tree original = tree_of(value.original);
        value.is_used_after = value.kind != NEST_OUTSIDE && original && is_used_after(original);
        const int index = nest_add(nest, &value);
        for (const int input : inputs)
            nest_add_input(nest, index, input, NEST_NONE);
        if (original)
            value_indexes.put(original, index);
        return index;
    }

    void find_meaning(const gassign *statement, unsigned depth, nest_value *value)
    {
        const tree_code code = gimple_assign_rhs_code(statement);
        tree first = gimple_assign_rhs1(statement);
        tree second = gimple_assign_rhs2(statement);
        const bool is_copy = code == SSA_NAME || code == INTEGER_CST || CONVERT_EXPR_CODE_P(code);
        const bool is_small_shift =
            code == LSHIFT_EXPR && tree_fits_uhwi_p(second) && tree_to_uhwi(second) < 32;
        if (value->type_class > NEST_POINTER || class_of(TREE_TYPE(first)) > NEST_POINTER ||
            (is_copy && value->type_class == NEST_POINTER && !POINTER_TYPE_P(TREE_TYPE(first))))
            return;
        if (is_copy && int_size_in_bytes(TREE_TYPE(first)) >= value->bytes)
            value->meaning = NEST_LOW_BITS;
        else if (is_copy)
            value->meaning =
                TYPE_UNSIGNED(TREE_TYPE(first)) ? NEST_ZERO_EXTENSION : NEST_SIGN_EXTENSION;
        else if (code == PLUS_EXPR || code == POINTER_PLUS_EXPR)
            value->meaning = NEST_SUM;
        else if (code == MINUS_EXPR || code == POINTER_DIFF_EXPR)
            value->meaning = NEST_DIFFERENCE;
        else if (code == MULT_EXPR || code == NEGATE_EXPR || is_small_shift)
            value->meaning = NEST_PRODUCT;
        else if (code != BIT_NOT_EXPR)
            return;
        value->terms[0] = value_of(first, depth);
        if (code == BIT_NOT_EXPR) {
            value->meaning = NEST_DIFFERENCE;
            value->terms[1] = value->terms[0];
            value->terms[0] = nest_constant(nest, -1);
        } else if (code == NEGATE_EXPR || is_small_shift) {
            value->terms[1] =
                nest_constant(nest, is_small_shift ? int64_t{1} << tree_to_uhwi(second) : -1);
        } else if (!is_copy) {
            value->terms[1] = value_of(second, depth);
        }
        value->cannot_overflow = value->type_class == NEST_INTEGER && !is_small_shift &&
                                 TYPE_OVERFLOW_UNDEFINED(tree_of(value->type));
        value->effort = value->meaning == NEST_LOW_BITS ? NEST_FREE : value->effort;
    }

    int address_of_object(tree object)
    {
        for (const auto &[known, index] : objects)
            if (known == object)
                return index;
        nest_value value = describe(NEST_OUTSIDE, ptr_type_node);
        // Unlike build_fold_addr_expr(), this leaves the variable's flags alone.
        value.original =
            to_code<code_value>(build1(ADDR_EXPR, build_pointer_type(TREE_TYPE(object)), object));
        const int index = nest_add(nest, &value);
        objects.safe_push({object, index});
        return index;
    }

    // The bytes that get_inner_reference() could not work out, as a 64-bit value.
    int offset_of(tree offset, unsigned depth)
    {
        const tree_code code = TREE_CODE(offset);
        if (class_of(TREE_TYPE(offset)) != NEST_INTEGER)
            return fail();
        if (code == SSA_NAME || code == INTEGER_CST) {
            const bool is_wide = TYPE_PRECISION(TREE_TYPE(offset)) == 64;
            const int value = value_of(offset, depth);
            return is_wide ? value
                           : nest_derive(nest,
                                         TYPE_UNSIGNED(TREE_TYPE(offset)) ? NEST_ZERO_EXTENSION
                                                                          : NEST_SIGN_EXTENSION,
                                         value, NEST_NONE);
        }
        if (TYPE_PRECISION(TREE_TYPE(offset)) != 64)
            return fail();
        if (CONVERT_EXPR_CODE_P(code))
            return offset_of(TREE_OPERAND(offset, 0), depth);
        if (code != PLUS_EXPR && code != MINUS_EXPR && code != MULT_EXPR)
            return fail();
        const int first = offset_of(TREE_OPERAND(offset, 0), depth);
        const int second = offset_of(TREE_OPERAND(offset, 1), depth);
        return nest_derive(nest,
                           code == PLUS_EXPR   ? NEST_SUM
                           : code == MULT_EXPR ? NEST_PRODUCT
                                               : NEST_DIFFERENCE,
                           first, second);
    }

    int address_of(tree reference, unsigned depth = DEEPEST)
    {
        poly_int64 bits;
        poly_int64 position;
        tree offset;
        machine_mode mode;
        int is_unsigned = 0;
        int is_reversed = 0;
        int is_volatile = 0;
        tree base = get_inner_reference(reference, &bits, &position, &offset, &mode, &is_unsigned,
                                        &is_reversed, &is_volatile);
        if (is_reversed || !multiple_p(position, BITS_PER_UNIT) || !position.is_constant() ||
            !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base))))
            return fail();
        int64_t bytes = position.to_constant() / BITS_PER_UNIT;
        int address;
        if (TREE_CODE(base) == MEM_REF) {
            address = value_of(TREE_OPERAND(base, 0), depth);
            bytes += int_cst_value(TREE_OPERAND(base, 1));
        } else if (((VAR_P(base) && !DECL_HARD_REGISTER(base)) || TREE_CODE(base) == PARM_DECL ||
                    TREE_CODE(base) == STRING_CST)) {
            address = address_of_object(base);
        } else {
            return fail();
        }
        if (offset)
            address = nest_derive(nest, NEST_SUM, address, offset_of(offset, depth));
        return bytes ? nest_derive(nest, NEST_SUM, address, nest_constant(nest, bytes)) : address;
    }

    int fail()
    {
        nest->is_unreadable = true;
        return 0;
    }

    // What comes before the nest is looked into as well, so that rows of one matrix are seen to be.
    int value_of(tree operand, unsigned depth = DEEPEST)
    {
        if (const int *const known = value_indexes.get(operand))
            return *known;
        nest_value value = describe(NEST_OUTSIDE, TREE_TYPE(operand), operand);
        const gassign *const definition = TREE_CODE(operand) == SSA_NAME
                                              ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(operand))
                                              : nullptr;
        tree taken = definition && depth > 0 ? gimple_assign_rhs1(definition) : operand;
        if (TREE_CODE(operand) == INTEGER_CST && value.type_class <= NEST_POINTER) {
            value.meaning = NEST_CONSTANT;
            value.constant = int_cst_value(operand);
        } else if (TREE_CODE(taken) == ADDR_EXPR &&
                   (taken == operand || gimple_assign_single_p(definition)) &&
                   TREE_CODE(TREE_TYPE(TREE_OPERAND(taken, 0))) != FUNCTION_TYPE) {
            value.meaning = NEST_LOW_BITS;
            value.terms[0] = address_of(TREE_OPERAND(taken, 0), depth - (depth > 0));
        } else if (definition && depth > 0 && !gimple_assign_load_p(definition)) {
            find_meaning(definition, depth - 1, &value);
        }
        if (TREE_CODE(operand) == SSA_NAME && SSA_NAME_OCCURS_IN_ABNORMAL_PHI(operand))
            return fail();
        return add(value);
    }

    int add_comparison(const gimple *statement, tree result, tree_code code, tree left, tree right)
    {
        nest_value value = describe(NEST_COMPARISON, result ? TREE_TYPE(result) : boolean_type_node,
                                    result, statement);
        auto_vec<int> inputs;
        inputs.safe_push(value_of(left));
        inputs.safe_push(value_of(right));
        const nest_class compared = class_of(TREE_TYPE(left));
        value.kind = compared == NEST_UNKNOWN ? NEST_OTHER : value.kind;
        value.may_trap = compared == NEST_FLOAT;
        const bool is_swapped = code == GT_EXPR || code == GE_EXPR;
        value.terms[0] = inputs[is_swapped];
        value.terms[1] = inputs[!is_swapped];
        value.is_strict = code == LT_EXPR || code == GT_EXPR;
        value.is_signed = !TYPE_UNSIGNED(TREE_TYPE(left));
        if (compared <= NEST_POINTER)
            value.relation = code == EQ_EXPR                      ? NEST_EQUAL
                             : code == NE_EXPR                    ? NEST_UNEQUAL
                             : code == LT_EXPR || code == GT_EXPR ? NEST_LESS
                                                                  : NEST_AT_MOST;
        return add(value, inputs);
    }

    void add_other(gimple *statement, nest_kind kind)
    {
        auto_vec<int> inputs;
        ssa_op_iter operands;
        tree operand;
        FOR_EACH_SSA_TREE_OPERAND(operand, statement, operands, SSA_OP_USE)
        inputs.safe_push(value_of(operand));
        tree result = gimple_get_lhs(statement);
        result = result && TREE_CODE(result) == SSA_NAME ? result : NULL_TREE;
        nest_value value =
            describe(kind, result ? TREE_TYPE(result) : boolean_type_node, result, statement);
        value.is_inexact = is_gimple_call(statement) && math_kind_of_call(statement) != MATH_OTHER;
        add(value, inputs);
    }

    bool add_access(gassign *statement)
    {
        const bool stores = gimple_store_p(statement);
        tree memory = stores ? gimple_assign_lhs(statement) : gimple_assign_rhs1(statement);
        if (!is_gimple_reg_type(TREE_TYPE(memory)) || contains_bitfld_component_ref_p(memory) ||
            TREE_CODE(memory) == BIT_FIELD_REF)
            return false;
        auto_vec<int> inputs;
        inputs.safe_push(address_of(memory));
        if (stores)
            inputs.safe_push(value_of(gimple_assign_rhs1(statement)));
        add(describe(stores ? NEST_STORE : NEST_LOAD, TREE_TYPE(memory),
                     stores ? NULL_TREE : gimple_assign_lhs(statement), statement),
            inputs);
        return true;
    }

    void add_operation(gassign *statement)
    {
        tree result = gimple_assign_lhs(statement);
        tree first = gimple_assign_rhs1(statement);
        const tree_code code = gimple_assign_rhs_code(statement);
        const tree_code_class kind = TREE_CODE_CLASS(code);
        nest_value value = describe(NEST_OPERATION, TREE_TYPE(result), result, statement);
        auto_vec<int> inputs;
        if (kind == tcc_comparison) {
            add_comparison(statement, result, code, first, gimple_assign_rhs2(statement));
        } else if (code == ADDR_EXPR &&
                   TREE_CODE(TREE_TYPE(TREE_OPERAND(first, 0))) != FUNCTION_TYPE) {
            value.kind = NEST_DERIVED;
            value.meaning = NEST_LOW_BITS;
            inputs.safe_push(value.terms[0] = address_of(TREE_OPERAND(first, 0)));
            add(value, inputs);
        } else if (code == COND_EXPR || code == SSA_NAME || kind == tcc_unary ||
                   kind == tcc_binary || kind == tcc_constant) {
            inputs.safe_push(COMPARISON_CLASS_P(first)
                                 ? add_comparison(statement, NULL_TREE, TREE_CODE(first),
                                                  TREE_OPERAND(first, 0), TREE_OPERAND(first, 1))
                                 : value_of(first));
            for (unsigned i = 2; i < gimple_num_ops(statement); i++)
                inputs.safe_push(value_of(gimple_op(statement, i)));
            value.kind = code == COND_EXPR ? NEST_SELECT : NEST_OPERATION;
            value.effort = effort_of(code, value.type_class);
            value.is_extremum =
                value.type_class == NEST_INTEGER && (code == MIN_EXPR || code == MAX_EXPR);
            value.may_trap = gimple_could_trap_p(statement) || value.type_class == NEST_FLOAT;
            if (code != COND_EXPR)
                find_meaning(statement, DEEPEST, &value);
            add(value, inputs);
        } else {
            add_other(statement, NEST_OTHER);
        }
    }

    bool read_statement(gimple *statement)
    {
        if (is_gimple_debug(statement) || gimple_code(statement) == GIMPLE_PREDICT)
            return true;
        if (const glabel *const label = dyn_cast<glabel *>(statement))
            return !FORCED_LABEL(gimple_label_label(label));
        if (gimple_clobber_p(statement)) {
            add_other(statement, NEST_MARKER);
            return true;
        }
        if (gimple_has_volatile_ops(statement) || stmt_could_throw_p(cfun, statement))
            return false;
        if (const gcond *const branch = dyn_cast<gcond *>(statement)) {
            nest->blocks[block].condition =
                add_comparison(branch, NULL_TREE, gimple_cond_code(branch), gimple_cond_lhs(branch),
                               gimple_cond_rhs(branch));
            return true;
        }
        if (gcall *const call = dyn_cast<gcall *>(statement)) {
            const bool is_pure = !gimple_vuse(call) && !gimple_has_side_effects(call);
            add_other(call, is_pure ? NEST_OTHER : NEST_MATH_CALL);
            return is_pure || is_math_call(call);
        }
        gassign *const assignment = dyn_cast<gassign *>(statement);
        if (assignment && !gimple_vuse(assignment))
            add_operation(assignment);
        return assignment && (!gimple_vuse(assignment) || add_access(assignment));
    }

    bool read_block(basic_block it)
    {
        nest_block &entry = nest->blocks[block];
        entry = {to_code<code_block>(it), 0, NEST_NONE, {NEST_NONE, NEST_NONE}};
        while (loops[entry.loop] != it->loop_father)
            entry.loop++;
        if (EDGE_COUNT(it->succs) > 2)
            return false;
        for (edge way : *it->succs) {
            const int target = index_of(way->dest);
            if (way->flags & EDGE_COMPLEX ||
                (target != NEST_NONE && target <= block && it != way->dest->loop_father->latch))
                return false;
            entry.successors[(way->flags & EDGE_FALSE_VALUE) != 0] = target;
        }
        for (gphi_iterator at = gsi_start_nonvirtual_phis(it); !gsi_end_p(at);
             gsi_next_nonvirtual_phi(&at)) {
            nest_value value = describe(NEST_PHI, TREE_TYPE(gimple_phi_result(at.phi())),
                                        gimple_phi_result(at.phi()), at.phi());
            value.effort = EDGE_COUNT(it->preds) > 1 ? NEST_SIMPLE : NEST_FREE;
            add(value);
        }
        for (gimple_stmt_iterator at = gsi_start_bb(it); !gsi_end_p(at); gsi_next(&at))
            if (!read_statement(gsi_stmt(at)))
                return false;
        return true;
    }

    void read_phi_inputs()
    {
        for (int value = 0; value < static_cast<int>(nest->value_count); value++) {
            if (nest->values[value].kind != NEST_PHI)
                continue;
            gphi *const phi = as_a<gphi *>(statement_of(nest->values[value].statement));
            auto_vec<int> inputs;
            for (unsigned i = 0; i < gimple_phi_num_args(phi); i++)
                inputs.safe_push(value_of(gimple_phi_arg_def(phi, i)));
            for (unsigned i = 0; i < inputs.length(); i++)
                nest_add_input(nest, value, inputs[i], index_of(gimple_phi_arg_edge(phi, i)->src));
        }
    }

    enum { DEEPEST = 6 };
    class loop *const outer;
    struct nest *const nest;
    int block = 0; // the one that is being read
    auto_vec<class loop *> loops;
    auto_vec<basic_block> blocks;
    hash_set<basic_block> visited;
    hash_map<basic_block, int> block_indexes;
    hash_map<tree, int> value_indexes;
    auto_vec<std::pair<tree, int>> objects;
};

// What a reference is based on: a declaration, or a dereferenced pointer.
tree object_of(const nest_value *access)
{
    gimple *const statement = statement_of(access->statement);
    return access->kind == NEST_STORE ? gimple_assign_lhs(statement)
                                      : gimple_assign_rhs1(statement);
}

} // namespace

// NOLINTEND(misc-no-recursion)

bool nest_read(code_block header, struct nest *nest)
{
    return nest_reader(block_of(header)->loop_father, nest).read();
}

// The oracle compares offsets too, which holds only within one iteration. So this asks it only for
// what is true of whole objects.
bool nest_may_alias(const nest_value *one, const nest_value *other, bool by_type)
{
    if (by_type && flag_strict_aliasing &&
        !alias_sets_conflict_p(get_alias_set(object_of(one)), get_alias_set(object_of(other))))
        return false;
    tree first = get_base_address(object_of(one));
    tree second = get_base_address(object_of(other));
    if (TREE_CODE(first) != MEM_REF && TREE_CODE(second) != MEM_REF)
        return !DECL_P(first) || !DECL_P(second) ? first == second
                                                 : compare_base_decls(first, second) != 0;
    // Clique 1 is that of the function's own restrict parameters.
    if (TREE_CODE(first) == MEM_REF && TREE_CODE(second) == MEM_REF &&
        MR_DEPENDENCE_CLIQUE(first) == 1 && MR_DEPENDENCE_CLIQUE(second) == 1 &&
        MR_DEPENDENCE_BASE(first) != MR_DEPENDENCE_BASE(second))
        return false;
    const auto pointer_to = [](tree base) {
        return TREE_CODE(base) == MEM_REF
                   ? TREE_OPERAND(base, 0)
                   : build1(ADDR_EXPR, build_pointer_type(TREE_TYPE(base)), base);
    };
    return ptr_derefs_may_alias_p(pointer_to(first), pointer_to(second));
}
