#include "plugins/llvm/safety/exclusions.h"

namespace
{

using function_list = llvm::SmallVector<const llvm::Function *, 16>;

// Keyed by name, because passes replace a function by another when they change its parameters.
struct marks {
    llvm::StringMap<const char *> reasons;
    llvm::StringSet<> callees;
};

marks &module_marks()
{
    static marks all;
    return all;
}

// A clone's name is that of its original, then a dot and a suffix.
llvm::StringRef original_name(const llvm::Function &function)
{
    return function.getName().split('.').first;
}

// Keeps any earlier reason.
void add_mark(const llvm::Function *function, const char *reason)
{
    module_marks().reasons.try_emplace(function->getName(), reason);
}

// Clang may have moved the start of an absolute path into the folder.
bool is_excluded_scope(const llvm::DIScope *scope)
{
    return scope && exclusions_cover_file(scope->getFilename().str().c_str()) &&
           exclusions_cover_file(
               (scope->getDirectory() + "/" + scope->getFilename()).str().c_str());
}

// A file can also be included in the middle of a function.
bool comes_from_excluded_file(const llvm::Function &function)
{
    if (!exclusions_have(PROTOCOL_EXCLUDE_FILE))
        return false;
    return is_excluded_scope(function.getSubprogram()) ||
           llvm::any_of(llvm::instructions(function), [](const llvm::Instruction &instruction) {
               const llvm::DILocation *const location = instruction.getDebugLoc().get();
               return location && is_excluded_scope(location->getScope());
           });
}

void note_assembly(const llvm::Module &module)
{
    exclusions_note_assembly(module.getModuleInlineAsm().c_str());
    for (const llvm::Function &function : module)
        for (const llvm::Instruction &instruction : llvm::instructions(function))
            if (const auto *const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
                call && call->isInlineAsm())
                exclusions_note_assembly(
                    std::string(
                        llvm::cast<llvm::InlineAsm>(call->getCalledOperand())->getAsmString())
                        .c_str());
}

// The functions that assembly names, and those that use a variable that it names. The compiler may
// drop or change such a symbol once it has optimised away the uses that it sees.
llvm::DenseSet<const llvm::Function *> functions_for_assembly(const llvm::Module &module)
{
    llvm::SmallVector<llvm::GlobalValue *, 8> kept;
    for (const bool by_compiler_only : {false, true})
        llvm::collectUsedGlobalVariables(module, kept, by_compiler_only);
    llvm::SmallVector<const llvm::Value *, 8> pending;
    for (const llvm::GlobalObject &global : module.global_objects())
        if (exclusions_have_assembly() && global.hasName() && global.isDiscardableIfUnused() &&
            !llvm::is_contained(kept, &global) &&
            exclusions_assembly_names(global.getName().ltrim('\1').str().c_str()))
            pending.push_back(&global);
    llvm::DenseSet<const llvm::Function *> found;
    while (!pending.empty()) {
        const llvm::Value *const value = pending.pop_back_val();
        if (const auto *const function = llvm::dyn_cast<llvm::Function>(value))
            found.insert(function);
        else if (const auto *const instruction = llvm::dyn_cast<llvm::Instruction>(value))
            found.insert(instruction->getFunction());
        else if (llvm::isa<llvm::GlobalVariable, llvm::ConstantExpr>(value))
            pending.append(value->user_begin(), value->user_end());
    }
    return found;
}

// The user's own LTO can inline any other file's code, which may be excluded or handle secrets, and
// the plugin does not run at the link.
const exclusion_cause unseen_at_link = {
    nullptr, "with Clang's -flto, code from another file could be inlined into it", nullptr,
    nullptr, true};

// Marks the functions that have a cause of their own, and returns them by that cause.
llvm::MapVector<const exclusion_cause *, function_list> mark_excluded(const llvm::Module &module)
{
    const llvm::TargetLibraryInfoImpl library{llvm::Triple(module.getTargetTriple())};
    const auto for_assembly = functions_for_assembly(module);
    llvm::MapVector<const exclusion_cause *, function_list> marked;
    for (const llvm::Function &function : module) {
        const exclusion_cause *cause = nullptr;
        llvm::LibFunc known;
        if (function.isDeclaration()) {
            if (job_has_users_lto() && !function.isIntrinsic() &&
                !library.getLibFunc(function, known))
                marked[&unseen_at_link].push_back(&function);
            continue;
        }
        if (exclusions_have(PROTOCOL_EXCLUDE_ALL) || comes_from_excluded_file(function)) {
            cause = &excluded_by_user;
        } else {
            cause = exclusions_cause_by_name(function.getName().ltrim('\1').str().c_str());
        }
        if (!cause && for_assembly.count(&function) > 0)
            cause = &excluded_for_assembly;
        if (!cause)
            continue;
        add_mark(&function, cause->own);
        marked[cause].push_back(&function);
        exclusions_note_found(cause);
    }
    return marked;
}

// Null for a call through a pointer.
const llvm::Function *callee_of(const llvm::CallBase &call)
{
    return llvm::dyn_cast<llvm::Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
}

// The module's calls in both directions. A call through a pointer can become a direct one, and then
// be inlined, so null stands for a function that calls every one whose address is taken.
struct call_graph {
    llvm::DenseMap<const llvm::Function *, function_list> callers, callees;
    // These include the calls that cannot be inlined.
    llvm::DenseMap<const llvm::Function *, function_list> direct_callees;

