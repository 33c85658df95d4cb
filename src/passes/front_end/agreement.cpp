#include "passes/front_end/agreement.h"

#include "passes/front_end/refusal.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/DeclOpenMP.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm-c/Core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>

using namespace clang;

namespace {

constexpr StringRef comment_start = "/* ferry region ", comment_end = " */";

// The file's name is hashed, since it could end the comment.
std::string place_of(const SourceManager &sources, const Stmt *statement) {
  const PresumedLoc place = sources.getPresumedLoc(statement->getBeginLoc());
  if (place.isInvalid()) return "nowhere";
  return llvm::utohexstr(llvm::MD5Hash(place.getFilename())) + ":" + llvm::utostr(place.getLine());
}

// An #if may choose between two directives for one statement.
const Stmt *statement_of(const Stmt *region) {
  const auto *directive = dyn_cast<OMPExecutableDirective>(region);
  return directive && directive->hasAssociatedStmt() ? statement_of(directive->getRawStmt())
                                                     : region;
}

// A number is passed by value or by reference, according to its clauses.
std::string argument_of(const CapturedStmt::Capture &capture) {
  if (capture.capturesThis()) return "this";
  if (capture.capturesVariableArrayType()) return "an array's length";
  const VarDecl *variable = capture.getCapturedVar();
  if (isa<OMPCapturedExprDecl>(variable)) return "a clause's value";
  const QualType type = variable->getType().getCanonicalType().getUnqualifiedType();
  return (type->isBuiltinType() ? type.getAsString() + " " : "") +
         (capture.capturesVariable() ? "&" : "") + variable->getName().str();
}

std::string signature_of(const SourceManager &sources, const OMPExecutableDirective *region) {
  std::string signature = llvm::omp::getOpenMPDirectiveName(region->getDirectiveKind()).str() +
                          " at line " +
                          llvm::utostr(sources.getPresumedLineNumber(region->getBeginLoc())) + ":";
  for (const auto &capture : region->getCapturedStmt(llvm::omp::OMPD_target)->captures())
    signature += " " + argument_of(capture) + ",";
  return signature;
}

// Tells two compilations of one source apart: see normalize/kernel_names.c.
uint64_t hash_of_settings(const CompilerInstance &compiler) {
  uint64_t hash = 0;
  for (const auto &[definition, is_removal] : compiler.getPreprocessorOpts().Macros)
    hash += llvm::MD5Hash(definition) + is_removal;
  const SourceManager &sources = compiler.getSourceManager();
  for (const auto &file : llvm::make_range(sources.fileinfo_begin(), sources.fileinfo_end()))
    hash += llvm::MD5Hash(file.first.getName());
  return hash;
}

[[noreturn]] void refuse_region(const ASTContext &context, const OMPExecutableDirective *region,
                                StringRef on_host, StringRef on_device) {
  refuse(context, region->getBeginLoc(),
         "an #if or a metadirective makes this region differ between the host (" +
             on_host.rtrim(",:") + ") and a device (" + on_device.rtrim(",:") +
             "), so the launch would not fit the kernel. Give both the same directive, and start "
             "the region with `(void)x;` for each variable x that it uses.");
}

} // namespace

Agreement::Regions Agreement::read_host_regions() const {
  Regions regions;
  auto file = llvm::MemoryBuffer::getFile(compiler.getLangOpts().OMPHostIRFile);
  if (!file) return regions; // the code generator reports that
  llvm::LLVMContext context;
  const auto host = llvm::expectedToOptional(llvm::getLazyBitcodeModule(**file, context, true));
  if (!host) return regions;
  size_t size;
  const char *text = LLVMGetModuleInlineAsm(llvm::wrap(host->get()), &size);
  for (StringRef line : llvm::split(StringRef(text, size), '\n')) {
    if (!line.consume_front(comment_start) || !line.consume_back(comment_end)) continue;
    const auto [place, signature] = line.split(' ');
    regions[place.str()].insert(signature.str());
  }
  return regions;
}

void Agreement::note(const OMPExecutableDirective *region) {
  const bool is_device = compiler.getLangOpts().OpenMPIsTargetDevice;
  if (!host_regions) host_regions = is_device ? read_host_regions() : Regions();
  const SourceManager &sources = compiler.getSourceManager();
  const std::string signature = signature_of(sources, region);
  // A kernel may ignore the last arguments.
  const auto fits = [&](StringRef other) { return other.starts_with(signature); };
  for (const Stmt *start : {cast<Stmt>(region), statement_of(region)}) {
    std::set<std::string> &on_host = (*host_regions)[place_of(sources, start)];
    if (!is_device) on_host.insert(signature);
    if (!on_host.empty() && llvm::none_of(on_host, fits))
      refuse_region(compiler.getASTContext(), region, *on_host.begin(), signature);
  }
}

void Agreement::publish() const {
  if (!host_regions) return;
  std::string text = "/* ferry settings " + llvm::utohexstr(hash_of_settings(compiler)) + " */\n";
  for (const auto &[place, signatures] : *host_regions)
    for (const std::string &signature : signatures)
      text += (comment_start + place + " " + signature + comment_end + "\n").str();
  ASTContext &context = compiler.getASTContext();
  const QualType type = context.getStringLiteralArrayType(context.CharTy, text.size());
  StringLiteral *comments = StringLiteral::Create(context, text, StringLiteralKind::Ordinary, false,
                                                  type, SourceLocation());
  compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(
      FileScopeAsmDecl::Create(context, context.getTranslationUnitDecl(), comments, {}, {})));
}
