// Checks that the host and a device compile the same target regions. Each passes or takes the
// variables in the order of their first use, so an #ifdef or a metadirective can swap a kernel's
// arguments.
#pragma once

#include <clang/AST/StmtOpenMP.h>
#include <clang/Frontend/CompilerInstance.h>

#include <map>
#include <optional>
#include <set>
#include <string>

class Agreement {
  // From a region's place to how it starts, as "target teams at line 7: a, int n,". The instances
  // of a template share a place.
  using Regions = std::map<std::string, std::set<std::string>>;

  clang::CompilerInstance &compiler;
  std::optional<Regions> host_regions;

  Regions read_host_regions() const;

public:
  explicit Agreement(clang::CompilerInstance &current) : compiler(current) {}

  // The host's compilation remembers the region, and a device's refuses it if it differs.
  void note(const clang::OMPExecutableDirective *region);
  // Puts what the host has noted into its IR, as comments in assembly language.
  void publish() const;
};
