#include "HostEnqueue.h"

#include "HostDevices.h"
#include "clfold/Frontend/Encoding.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clfold {
namespace {

constexpr llvm::StringRef launcherText =
#include "Launcher.inc"
    ;

/// All that plain plans need.
constexpr llvm::StringRef scalingForm =
    R"(/* In place of clEnqueueNDRangeKernel, with the original sizes, for this program's kernels. A size
   that the kernel was not folded for gives CL_INVALID_WORK_GROUP_SIZE. */
static inline cl_int @_enqueue(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
    const size_t *offset, const size_t *global, const size_t *local, cl_uint wait_count,
    const cl_event *wait_list, cl_event *event) {
  char name[$];
  size_t length = 0, physical[3], scaled[3], d;
  const @_kernel *known = @_variants[0].kernels;
  cl_device_id device;
  cl_int error = clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &length);
  name[0] = 0;
  if (error == CL_SUCCESS && length <= sizeof name)
    error = clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  if (error != CL_SUCCESS)
    return error;
  while (known->name && strcmp(known->name, name) != 0)
    known++;
  if (!known->name || dimensions < 1 || dimensions > 3 || !global)
    return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count,
                                  wait_list, event);
  /* The kernel itself knows which variant it is from. */
  error = clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
  if (error == CL_SUCCESS)
    error = clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                     sizeof physical, physical, NULL);
  if (error != CL_SUCCESS)
    return error;
  if (!physical[0])
    return CL_INVALID_KERNEL;
  for (d = 0; d < 3; d++) {
    size_t logical = known->logical[d];
    if (d < dimensions ? (local && local[d] != logical) || global[d] % logical : logical != 1)
      return CL_INVALID_WORK_GROUP_SIZE;
    scaled[d] = d < dimensions ? $ : 1;
  }
  return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, scaled, physical, wait_count,
                                wait_list, event);
}
)";

/// Only for kernels with hidden arguments. Windows' own header would bring macros such as `min`.
constexpr llvm::StringRef sharingForm = R"(
/* All translation units share one lock, for the hidden arguments, and one pool of scratch. */
#ifndef _WIN32
#include <pthread.h>
#endif
#ifdef __cplusplus
extern "C" {
#endif
#ifdef _WIN32
struct _RTL_SRWLOCK;
__declspec(dllimport) void __stdcall AcquireSRWLockExclusive(struct _RTL_SRWLOCK *);
__declspec(dllimport) void __stdcall ReleaseSRWLockExclusive(struct _RTL_SRWLOCK *);
extern void *@_clfold_mutex;
extern @_clfold_scratch *@_clfold_pool;
__declspec(selectany) void *@_clfold_mutex = NULL;
__declspec(selectany) @_clfold_scratch *@_clfold_pool = NULL;
static inline void @_clfold_lock(void) {
  AcquireSRWLockExclusive((struct _RTL_SRWLOCK *)&@_clfold_mutex);
}
static inline void @_clfold_unlock(void) {
  ReleaseSRWLockExclusive((struct _RTL_SRWLOCK *)&@_clfold_mutex);
}
#else
extern pthread_mutex_t @_clfold_mutex;
extern @_clfold_scratch *@_clfold_pool;
__attribute__((weak)) pthread_mutex_t @_clfold_mutex = PTHREAD_MUTEX_INITIALIZER;
__attribute__((weak)) @_clfold_scratch *@_clfold_pool = NULL;
static inline void @_clfold_lock(void) { pthread_mutex_lock(&@_clfold_mutex); }
static inline void @_clfold_unlock(void) { pthread_mutex_unlock(&@_clfold_mutex); }
#endif
#ifdef __cplusplus
}
#endif
)";

constexpr llvm::StringRef lockedLaunch = R"(  if (!known->arguments)
    return @_clfold_launch(&known->plan, &call, NULL);
  @_clfold_lock();
  error = @_clfold_launch(&known->plan, &call, &@_clfold_pool);
  @_clfold_unlock();
  return error;
)";

constexpr llvm::StringRef lockedRelease = R"(  @_clfold_lock();
  @_clfold_free_scratch(&@_clfold_pool, context);
  @_clfold_unlock();
)";

constexpr llvm::StringRef planningForm = R"($$
typedef struct {
  const char *name;
  size_t required[3]; /* Its reqd_work_group_size tells which variant a kernel is from. */
  cl_uint arguments;  /* With the hidden ones; 0 if it has none of those. */
  @_clfold_plan plan;
$} @_clfold_entry;

$static const @_clfold_entry @_clfold_entries[] = {
$};

