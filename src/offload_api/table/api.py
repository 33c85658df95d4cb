"""The Offload API, with the names and values of LLVM 22. All else about it is made from this."""

from model import Alias, Check, Enumeration, Function, Member, Struct, Variable, query

VERSION = {"MAJOR": 0, "MINOR": 0, "PATCH": 1}

HANDLES = {
    "platform": "A kind of device, with its driver.",
    "device": "A GPU, a simulator, a CPU device, or the host.",
    "context": "Reserved. No function takes one.",
    "queue": "Work that runs in order on one device.",
    "event": "A point in a queue.",
    "program": "An image that is loaded on a device.",
    "symbol": "A kernel or variable of a program.",
}

TEXT = "char[]"
CAPABILITIES = "ol_device_fp_capability_flags_t"

ERRORS = Enumeration("errc", "Why a call failed.", [
    Member("SUCCESS", "it did not"),
    Member("UNKNOWN", "no other code fits"),
    Member("HOST_IO", "a file could not be read or written"),
    Member("INVALID_BINARY", "the image is damaged, or is for another device"),
    Member("INVALID_NULL_POINTER", "a pointer that is needed is NULL"),
    Member("INVALID_ARGUMENT", "the arguments make no sense together"),
    Member("NOT_FOUND", "there is no such symbol or allocation"),
    Member("OUT_OF_RESOURCES", "memory or threads have run out"),
    Member("INVALID_SIZE", "a size is 0, too small or too large"),
    Member("INVALID_ENUMERATION", "a value is not one of its enumeration"),
    Member("HOST_TOOL_NOT_FOUND", "a program that compiles bitcode is missing"),
    Member("INVALID_VALUE", "a value is out of range"),
    Member("UNIMPLEMENTED", "the runtime lacks the feature"),
    Member("UNSUPPORTED", "the device lacks the feature"),
    Member("ASSEMBLE_FAILURE", "an assembler refused the image"),
    Member("COMPILE_FAILURE", "bitcode could not be compiled"),
    Member("LINK_FAILURE", "a linker refused the image"),
    Member("BACKEND_FAILURE", "the driver failed, or a kernel faulted"),
    Member("UNINITIALIZED", "olInit has not been called, or has been undone"),
    Member("INVALID_NULL_HANDLE", "a handle that is needed is NULL"),
    Member("INVALID_PLATFORM", "the platform is the wrong one"),
    Member("INVALID_DEVICE", "the device is the wrong one"),
    Member("INVALID_QUEUE", "the queue has been destroyed"),
    Member("INVALID_EVENT", "the event has been destroyed"),
    Member("SYMBOL_KIND", "a kernel stands where a variable is needed, or the reverse"),
])

PLATFORM_INFO = Enumeration("platform_info", "The properties of a platform.", [
    Member("NAME", "its name", TEXT),
    Member("VENDOR_NAME", "who makes its devices", TEXT),
    Member("VERSION", "the version of this API", TEXT),
    Member("BACKEND", "the driver behind it", "ol_platform_backend_t"),
])

