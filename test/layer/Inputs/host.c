// An OpenCL program that knows nothing of clfold. Each argument, NAME or NAME=VALUE, is one step.
// A wrong result or an unexpected error ends it with status 1.
#include "session.h"

#include <CL/cl_ext.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

static Session session;
static Session *const s = &session;
static const char *value;

static void setSource(void) {
  sourcePath = value;
  replaceProgram(s, NULL);
}
static void setOptions(void) { buildOptions = value; }
static void setPlatform(void) { platformName = value; }
static void setFactor(void) { factor = atoi(value); }
static void build(void) { programOf(s); }
static void shell(void) { REQUIRE(system(value) == 0); }
static void changeFolder(void) { REQUIRE(chdir(value) == 0); }

static void rebuild(void) {
  dropKernel(s);
  CHECK(clBuildProgram(s->program, 0, NULL, buildOptions, NULL, NULL));
}

static void limits(void) {
  size_t group = 0, own = 0, unnamed = 0, extents[3];
  cl_kernel kernel = kernelOf(s);
  CHECK(clGetDeviceInfo(s->device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group, &group, NULL));
  CHECK(clGetDeviceInfo(s->device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof extents, extents, NULL));
  cl_kernel_work_group_info name = CL_KERNEL_WORK_GROUP_SIZE;
  CHECK(clGetKernelWorkGroupInfo(kernel, s->device, name, sizeof own, &own, NULL));
  CHECK(clGetKernelWorkGroupInfo(kernel, NULL, name, sizeof unnamed, &unnamed, NULL));
  REQUIRE(own == unnamed);
  printf("device %zu, extents %zu %zu %zu, kernel %zu\n", group, extents[0], extents[1], extents[2],
         own);
}

static void report(size_t local, cl_int error) {
  if (error) {
    printf("launch %zu: error %d\n", local, error);
    return;
  }
  checkResult(s, 0, local);
  printf("launch %zu: right\n", local);
}

static void launch(void) {
  size_t local = atoi(value);
  setArguments(s, local);
  report(local, enqueue(s, groupCount * local, local));
}

/// For a kernel that requires the size.
static void launchWithoutSize(void) {
  size_t local = atoi(value);
  setArguments(s, local);
  report(local, enqueue(s, groupCount * local, 0));
}

/// A prime global size leaves a small device only groups of one.
static void anySize(void) {
  cl_uint words[97];
  setArguments(s, 97);
  CHECK(enqueue(s, 97, 0));
  CHECK(clEnqueueReadBuffer(s->queue, s->out, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL));
  for (cl_uint at = 0; at < 97; ++at)
    REQUIRE(words[at] == at * factor + s->add + 97);
}

static void offset(void) {
  size_t start = 37, local = value && *value ? atoi(value) : 64, global = groupCount * local;
  setArguments(s, local);
  CHECK(clEnqueueNDRangeKernel(s->queue, s->kernel, 1, &start, &global, &local, 0, NULL, NULL));
  checkResult(s, start, local);
}

/// What is set once must reach the fold of every size, whichever ran last.
static void changeOneArgument(void) {
  setArguments(s, 100);
  for (int round = 0; round < 4; ++round) {
    size_t local = round % 2 ? 100 : 64;
    cl_uint zero = 0;
    if (round == 2)
      CHECK(clSetKernelArg(s->kernel, 2, sizeof s->add, (++s->add, &s->add)));
    REQUIRE(clSetKernelArg(s->kernel, 3, sizeof zero, &zero) == CL_INVALID_ARG_INDEX);
    REQUIRE(clSetKernelArg(s->kernel, 2, 1, &zero) == CL_INVALID_ARG_SIZE);
    CHECK(clEnqueueFillBuffer(s->queue, s->out, &zero, 4, 0, 4 * bufferWords, 0, NULL, NULL));
    CHECK(enqueue(s, groupCount * local, local));
    checkResult(s, 0, local);
  }
}