/* Leaves `*known` null for a kernel that has no plan. */
static inline cl_int @_clfold_find_entry(cl_command_queue queue, cl_kernel kernel,
    const @_clfold_entry **known) {
  char name[$];
  size_t length = 0, required[3], at;
  cl_uint arguments = 0;
  cl_device_id device;
  cl_int error = clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &length);
  name[0] = 0;
  if (error == CL_SUCCESS && length <= sizeof name)
    error = clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  if (error == CL_SUCCESS)
    error = clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof arguments, &arguments, NULL);
  if (error == CL_SUCCESS)
    error = clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
  if (error == CL_SUCCESS)
    error = clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                     sizeof required, required, NULL);
  if (error != CL_SUCCESS)
    return error;
  for (at = 0; at < sizeof @_clfold_entries / sizeof *@_clfold_entries; at++) {
    const @_clfold_entry *entry = &@_clfold_entries[at];
    if (strcmp(entry->name, name) != 0)
      continue;
$    if (memcmp(entry->required, required, sizeof required) == 0 &&
        (!entry->arguments || entry->arguments == arguments)) {
      *known = entry;
      return CL_SUCCESS;
    }
    error = CL_INVALID_KERNEL;
  }
  return error;
}

/* In place of clEnqueueNDRangeKernel, with the original sizes and arguments, for this program's
   kernels. A size that the kernel was not folded for gives CL_INVALID_WORK_GROUP_SIZE. */
static inline cl_int @_enqueue(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
    const size_t *offset, const size_t *global, const size_t *local, cl_uint wait_count,
    const cl_event *wait_list, cl_event *event) {
  const @_clfold_entry *known = NULL;
  @_clfold_call call;
  cl_int error = @_clfold_find_entry(queue, kernel, &known);
  if (error != CL_SUCCESS)
    return error;
  if (!known)
    return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count,
                                  wait_list, event);
  memset(&call, 0, sizeof call);
  call.queue = queue;
  call.kernel = kernel;
  call.dimensions = dimensions;
  call.offset = offset;
  call.global = global;
  call.local = local;
  call.wait_count = wait_count;
  call.wait_list = wait_list;
  call.event = event;
$}
$)";

/// Only for programs with winners.
constexpr llvm::StringRef tunedFields =
    R"(  int device;   /* Unless 0, the entry holds on this device alone. */
  int is_tuned; /* Only the folds for some devices have it. */
)";

constexpr llvm::StringRef tunedFilter =
    R"(    if ((entry->is_tuned && memcmp(entry->required, required, sizeof required) != 0) ||
        (entry->device && entry->device != @_clfold_device(device)))
      continue;
)";

/// Whether anything is spilled depends on the limit, and a host should build either way.
constexpr llvm::StringRef releaseForm = R"(
/* Frees the scratch that launches keep for spilled local memory, which keeps its context alive.
   NULL stands for all contexts. Launches that are still running are not disturbed. */
static inline void @_release_scratch(cl_context context) {
$}
)";

/// With the symbol in front of each of its names.
std::string copyLauncher(const std::string &symbol) {
  std::string text;
  for (llvm::StringRef line : llvm::split(launcherText.rtrim(), '\n')) {
    if (line.starts_with("/* NOLINT") || (line.empty() && text.ends_with("\n\n")))
      continue;
    for (char last = ' '; !line.empty(); line = line.drop_front()) {
      if (!llvm::isAlnum(last) && last != '_' && line.starts_with_insensitive("clfold_"))
        text += symbol + "_";
      text += last = line.front();
    }
    text += '\n';
  }
  return text;
}

struct HeaderEntry {
  std::string name;
  Size required; ///< Zeros if there is none.
  LaunchPlan plan;
  size_t device = 0; ///< As `deviceNumberOf` gives it.
  bool isTuned = false;
};

std::vector<HeaderEntry> listEntriesFor(const std::optional<HostDevice> &device,
                                        const std::vector<HostVariant> &variants) {
  std::vector<HeaderEntry> entries;
  for (const HostVariant &variant : llvm::make_filter_range(
           variants, [&](const HostVariant &each) { return each.device == device; }))
    for (const FoldedKernel &kernel : variant.allKernels()) {
      LaunchPlan plan = kernel.plan();
      Size required =
          plan.grouping == LaunchPlan::GroupSize::Folded ? plan.physical : Size{{0, 0, 0}};
      auto same = llvm::find_if(entries, [&](const HeaderEntry &entry) {
        return entry.name == kernel.name && entry.required == required;
      });
      if (same == entries.end()) {
        entries.push_back({kernel.name, required, std::move(plan)});
        continue;
      }
      // A slot may be larger than a kernel needs.
      if (plan.spills() && same->plan.spills())
        plan.slotBytes = same->plan.slotBytes = std::max(plan.slotBytes, same->plan.slotBytes);
      if (plan != same->plan)
        throw std::invalid_argument("two variants give '" + kernel.name +
                                    "' one physical size but different launches; make a header "
                                    "for each limit");
    }
  return entries;
}

/// A launch asks which device it is on only where a kernel's name and size leave its plan open.
std::vector<HeaderEntry> listEntries(const std::vector<HostVariant> &variants) {
  std::vector<HeaderEntry> entries = listEntriesFor(std::nullopt, variants);
  std::vector<HostDevice> devices = devicesOf(variants);
  for (auto [index, device] : llvm::enumerate(devices))
    for (HeaderEntry &own : listEntriesFor(device, variants)) {
      own.isTuned = true;
      auto same = llvm::find_if(entries, [&](const HeaderEntry &entry) {
        return entry.name == own.name && entry.required == own.required && !entry.device;
      });
      if (same != entries.end() && same->plan == own.plan)
        continue;
      own.device = same == entries.end() ? 0 : index + 1;
      entries.insert(same, std::move(own));
    }
  return entries;
}