DEVICE_INFO = Enumeration("device_info", "The properties of a device.", [
    Member("TYPE", "what kind of processor it is", "ol_device_type_t"),
    Member("PLATFORM", "its platform", "ol_platform_handle_t"),
    Member("NAME", "its name", TEXT),
    Member("PRODUCT_NAME", "the name that it is sold under", TEXT),
    Member("UID", "an identifier that stays the same from run to run", TEXT),
    Member("VENDOR", "who makes it", TEXT),
    Member("DRIVER_VERSION", "the version of its driver", TEXT),
    Member("MAX_WORK_GROUP_SIZE", "most threads in a group", "uint32_t"),
    Member("MAX_WORK_GROUP_SIZE_PER_DIMENSION", "the same along each axis", "ol_dimensions_t"),
    Member("MAX_WORK_SIZE", "most threads in a launch, or 2^32 - 1 if that is less", "uint32_t"),
    Member("MAX_WORK_SIZE_PER_DIMENSION", "the same along each axis", "ol_dimensions_t"),
    Member("VENDOR_ID", "the vendor's PCI number, or 0", "uint32_t"),
    Member("NUM_COMPUTE_UNITS", "multiprocessors, or cores", "uint32_t"),
    Member("MAX_CLOCK_FREQUENCY", "in MHz; 0 if unknown", "uint32_t"),
    Member("MEMORY_CLOCK_RATE", "in MHz; 0 if unknown", "uint32_t"),
    Member("ADDRESS_BITS", "the width of a pointer", "uint32_t"),
    Member("MAX_MEM_ALLOC_SIZE", "most bytes in one allocation", "uint64_t"),
    Member("GLOBAL_MEM_SIZE", "bytes of memory", "uint64_t"),
    Member("WORK_GROUP_LOCAL_MEM_SIZE", "most bytes of shared memory for a group", "uint64_t"),
    *(Member(f"{name}_FP_CONFIG", f"what its {bits}-bit floating point can do", CAPABILITIES)
      for name, bits in (("SINGLE", 32), ("DOUBLE", 64), ("HALF", 16))),
    *(Member(f"NATIVE_VECTOR_WIDTH_{name.upper()}", f"values of type {name} to an instruction",
             "uint32_t") for name in ("char", "short", "int", "long", "float", "double", "half")),
])

MEMORY_INFO = Enumeration("mem_info", "The properties of an allocation.", [
    Member("DEVICE", "the device that it was made for", "ol_device_handle_t"),
    Member("BASE", "its first byte", "void *"),
    Member("SIZE", "its size in bytes", "size_t"),
    Member("TYPE", "its kind", "ol_alloc_type_t"),
])

QUEUE_INFO = Enumeration("queue_info", "The properties of a queue.", [
    Member("DEVICE", "its device", "ol_device_handle_t"),
    Member("EMPTY", "whether all its work is known to have finished", "bool"),
])

EVENT_INFO = Enumeration("event_info", "The properties of an event.", [
    Member("QUEUE", "the queue that it was made on", "ol_queue_handle_t"),
    Member("IS_COMPLETE", "whether the work before it has finished", "bool"),
])

SYMBOL_INFO = Enumeration("symbol_info", "The properties of a symbol.", [
    Member("KIND", "kernel or variable", "ol_symbol_kind_t"),
    Member("GLOBAL_VARIABLE_ADDRESS", "a variable's address on the device", "void *"),
    Member("GLOBAL_VARIABLE_SIZE", "a variable's size in bytes", "size_t"),
])

ENUMERATIONS = [
    ERRORS,
    Enumeration("platform_backend", "The driver behind a platform.", [
        Member("UNKNOWN", "none of these: the simulators and the CPU device"),
        Member("CUDA", "NVIDIA's"),
        Member("AMDGPU", "AMD's"),
        Member("LEVEL_ZERO", "Intel's, which Ferry does not have"),
        Member("HOST", "none: its one device stands for the host"),
    ]),
    Enumeration("device_type", "A kind of processor.", [
        Member("DEFAULT", "no device has this type"),
        Member("ALL", "nor this"),
        Member("GPU", "a real GPU"),
        Member("CPU", "a simulator or the CPU device"),
        Member("HOST", "the host"),
    ]),
    Enumeration("device_fp_capability_flag", "What floating point can do.", [
        Member("CORRECTLY_ROUNDED_DIVIDE_SQRT", "quotients and square roots are exactly rounded"),
        Member("ROUND_TO_NEAREST", "it can round to the nearest value"),
        Member("ROUND_TO_ZERO", "it can round towards zero"),
        Member("ROUND_TO_INF", "it can round up and down"),
        Member("INF_NAN", "it has infinities and NaNs"),
        Member("DENORM", "it has subnormal numbers"),
        Member("FMA", "it multiplies and adds with one rounding"),
        Member("SOFT_FLOAT", "it is done in software"),
    ], is_bits=True),
    Enumeration("alloc_type", "A kind of memory.", [
        Member("HOST", "on the host, page-locked, and reachable from the device"),
        Member("DEVICE", "on the device"),
        Member("MANAGED", "moves to whichever side touches it"),
    ]),
    Enumeration("symbol_kind", "A kind of symbol.", [
        Member("KERNEL", "a function that can be launched"),
        Member("GLOBAL_VARIABLE", "a variable"),
    ]),
    PLATFORM_INFO, DEVICE_INFO, MEMORY_INFO, QUEUE_INFO, EVENT_INFO, SYMBOL_INFO,
]

