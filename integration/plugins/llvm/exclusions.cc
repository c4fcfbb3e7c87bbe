#include "integration/plugins/llvm/exclusions.h"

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

void add_mark(const llvm::Function &function, const char *reason, function_list &pending)
{
    if (module_marks().reasons.try_emplace(function.getName(), reason).second)
        pending.push_back(&function);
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

// Marks the excluded functions and adds them to `pending`. Returns whether any of them rules out a
// decision for the whole file.
bool mark_excluded(const llvm::Module &module, function_list &pending)
{
    const llvm::TargetLibraryInfoImpl library{llvm::Triple(module.getTargetTriple())};
    bool rules_out_file = false;
    for (const llvm::Function &function : module) {
        llvm::LibFunc known;
        if (function.isDeclaration()) {
            if (exclusions_have(PROTOCOL_EXCLUDE_EXTERNAL) && !function.isIntrinsic() &&
                !library.getLibFunc(function, known))
                add_mark(function, HAZARD_EXCLUDED, pending);
            continue;
        }
        const std::string symbol = function.getName().ltrim('\1').str();
        const bool strict = comes_from_excluded_file(function) ||
                            exclusions_name(PROTOCOL_EXCLUDE_FUNCTION, symbol.c_str());
        if (strict || exclusions_name(PROTOCOL_EXCLUDE_FLAGS, symbol.c_str()))
            add_mark(function, HAZARD_EXCLUDED, pending);
        rules_out_file |= strict;
    }
    return rules_out_file;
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
    if (!exclusions_exist())
        return;
    function_list marked;
    if (mark_excluded(module, marked) && job.file_options) {
        report_excluded_code();
        module.getContext().emitError(
            "mlcc: a decision for the whole file would change excluded code");
    }
    call_graph graph(module);
    for (const llvm::Function *const caller : reachable(graph.callers, marked))
        if (caller)
            add_mark(*caller, HAZARD_INLINES_EXCLUDED, marked);
    for (const llvm::Function *const callee : reachable(graph.callees, marked))
        if (callee)
            module_marks().callees.insert(callee->getName());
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