/// Returns a pointer and a count for the elements, and appends their array.
std::string pointTo(const std::vector<uint64_t> &elements, size_t count, llvm::StringRef type,
                    const std::string &name, std::string &arrays) {
  if (elements.empty())
    return "NULL, 0";
  auto numbers = llvm::map_range(elements, [](uint64_t each) { return std::to_string(each); });
  arrays += llvm::join_items("", "static const ", type, " ", name, "[] = {",
                             llvm::join(numbers, ", "), "};\n");
  return name + ", " + std::to_string(count);
}

std::string initialiserOf(const HeaderEntry &entry, const std::string &symbol, size_t index,
                          bool hasDevices, std::string &arrays) {
  const LaunchPlan &plan = entry.plan;
  constexpr const char *groupings[] = {"folded", "as_launched", "irrelevant"};
  std::string prefix = symbol + "_clfold_";
  std::vector<uint64_t> extents;
  for (const Size &size : plan.sizes)
    llvm::append_range(extents, size.extents);
  std::string sizes = pointTo(extents, plan.sizes.size(), "size_t",
                              prefix + "sizes_" + std::to_string(index), arrays);
  std::string spilled = pointTo({plan.spilledArguments.begin(), plan.spilledArguments.end()},
                                plan.spilledArguments.size(), "cl_uint",
                                prefix + "spilled_" + std::to_string(index), arrays);
  // The host's size_t may have 32 bits.
  auto number = [](uint64_t value) {
    return value > UINT32_MAX ? "(size_t)-1" : std::to_string(value);
  };
  size_t hidden = plan.hiddenArguments().size();
  return "  {" +
         llvm::join_items(", ", stringLiteral(entry.name), braced(entry.required),
                          number(hidden ? plan.ownArguments + hidden : 0),
                          "{" + prefix + groupings[static_cast<size_t>(plan.grouping)], sizes,
                          number(plan.anyUpTo), braced(plan.physical), number(plan.isNonUniform),
                          number(plan.maxGroups), number(plan.slotBytes), spilled,
                          number(plan.ownArguments)) +
         "}" + (hasDevices ? ", " + number(entry.device) + ", " + number(entry.isTuned) : "") +
         "},\n";
}

} // namespace

std::string fillForm(llvm::StringRef form, const std::string &symbol,
                     std::initializer_list<std::string> parts) {
  const std::string *next = parts.begin();
  std::string text;
  for (char c : form)
    text += c == '@' ? symbol : c == '$' ? *next++ : std::string(1, c);
  return text;
}

std::string braced(const Size &size) {
  return "{" + std::to_string(size[0]) + ", " + std::to_string(size[1]) + ", " +
         std::to_string(size[2]) + "}";
}

bool needsLauncher(const std::vector<HostVariant> &variants) {
  auto isAlike = [](const FoldedKernel &one, const FoldedKernel &other) {
    return one.name == other.name && one.mapping.logical == other.mapping.logical;
  };
  return llvm::any_of(variants, [&](const HostVariant &variant) {
    return llvm::any_of(variant.allKernels(),
                        [](const FoldedKernel &kernel) { return !kernel.plan().isPlain(); }) ||
           (variant.device &&
            !std::ranges::equal(variant.kernels, variants.front().kernels, isAlike));
  });
}

std::string defineEnqueue(const std::vector<HostVariant> &variants, const std::string &symbol) {
  std::vector<HeaderEntry> entries = listEntries(variants);
  bool hasDevices = !devicesOf(variants).empty();
  size_t longestName = 0;
  bool hidesArguments = false;
  std::string arrays;
  std::string initialisers;
  for (auto [index, entry] : llvm::enumerate(entries)) {
    longestName = std::max(longestName, entry.name.size());
    hidesArguments |= !entry.plan.hiddenArguments().empty();
    initialisers += initialiserOf(entry, symbol, index, hasDevices, arrays);
  }
  auto filled = [&](llvm::StringRef form) { return fillForm(form, symbol, {}); };
  std::string nameBytes = std::to_string(longestName + 1);
  std::string release = fillForm(releaseForm, symbol,
                                 {filled(hidesArguments ? lockedRelease : "  (void)context;\n")});
  if (!needsLauncher(variants))
    return fillForm(scalingForm, symbol,
                    {nameBytes, LaunchPlan::scaleInC("global[d]", "logical", "physical[d]")}) +
           release;
  return fillForm(
      planningForm, symbol,
      {copyLauncher(symbol), filled(hidesArguments ? sharingForm : ""),
       filled(hasDevices ? tunedFields : ""), arrays, initialisers, nameBytes,
       filled(hasDevices ? tunedFilter : ""),
       filled(hidesArguments ? lockedLaunch
                             : "  return @_clfold_launch(&known->plan, &call, NULL);\n"),
       release});
}

} // namespace clfold