ALIASES = [
    Alias("ol_result_t", "const struct ol_error_struct_t *{}",
          "OL_SUCCESS, which is NULL, or a failure that stays valid until the process ends."),
    Alias(CAPABILITIES, "uint32_t {}", "A set of ol_device_fp_capability_flag_t."),
    Alias("ol_memory_register_flags_t", "uint32_t {}", "Reserved. Pass 0."),
    Alias("ol_device_iterate_cb_t", "bool (*{})(ol_device_handle_t Device, void *UserData)",
          "Returns whether to go on to the next device."),
    Alias("ol_host_function_cb_t", "void (*{})(void *UserData)", "Work for the host in a queue."),
]

STRUCTS = [
    Struct("ol_error_struct_t", "A failure.", [
        Variable("ol_errc_t", "Code", "its kind"),
        Variable("const char *", "Details", "its cause, and the remedy if there is one"),
    ]),
    Struct("ol_code_location_t", "Where a call stands in the caller's source.", [
        Variable("const char *", "FunctionName", "may be NULL"),
        Variable("const char *", "SourceFile", "may be NULL"),
        Variable("uint32_t", "LineNumber", "from 1"),
        Variable("uint32_t", "ColumnNumber", "from 1"),
    ]),
    Struct("ol_dimensions_t", "A size along three axes.", [
        Variable("uint32_t", "x", "the axis that varies fastest"),
        Variable("uint32_t", "y", "the second"),
        Variable("uint32_t", "z", "the third"),
    ]),
    Struct("ol_kernel_launch_size_args_t", "The shape of a launch.", [
        Variable("size_t", "Dimensions", "at most 3; along any further axis, 0 counts as 1"),
        Variable("ol_dimensions_t", "NumGroups", "groups in the grid"),
        Variable("ol_dimensions_t", "GroupSize", "threads in a group"),
        Variable("size_t", "DynSharedMemory", "bytes of dynamic shared memory for each group"),
    ]),
]


def handle(kind: str, meaning: str, name: str = "", is_optional: bool = False) -> Variable:
    return Variable(f"ol_{kind}_handle_t", name or kind.title(), meaning, is_optional)


def result(c_type: str, name: str, meaning: str) -> Variable:
    return Variable(c_type, name, f"receives {meaning}", is_result=True)


QUEUE = handle("queue", "a queue")
QUEUE_OR_NOW = handle("queue", "a queue, or NULL to finish before returning", is_optional=True)
DEVICE = handle("device", "a device")
EVENT = handle("event", "an event")
KERNEL = handle("symbol", "a kernel of a program on that device", "Kernel")
USER_DATA = Variable("void *", "UserData", "for Callback", is_optional=True)
IMAGE = [Variable("const void *", "ProgData", "an ELF image or LLVM bitcode"),
         Variable("size_t", "ProgDataSize", "its size in bytes")]
SIZE = Variable("size_t", "Size", "in bytes")
NOT_EMPTY = Check("INVALID_SIZE", "Size == 0")
WRONG_KERNEL = {"SYMBOL_KIND": "the symbol is a variable",
                "INVALID_DEVICE": "a handle belongs to another device"}
