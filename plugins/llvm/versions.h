// All that differs between the versions of LLVM, from 14 on. Only llvm.h includes this.
#ifndef MLCC_PLUGINS_LLVM_VERSIONS_H
#define MLCC_PLUGINS_LLVM_VERSIONS_H

#include <llvm/ADT/Any.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DerivedTypes.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/Pass.h>
#include <llvm/PassInfo.h>
#include <llvm/PassRegistry.h>

#if LLVM_VERSION_MAJOR >= 16
#include <llvm/TargetParser/Triple.h>
#else
#include <llvm/ADT/Triple.h>
#endif

#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

// StringRef's method for this was renamed in 16.
inline bool starts_with(llvm::StringRef text, llvm::StringRef prefix)
{
    return text.take_front(prefix.size()) == prefix;
}

// Up to 14, a pointer's type says what it points to.
inline llvm::Type *pointer_to(llvm::Type *type)
{
#if LLVM_VERSION_MAJOR >= 17
    return llvm::PointerType::getUnqual(type->getContext());
#else
    return type->getPointerTo();
#endif
}

// What a pass is about to run on, if that is an `IR`; otherwise null.
template <typename IR> const IR *ir_as(const llvm::Any &ir)
{
#if LLVM_VERSION_MAJOR >= 16
    const IR *const *const found = llvm::any_cast<const IR *>(&ir);
    return found ? *found : nullptr;
#else
    return llvm::any_isa<const IR *>(ir) ? llvm::any_cast<const IR *>(ir) : nullptr;
#endif
}

// How a pipeline names a pass of mlcc's table. From 18, an instcombine that is requested by name
// fails if one iteration is not enough.
inline llvm::StringRef pipeline_text(llvm::StringRef pass)
{
    return LLVM_VERSION_MAJOR >= 18 && pass == "instcombine" ? "instcombine<no-verify-fixpoint>"
                                                             : pass;
}

// Lets the back end run an optional pass if `allows` does. It gets the descriptions of the pass and
// of the code.
template <bool (*allows)(llvm::StringRef, llvm::StringRef)>
class pass_gate : public llvm::OptPassGate
{
  public:
    bool isEnabled() const override
    {
        return true;
    }

#if LLVM_VERSION_MAJOR >= 21
    bool shouldRunPass(llvm::StringRef pass, llvm::StringRef ir) const override
    {
        // It may give the pass's name on the command line in place of its description.
        const llvm::PassInfo *const known =
            llvm::PassRegistry::getPassRegistry()->getPassInfo(pass);
        return allows(known ? known->getPassName() : pass, ir);
    }
#elif LLVM_VERSION_MAJOR >= 16
    bool shouldRunPass(llvm::StringRef pass, llvm::StringRef ir) override
    {
        return allows(pass, ir);
    }
#else
    bool shouldRunPass(const llvm::Pass *pass, llvm::StringRef ir) override
    {
        return allows(pass->getPassName(), ir);
    }
#endif
};

#endif
