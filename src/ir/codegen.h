// Reading, linking and compiling modules, for ferry-ir's subcommands. A function here that fails
// ends the tool with a message.
#pragma once

#include "ir/tool.h"
#include "passes/ir.h"

// Makes the context in which all modules live.
void ir_start(void);
LLVMModuleRef ir_read(const char *path);
// Reads a function's body only if a link needs it.
LLVMModuleRef ir_read_lazily(const char *path);
// `library` is used up.
void ir_link(LLVMModuleRef module, LLVMModuleRef library);

// `triple` is the host's, NVIDIA's or AMD's. The code is position-independent.
LLVMTargetMachineRef ir_machine(const char *triple, const char *processor, const char *features,
                                LLVMCodeGenOptLevel level);
void ir_emit(LLVMModuleRef module, LLVMTargetMachineRef machine, LLVMCodeGenFileType type,
             const char *path);