OVERRUN = {"INVALID_SIZE": "the range runs past the end of its allocation"}

SECTIONS = {
    "Starting and stopping": [
        Function("olInit", "Starts the API, or counts one more user of it. It opens no driver.",
                 [], needs_start=False),
        Function("olShutDown", "Undoes one olInit. The last waits for all queues, and destroys "
                 "the queues, programs and allocations that are left.", []),
    ],
    "Platforms and devices": [
        Function("olIterateDevices", "Calls a function for each device: GPUs first, and the host "
                 "last. A device is opened when it is first used.",
                 [Variable("ol_device_iterate_cb_t", "Callback", "the function"), USER_DATA]),
        *query("Platform", handle("platform", "a platform"), PLATFORM_INFO),
        *query("Device", DEVICE, DEVICE_INFO),
    ],
    "Memory": [
        Function("olMemAlloc", "Allocates memory. No two allocations share an address.",
                 [DEVICE, Variable("ol_alloc_type_t", "Type", "its kind"), SIZE,
                  result("void **", "AllocationOut", "the address")],
                 [NOT_EMPTY], {"OUT_OF_RESOURCES": "there is not that much"}),
        Function("olMemFree", "Frees memory. No queued work may still use it.",
                 [Variable("void *", "Address", "what olMemAlloc gave")],
                 failures={"NOT_FOUND": "no allocation starts there"}),
        *query("Mem", Variable("const void *", "Ptr", "the allocation that holds an address"),
               MEMORY_INFO, {"NOT_FOUND": "the address is in no allocation"}),
        Function("olMemcpy", "Copies between the host and devices, in any pairing.",
                 [QUEUE_OR_NOW, Variable("void *", "DstPtr", "where to"),
                  handle("device", "whose memory that is", "DstDevice"),
                  Variable("const void *", "SrcPtr", "where from"),
                  handle("device", "whose memory that is", "SrcDevice"), SIZE],
                 failures={"INVALID_ARGUMENT": "there is a queue, and both sides are the host",
                           **OVERRUN}),
        Function("olMemFill", "Fills memory with copies of a pattern, which is read at once.",
                 [QUEUE_OR_NOW, Variable("void *", "Ptr", "the first byte to fill"),
                  Variable("size_t", "PatternSize", "in bytes"),
                  Variable("const void *", "PatternPtr", "the pattern"),
                  Variable("size_t", "FillSize", "the bytes to fill")],
                 [Check("INVALID_SIZE", "PatternSize == 0"),
                  Check("INVALID_SIZE", "FillSize % PatternSize != 0")],
                 {"NOT_FOUND": "there is no queue, and the address is in no allocation",
                  "INVALID_DEVICE": "the memory is on another device than the queue", **OVERRUN}),
        Function("olMemRegister", "Page-locks host memory, so that copies of it are faster. A "
                 "range inside a registered one counts as another user of that.",
                 [DEVICE, Variable("void *", "Ptr", "the first byte"), SIZE,
                  Variable("ol_memory_register_flags_t", "Flags", "0"),
                  result("void **", "PinnedPtr", "the address to use in copies")],
                 [NOT_EMPTY], {"INVALID_ARGUMENT": "the range lies partly in a registered one"}),
        Function("olMemUnregister", "Undoes one olMemRegister.",
                 [DEVICE, Variable("void *", "Ptr", "an address in the range")],
                 failures={"INVALID_ARGUMENT": "the address is in no registered range"}),
    ],
    "Queues": [
        Function("olCreateQueue", "Makes a queue. Any thread may use it.",
                 [DEVICE, result("ol_queue_handle_t *", "Queue", "the queue")]),
        Function("olDestroyQueue", "Gives up a queue without waiting. Its work still runs, and "
                 "its events stay valid.", [QUEUE]),
        Function("olSyncQueue", "Waits for all work in a queue, and reports the first failure.",
                 [QUEUE], failures={"BACKEND_FAILURE": "a kernel faulted"}),
        *query("Queue", QUEUE, QUEUE_INFO),
        Function("olLaunchHostFunction", "Queues a call on a thread of the host. It starts when "
                 "earlier work has finished, and later work waits for it. It must not wait for "
                 "its own queue.",
                 [QUEUE, Variable("ol_host_function_cb_t", "Callback", "the function"), USER_DATA]),
    ],
    "Events": [
        Function("olCreateEvent", "Marks the end of what a queue holds now.",
                 [QUEUE, result("ol_event_handle_t *", "Event", "the event")]),
        Function("olDestroyEvent", "Gives up an event. Queues that wait for it go on waiting.",
                 [EVENT]),
        Function("olSyncEvent", "Waits for the work before an event.", [EVENT]),
        Function("olWaitEvents", "Makes a queue's later work wait for events, which may be of any "
                 "device. The caller does not wait.",
                 [QUEUE, Variable("ol_event_handle_t *", "Events", "the events"),
                  Variable("size_t", "NumEvents", "how many there are")],
                 failures={"INVALID_NULL_HANDLE": "one of the events is NULL"}),
        *query("Event", EVENT, EVENT_INFO),
    ],
    "Programs and kernels": [
        Function("olIsValidBinary", "Tells whether a device can run an image, without loading it.",
                 [DEVICE, *IMAGE, result("bool *", "Valid", "the answer")]),
        Function("olCreateProgram", "Loads a copy of an image, and runs its constructors. Bitcode "
                 "is compiled first.",
                 [DEVICE, *IMAGE, result("ol_program_handle_t *", "Program", "the program")],
                 failures={"INVALID_BINARY": "the image is damaged, or is for another device",
                           "HOST_TOOL_NOT_FOUND": "it is bitcode, and a tool is missing",
                           "COMPILE_FAILURE": "it is bitcode that does not compile"}),
        Function("olDestroyProgram", "Waits for the device's queued kernels, runs the program's "
                 "destructors, and unloads it. Its symbols go with it.",
                 [handle("program", "a program")]),
        Function("olGetSymbol", "Finds a kernel or variable. One name always gives one handle.",
                 [handle("program", "a program"),
                  Variable("const char *", "Name", "as the linker has it"),
                  Variable("ol_symbol_kind_t", "Kind", "what it is"),
                  result("ol_symbol_handle_t *", "Symbol", "the symbol")],
                 failures={"NOT_FOUND": "the program has no such symbol of that kind"}),
        *query("Symbol", handle("symbol", "a symbol"), SYMBOL_INFO,
               {"SYMBOL_KIND": "the property is a variable's, and the symbol is a kernel"}),
        Function("olCalculateOptimalOccupancy", "Finds the largest group size that keeps the "
                 "most threads on the device at once.",
                 [DEVICE, KERNEL,
                  Variable("size_t", "SharedMemory", "dynamic shared bytes for each group"),
                  result("size_t *", "GroupSize", "the size")],
                 failures={**WRONG_KERNEL, "INVALID_SIZE": "there is not that much shared memory"}),
        Function("olLaunchKernel", "Runs a kernel. Its arguments are read at once.",
                 [QUEUE_OR_NOW, DEVICE, KERNEL,
                  Variable("const void *", "ArgumentsData",
                           "a struct with a member for each parameter, or NULL if there are none",
                           is_optional=True),
                  Variable("size_t", "ArgumentsSize", "the size of that struct"),
                  Variable("const ol_kernel_launch_size_args_t *", "LaunchSizeArgs", "the shape")],
                 [Check("INVALID_ARGUMENT", "ArgumentsSize > 0 && ArgumentsData == NULL")],
                 {**WRONG_KERNEL, "INVALID_SIZE": "the device cannot run that shape, or the "
                  "parameters take more than ArgumentsSize"}),
    ],
}

FUNCTIONS = [function for section in SECTIONS.values() for function in section]