static void events(void) {
  size_t local = 64, global = groupCount * local;
  setArguments(s, local);
  cl_event gate = clCreateUserEvent(s->context, NULL), done = NULL;
  CHECK(clEnqueueNDRangeKernel(s->queue, s->kernel, 1, NULL, &global, &local, 1, &gate, &done));
  // The launch has the arguments of its own moment.
  cl_uint later = 0;
  CHECK(clSetKernelArg(s->kernel, 2, sizeof later, &later));
  CHECK(clFlush(s->queue));
  cl_int state = 0;
  cl_command_type type = 0;
  cl_command_queue queue = NULL;
  CHECK(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
  CHECK(clGetEventInfo(done, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
  CHECK(clGetEventInfo(done, CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL));
  REQUIRE(state > CL_RUNNING && type == CL_COMMAND_NDRANGE_KERNEL && queue == s->queue);
  // The pending launch outlives all that it was made from.
  replaceProgram(s, NULL);
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(clWaitForEvents(1, &done));
  cl_ulong start = 0, end = 0;
  CHECK(clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
  CHECK(clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
  REQUIRE(start && end >= start);
  checkResult(s, 0, local);
  CHECK(clReleaseEvent(gate));
  CHECK(clReleaseEvent(done));
}

static void sharedMemory(void) {
  setArguments(s, 64);
  size_t bytes = bufferWords * sizeof(cl_uint);
  cl_uint *words = clSVMAlloc(s->context, CL_MEM_READ_WRITE, bytes, 0), zero = 0;
  CHECK(clEnqueueSVMMemFill(s->queue, words, &zero, sizeof zero, bytes, 0, NULL, NULL));
  CHECK(clSetKernelArgSVMPointer(s->kernel, 0, words));
  CHECK(enqueue(s, groupCount * 64, 64));
  CHECK(clEnqueueSVMMap(s->queue, CL_TRUE, CL_MAP_READ, words, bytes, 0, NULL, NULL));
  checkWords(s, words, 0, 64);
  CHECK(clEnqueueSVMUnmap(s->queue, words, 0, NULL, NULL));
  CHECK(clFinish(s->queue));
  clSVMFree(s->context, words);
}

/// For turn.cl, which reads one column to the left, through a sampler that clamps to the edge.
static void image(void) {
  enum { width = 16, height = 8 };
  REQUIRE(s->kernel = clCreateKernel(programOf(s), "turn", NULL));
  cl_uint pixels[height][width][4] = {0}, words[height][width];
  for (int at = 0; at < width * height; ++at)
    pixels[at / width][at % width][0] = at + 1;
  cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT32};
  cl_image_desc shape = {
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
  cl_mem in = clCreateImage(s->context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels, NULL);
  cl_sampler_properties properties[] = {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE,
                                        CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP_TO_EDGE, 0};
  cl_sampler sampler = clCreateSamplerWithProperties(s->context, properties, NULL);
  CHECK(clSetKernelArg(s->kernel, 0, sizeof s->out, &s->out));
  CHECK(clSetKernelArg(s->kernel, 1, sizeof in, &in));
  CHECK(clSetKernelArg(s->kernel, 2, sizeof sampler, &sampler));
  size_t global[] = {width, height}, local[] = {8, 4};
  CHECK(clEnqueueNDRangeKernel(s->queue, s->kernel, 2, NULL, global, local, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(s->queue, s->out, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL));
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      REQUIRE(words[y][x] == pixels[y ^ 3][(x ^ 7) ? (x ^ 7) - 1 : 0][0]);
  CHECK(clReleaseSampler(sampler));
  CHECK(clReleaseMemObject(in));
}

static void counts(void) {
  cl_uint ofKernel = 0, ofProgram = 0;
  cl_program owner = NULL;
  CHECK(clGetKernelInfo(kernelOf(s), CL_KERNEL_REFERENCE_COUNT, sizeof ofKernel, &ofKernel, NULL));
  CHECK(clGetKernelInfo(s->kernel, CL_KERNEL_PROGRAM, sizeof owner, &owner, NULL));
  CHECK(clGetProgramInfo(owner, CL_PROGRAM_REFERENCE_COUNT, sizeof ofProgram, &ofProgram, NULL));
  REQUIRE(!s->program || owner == s->program);
  printf("references: kernel %u, program %u\n", ofKernel, ofProgram);
}

/// Only the kernel keeps the program alive, which is then taken back from it.
static void juggleReferences(void) {
  CHECK(clRetainKernel(kernelOf(s)));
  CHECK(clRetainProgram(s->program));
  CHECK(clReleaseKernel(s->kernel));
  CHECK(clReleaseProgram(s->program));
  CHECK(clReleaseProgram(s->program));
  CHECK(clGetKernelInfo(s->kernel, CL_KERNEL_PROGRAM, sizeof s->program, &s->program, NULL));
  CHECK(clRetainProgram(s->program));
  dropKernel(s);
}

static cl_uint contextReferences(void) {
  cl_uint count = 0;
  CHECK(clGetContextInfo(s->context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL));
  return count;
}

/// The driver lets go of finished launches in its own time.
static void awaitContextReferences(cl_uint expected) {
  for (int tries = 0; contextReferences() != expected; usleep(10000))
    REQUIRE(++tries < 3000);
}

static void launchKeepingCount(void) {
  setArguments(s, atoi(value));
  cl_uint before = contextReferences();
  launch();
  awaitContextReferences(before);
}

static void releaseAll(void) {
  replaceProgram(s, NULL);
  CHECK(clReleaseMemObject(s->out));
  CHECK(clReleaseCommandQueue(s->queue));
  awaitContextReferences(1);
  CHECK(clReleaseContext(s->context));
  *s = (Session){0};
}

static void mistakes(void) {
  size_t local[] = {64, 1, 1, 1}, global[] = {192, 1, 1, 1};
  Session other = {0};
  openQueue(&other);
  dropKernel(s);
  kernelOf(s);
  printf("no arguments: %d\n", enqueue(s, 192, 64));
  for (int round = 0; round < 2; ++round) {
    setArguments(s, 64);
    printf("remainder: %d %d, ", enqueue(s, 100, 64), enqueue(s, 100, 8));
    printf("dimensions: %d, ",
           clEnqueueNDRangeKernel(s->queue, s->kernel, 4, NULL, global, local, 0, NULL, NULL));
    printf("other context: %d, ",
           clEnqueueNDRangeKernel(other.queue, s->kernel, 1, NULL, global, local, 0, NULL, NULL));
    printf("queue: %d\n",
           clEnqueueNDRangeKernel(NULL, s->kernel, 1, NULL, global, local, 0, NULL, NULL));
    launchAndCheck(s, 64);
  }
  closeSession(&other);
}

static void allKernels(void) {
  dropKernel(s);
  CHECK(clCreateKernelsInProgram(programOf(s), 1, &s->kernel, NULL));
}

/// The clone has the arguments of that moment, and outlives the original.
static void cloneKernel(void) {
  setArguments(s, 64);
  cl_kernel clone = clCloneKernel(s->kernel, &status);
  CHECK(status);
  cl_uint later = 0;
  CHECK(clSetKernelArg(s->kernel, 2, sizeof later, &later));
  dropKernel(s);
  s->kernel = clone;
  report(64, enqueue(s, groupCount * 64, 64));
}

static void CL_CALLBACK createKernel(cl_program program, void *kernel) {
  *(cl_kernel *)kernel = clCreateKernel(program, "mirror", NULL);
}

/// Links the unit that `value` names with the source. Both can include embedded.h as factor.h.
static void linkWith(void(CL_CALLBACK *notify)(cl_program, void *)) {
  const char *name = "factor.h";
  cl_program header = programFrom(s, "embedded.h");
  cl_program units[] = {programFrom(s, value), programFrom(s, sourcePath)};
  for (int at = 0; at < 2; ++at)
    CHECK(clCompileProgram(units[at], 0, NULL, buildOptions, 1, &header, &name, NULL, NULL));
  CHECK(clReleaseProgram(header));
  replaceProgram(s, NULL);
  s->program =
      clLinkProgram(s->context, 0, NULL, "", 2, units, notify, notify ? &s->kernel : NULL, &status);
  CHECK(status);
  REQUIRE(!notify || s->kernel);
  for (int at = 0; at < 2; ++at)
    CHECK(clReleaseProgram(units[at]));
}
static void linkUnits(void) { linkWith(NULL); }
static void linkWithCallback(void) { linkWith(createKernel); }

static void saveBinary(void) {
  size_t size = 0;
  CHECK(clGetProgramInfo(programOf(s), CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  unsigned char *bytes = malloc(size);
  CHECK(clGetProgramInfo(s->program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
  FILE *file = fopen(value, "wb");
  REQUIRE(file && fwrite(bytes, 1, size, file) == size && !fclose(file));
  free(bytes);
}

/// If the binary is rejected, later steps build from source.
static void loadBinary(void) {
  openQueue(s);
  size_t size = 0;
  const unsigned char *bytes = (unsigned char *)readFile(value, &size);
  cl_int own = 1, error = 1;
  replaceProgram(s,
                 clCreateProgramWithBinary(s->context, 1, &s->device, &size, &bytes, &own, &error));
  free((void *)bytes);
  REQUIRE(own == error && !s->program == !!error);
  if (error)
    printf("binary: error %d\n", error);
  else
    CHECK(clBuildProgram(s->program, 0, NULL, "", NULL, NULL));
}

/// Builds for every device of the platform, and launches on each.
static void devices(void) {
  cl_platform_id platform = NULL;
  cl_device_id all[2];
  cl_uint count = 0;
  CHECK(clGetDeviceInfo(findPocl(), CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, all, &count));
  REQUIRE(count == 2 && (s->context = clCreateContext(NULL, 2, all, NULL, NULL, NULL)));
  for (int round = 0; round < 4; ++round) {
    if (s->queue)
      CHECK(clReleaseCommandQueue(s->queue));
    s->queue = NULL;
    s->device = all[round % 2];
    openQueue(s);
    launchAndCheck(s, 64);
  }
}

static void *work(void *start) {
  Session *own = start;
  openQueue(own);
  for (int round = 0; round < 40; ++round) {
    size_t limit = 0;
    CHECK(clGetKernelWorkGroupInfo(kernelOf(own), own->device, CL_KERNEL_WORK_GROUP_SIZE,
                                   sizeof limit, &limit, NULL));
    REQUIRE(limit == 256);
    launchAndCheck(own, round % 3 ? 64 : 8);
    if (round % 4 == 3)
      dropKernel(own);
  }
  closeSession(own);
  return NULL;
}

/// Four threads share a context and a program, and two have their own.
static void threads(void) {
  enum { count = 6, sharing = 4 };
  pthread_t running[count];
  Session sessions[count];
  programOf(s);
  for (int at = 0; at < count; ++at) {
    sessions[at] = (Session){.device = s->device, .add = 1000 * at};
    if (at < sharing) {
      CHECK(clRetainContext(sessions[at].context = s->context));
      CHECK(clRetainProgram(sessions[at].program = s->program));
    }
    REQUIRE(!pthread_create(&running[at], NULL, work, &sessions[at]));
  }
  for (int at = 0; at < count; ++at)
    REQUIRE(!pthread_join(running[at], NULL));
}

static void *launchInTurn(void *unused) {
  const size_t sizes[] = {64, 64, 64, 100, 8};
  for (int round = 0; round < 20; ++round)
    CHECK(enqueue(s, groupCount * sizes[round % 5], sizes[round % 5]));
  // Whichever thread ends last overwrites all that the others wrote.
  CHECK(enqueue(s, groupCount * 100, 100));
  return unused;
}

/// Threads may launch one kernel at once, as long as none sets an argument.
static void shareKernel(void) {
  enum { count = 4 };
  pthread_t running[count];
  for (int round = 0; round < 3; ++round) {
    setArguments(s, 100);
    for (int at = 0; at < count; ++at)
      REQUIRE(!pthread_create(&running[at], NULL, launchInTurn, NULL));
    for (int at = 0; at < count; ++at)
      REQUIRE(!pthread_join(running[at], NULL));
    checkResult(s, 0, 100);
  }
}

static void *extension(const char *name) {
  cl_platform_id platform = NULL;
  CHECK(clGetDeviceInfo(findPocl(), CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
  void *address = clGetExtensionFunctionAddressForPlatform(platform, name);
  REQUIRE(address);
  return address;
}
#define EXTENSION(name) ((__typeof__(&name))extension(#name))

static void lookUp(void) { extension(value); }

/// The functions are looked up only after the arguments have been set.
static void commandBuffer(void) {
  size_t local = atoi(value), global = groupCount * local;
  setArguments(s, local);
  cl_command_buffer_khr commands = EXTENSION(clCreateCommandBufferKHR)(1, &s->queue, NULL, &status);
  CHECK(status);
  CHECK(EXTENSION(clCommandNDRangeKernelKHR)(commands, NULL, NULL, s->kernel, 1, NULL, &global,
                                             &local, 0, NULL, NULL, NULL));
  CHECK(EXTENSION(clFinalizeCommandBufferKHR)(commands));
  CHECK(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL));
  CHECK(clFinish(s->queue));
  report(local, CL_SUCCESS);
  CHECK(EXTENSION(clReleaseCommandBufferKHR)(commands));
}

static void armInfo(void) {
  size_t word = atoi(value);
  CHECK(EXTENSION(clSetKernelExecInfoARM)(kernelOf(s), CL_KERNEL_EXEC_INFO_SVM_PTRS_ARM,
                                          sizeof word, &word));
}

static sem_t hasCalledBack;
static cl_int callbackStatus;

static void CL_CALLBACK launchOnEvent(cl_event event, cl_int state, void *data) {
  REQUIRE(event && state == CL_COMPLETE && data == s);
  callbackStatus = enqueue(s, groupCount * atoi(value), atoi(value));
  sem_post(&hasCalledBack);
}

/// Has one of the driver's threads call back, and waits for its signal. The alarm ends a deadlock.
static void awaitCallback(size_t local, void(CL_CALLBACK *callback)(cl_event, cl_int, void *)) {
  cl_uint zero = 0;
  setArguments(s, local);
  REQUIRE(!sem_init(&hasCalledBack, 0, 0));
  cl_event gate = clCreateUserEvent(s->context, NULL), filled = NULL;
  CHECK(clEnqueueFillBuffer(s->queue, s->out, &zero, 4, 0, 4, 1, &gate, &filled));
  CHECK(clSetEventCallback(filled, CL_COMPLETE, callback, s));
  alarm(600);
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(clFlush(s->queue));
  REQUIRE(!sem_wait(&hasCalledBack));
  CHECK(clReleaseEvent(gate));
  CHECK(clReleaseEvent(filled));
}

static void launchFromCallback(void) {
  awaitCallback(atoi(value), launchOnEvent);
  report(atoi(value), callbackStatus);
}

static void CL_CALLBACK launchLater(cl_event event, cl_int state, void *data) {
  REQUIRE(!sem_post(&hasCalledBack));
  // By then the main thread is probably waiting for this one's device; the result is the same if
  // not.
  sleep(3);
  launchOnEvent(event, state, data);
}

/// The main thread and a callback launch at once.
static void launchBesideCallback(void) {
  size_t local = atoi(value);
  awaitCallback(local, launchLater);
  CHECK(enqueue(s, groupCount * local, local));
  REQUIRE(!sem_wait(&hasCalledBack));
  report(local, callbackStatus);
}

#include "drivers.h"
#include "plans.h"
#include "widths.h"

static const struct {
  const char *name;
  void (*run)(void);
} steps[] = {{"source", setSource},
             {"options", setOptions},
             {"factor", setFactor},
             {"build", build},
             {"rebuild", rebuild},
             {"shell", shell},
             {"cd", changeFolder},
             {"limits", limits},
             {"launch", launch},
             {"launch-without-size", launchWithoutSize},
             {"any-size", anySize},
             {"offset", offset},
             {"change-one-argument", changeOneArgument},
             {"events", events},
             {"svm", sharedMemory},
             {"image", image},
             {"counts", counts},
             {"launch-keeping-count", launchKeepingCount},
             {"juggle-references", juggleReferences},
             {"release-all", releaseAll},
             {"mistakes", mistakes},
             {"all-kernels", allKernels},
             {"clone", cloneKernel},
             {"link", linkUnits},
             {"link-with-callback", linkWithCallback},
             {"save", saveBinary},
             {"load", loadBinary},
             {"devices", devices},
             {"look-up", lookUp},
             {"command-buffer", commandBuffer},
             {"arm-info", armInfo},
             {"record", recordTwo},
             {"record-ragged", recordRagged},
             {"record-mutable", recordMutable},
             {"try", tryLaunch},
             {"try-with-event", tryWithEvent},
             {"try-and-die", tryAndDie},
             {"set", setVariable},
             {"required", requiredSize},
             {"callback", launchFromCallback},
             {"beside-callback", launchBesideCallback},
             {"platform", setPlatform},
             {"behind-gate", launchBehindGate},
             {"null-buffer", useNullBuffer},
             {"built", checkBuilt},
             {"build-with-callback", buildWithCallback},
             {"blind", useBlind},
             {"ragged", launchRagged},
             {"sizes", launchSizes},
             {"room", launchWithRoom},
             {"without-size", launchUnsized},
             {"task", launchTask},
             {"local-memory", localMemory},
             {"hidden-arguments", hiddenArguments},
             {"span", span},
             {"overlap", overlap},
             {"plain-references", plainReferences},
             {"device-sub-groups", deviceSubGroups},
             {"kernel-sub-groups", kernelSubGroups},
             {"as-told", launchAsTold},
             {"keeps-build", keepsBuild},
             {"link-library", linkLibrary},
             {"threads", threads},
             {"share-kernel", shareKernel}};

int main(int count, char **words) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  for (int word = 1; word < count; ++word) {
    const char *name = strsep(&words[word], "=");
    value = words[word];
    size_t at = 0;
    while (strcmp(steps[at].name, name))
      REQUIRE(++at < sizeof steps / sizeof *steps);
    steps[at].run();
  }
  closeSession(s);
}