    explicit call_graph(const llvm::Module &module)
    {
        for (const llvm::Function &function : module) {
            if (function.hasAddressTaken())
                add(nullptr, &function);
            for (const llvm::Instruction &instruction : llvm::instructions(function)) {
                const auto *const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
                if (call && !call->isInlineAsm())
                    add(&function, callee_of(*call));
            }
        }
    }

    void add(const llvm::Function *caller, const llvm::Function *callee)
    {
        if (caller && callee)
            direct_callees[caller].push_back(callee);
        if (callee && callee->hasFnAttribute(llvm::Attribute::NoInline))
            return;
        callers[callee].push_back(caller);
        callees[caller].push_back(callee);
    }
};

// The functions that one or more of the edges lead to from `pending`.
llvm::DenseSet<const llvm::Function *>
reachable(llvm::DenseMap<const llvm::Function *, function_list> &edges, function_list pending)
{
    llvm::DenseSet<const llvm::Function *> found;
    while (!pending.empty())
        for (const llvm::Function *const next : edges[pending.pop_back_val()])
            if (found.insert(next).second)
                pending.push_back(next);
    return found;
}

} // namespace

void exclusions_mark(llvm::Module &module)
{
    module_marks() = {};
    note_assembly(module);
    if (!exclusions_exist() && !exclusions_have_assembly() && !job_has_users_lto())
        return;
    const auto by_cause = mark_excluded(module);
    report_excluded_code();
    call_graph graph(module);
    for (const auto &[cause, excluded] : by_cause) {
        function_list fixed = excluded;
        for (const llvm::Function *const caller : reachable(graph.callers, excluded)) {
            if (!caller)
                continue;
            add_mark(caller, cause->of_caller);
            fixed.push_back(caller);
        }
        for (const llvm::Function *const callee : reachable(graph.callees, fixed))
            if (callee)
                module_marks().callees.insert(callee->getName());
        if (cause->of_callee)
            for (const llvm::Function *const callee : reachable(graph.direct_callees, excluded))
                add_mark(callee, cause->of_callee);
    }
}

const char *exclusions_reason(const llvm::Function &function)
{
    const char *const own = module_marks().reasons.lookup(function.getName());
    return own ? own : module_marks().reasons.lookup(original_name(function));
}

bool exclusions_could_inline(const llvm::Function &function)
{
    return module_marks().callees.count(original_name(function)) > 0;
}
