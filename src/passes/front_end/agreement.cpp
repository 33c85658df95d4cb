#include "passes/front_end/agreement.h"

#include "passes/front_end/refusal.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/DeclOpenMP.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>

using namespace clang;

namespace {

constexpr StringRef comment_start = "/* ferry region ", comment_end = " */";

// The file's name is hashed, since it could end the comment.
std::string place_of(const SourceManager &sources, const OMPExecutableDirective *region) {
  const PresumedLoc place = sources.getPresumedLoc(region->getBeginLoc());
  return llvm::utohexstr(llvm::MD5Hash(place.getFilename())) + ":" + llvm::utostr(place.getLine());
}

StringRef name_of(const CapturedStmt::Capture &capture) {
  if (capture.capturesThis()) return "this";
  if (capture.capturesVariableArrayType()) return "an array's length";
  const VarDecl *variable = capture.getCapturedVar();
  return isa<OMPCapturedExprDecl>(variable) ? "a clause's value" : variable->getName();
}

std::string signature_of(const OMPExecutableDirective *region) {
  std::string signature = llvm::omp::getOpenMPDirectiveName(region->getDirectiveKind()).str() + ":";
  for (const auto &capture : region->getCapturedStmt(llvm::omp::OMPD_target)->captures())
    signature += (" " + name_of(capture) + ",").str();
  return signature;
}

[[noreturn]] void refuse_region(const ASTContext &context, const OMPExecutableDirective *region,
                                StringRef on_host, StringRef on_device) {
  refuse(context, region->getBeginLoc(),
         "an #if or a metadirective makes this region differ between the host (" +
             on_host.rtrim(",:") + ") and a device (" + on_device.rtrim(",:") +
             "), so the kernel would get the wrong arguments. Give both the same construct, and "
             "start the region with `(void)x;` for each variable x that it uses.");
}

} // namespace

Agreement::Regions Agreement::read_host_regions() const {
  Regions regions;
  auto file = llvm::MemoryBuffer::getFile(compiler.getLangOpts().OMPHostIRFile);
  if (!file) return regions; // the code generator reports that
  llvm::LLVMContext context;
  const auto host = llvm::expectedToOptional(llvm::getLazyBitcodeModule(**file, context, true));
  if (!host) return regions;
  for (StringRef line : llvm::split((*host)->getModuleInlineAsm(), '\n')) {
    if (!line.consume_front(comment_start) || !line.consume_back(comment_end)) continue;
    const auto [place, signature] = line.split(' ');
    regions[place.str()].insert(signature.str());
  }
  return regions;
}

void Agreement::note(const OMPExecutableDirective *region) {
  const bool is_device = compiler.getLangOpts().OpenMPIsTargetDevice;
  if (!host_regions) host_regions = is_device ? read_host_regions() : Regions();
  std::set<std::string> &on_host = (*host_regions)[place_of(compiler.getSourceManager(), region)];
  const std::string signature = signature_of(region);
  if (!is_device) on_host.insert(signature);
  // A kernel may ignore the last arguments.
  const auto fits = [&](StringRef other) { return other.starts_with(signature); };
  if (!on_host.empty() && llvm::none_of(on_host, fits))
    refuse_region(compiler.getASTContext(), region, *on_host.begin(), signature);
}

void Agreement::publish() const {
  if (!host_regions) return;
  std::string text;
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
