# What conda-forge's own configuration would give the recipe.
c_stdlib: [sysroot]
c_stdlib_version: ["2.34"]
