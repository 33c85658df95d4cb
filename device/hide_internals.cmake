# Copies the bitcode INPUT to OUTPUT, with TOOLS, and makes the runtime's own names local, so that a
# program may have a `fail` or a `task_run` too. Reserved names and the weak ones of libc stay.
execute_process(COMMAND ${TOOLS}/llvm-nm --defined-only ${INPUT} OUTPUT_VARIABLE symbols
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " [VW] [^\n]+" public "${symbols}")
list(TRANSFORM public REPLACE "^ . " "")
list(APPEND public _* omp* llvm_omp_* ferry_* malloc free)
list(JOIN public , public)
execute_process(COMMAND ${TOOLS}/opt -passes=internalize -internalize-public-api-list=${public}
                        ${INPUT} -o ${OUTPUT} COMMAND_ERROR_IS_FATAL ANY)
