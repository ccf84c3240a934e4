// The steps of host.c for launches that fail late, required sizes and command buffers.

static void setVariable(void) { REQUIRE(!putenv((char *)value)); }

/// A launch that has not run leaves the buffer empty.
static void reportUnlessLost(size_t local) {
  cl_uint first = 0;
  CHECK(clEnqueueReadBuffer(s->queue, s->out, CL_TRUE, 0, sizeof first, &first, 0, NULL, NULL));
  if (first)
    report(local, CL_SUCCESS);
  else
    printf("launch %zu: lost\n", local);
}

static void tryLaunch(void) {
  size_t local = atoi(value);
  setArguments(s, local);
  CHECK(enqueue(s, groupCount * local, local));
  clFinish(s->queue);
  reportUnlessLost(local);
}

static void tryWithEvent(void) {
  size_t local = atoi(value), global = groupCount * local;
  cl_event done = NULL;
  setArguments(s, local);
  CHECK(clEnqueueNDRangeKernel(s->queue, s->kernel, 1, NULL, &global, &local, 0, NULL, &done));
  clWaitForEvents(1, &done);
  reportUnlessLost(local);
  CHECK(clReleaseEvent(done));
}

static void tryAndDie(void) {
  size_t local = atoi(value);
  setArguments(s, local);
  CHECK(enqueue(s, groupCount * local, local));
  CHECK(clFinish(s->queue));
  _exit(0);
}

static void requiredSize(void) {
  size_t size[3];
  CHECK(clGetKernelWorkGroupInfo(kernelOf(s), NULL, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof size,
                                 size, NULL));
  printf("required: %zu %zu %zu\n", size[0], size[1], size[2]);
}

static cl_command_buffer_khr newCommands(void) {
  openQueue(s);
  cl_command_buffer_khr commands = EXTENSION(clCreateCommandBufferKHR)(1, &s->queue, NULL, &status);
  CHECK(status);
  return commands;
}

static cl_int record(cl_command_buffer_khr commands, size_t global, size_t local) {
  return EXTENSION(clCommandNDRangeKernelKHR)(commands, NULL, NULL, s->kernel, 1, NULL, &global,
                                              &local, 0, NULL, NULL, NULL);
}

static void runCommands(cl_command_buffer_khr commands) {
  CHECK(EXTENSION(clFinalizeCommandBufferKHR)(commands));
  CHECK(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL));
  CHECK(clFinish(s->queue));
  CHECK(EXTENSION(clReleaseCommandBufferKHR)(commands));
}

/// Each command keeps the arguments of its moment, and outlives the kernel and the program.
static void recordTwo(void) {
  size_t local = atoi(value);
  cl_command_buffer_khr commands = newCommands();
  CHECK(EXTENSION(clRetainCommandBufferKHR)(commands));
  CHECK(EXTENSION(clReleaseCommandBufferKHR)(commands));
  setArguments(s, local);
  cl_int error = record(commands, groupCount * local, local);
  if (error) {
    report(local, error);
    CHECK(EXTENSION(clReleaseCommandBufferKHR)(commands));
    return;
  }
  Session first = *s;
  CHECK(clRetainMemObject(first.out));
  setArguments(s, local);
  CHECK(record(commands, groupCount * local, local));
  replaceProgram(s, NULL);
  runCommands(commands);
  checkResult(&first, 0, local);
  CHECK(clReleaseMemObject(first.out));
  report(local, CL_SUCCESS);
}

/// One group of 64 and one of 36.
static void recordRagged(void) {
  cl_command_buffer_khr commands = newCommands();
  cl_uint words[101];
  setArguments(s, 64);
  CHECK(record(commands, 100, 64));
  runCommands(commands);
  CHECK(clEnqueueReadBuffer(s->queue, s->out, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL));
  for (cl_uint at = 0; at < 100; ++at)
    REQUIRE(words[at] == (at < 64 ? 63 - at : 163 - at) * factor + s->add + 100);
  REQUIRE(!words[100]);
}

/// The value holds the fields that may be updated.
static void recordMutable(void) {
  size_t local = 64, global = groupCount * local, told[2] = {0};
  cl_ulong properties[] = {CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, atoi(value), 0};
  cl_mutable_command_khr command = NULL;
  cl_kernel kernel = NULL;
  cl_command_buffer_khr commands = newCommands();
  setArguments(s, local);
  cl_int error = EXTENSION(clCommandNDRangeKernelKHR)(
      commands, NULL, properties, s->kernel, 1, NULL, &global, &local, 0, NULL, NULL, &command);
  if (error) {
    CHECK(EXTENSION(clReleaseCommandBufferKHR)(commands));
  } else {
    __auto_type ask = EXTENSION(clGetMutableCommandInfoKHR);
    CHECK(ask(command, CL_MUTABLE_DISPATCH_KERNEL_KHR, sizeof kernel, &kernel, NULL));
    CHECK(ask(command, CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR, sizeof *told, told, NULL));
    CHECK(ask(command, CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR, sizeof *told, told + 1, NULL));
    REQUIRE(kernel == s->kernel && told[0] == global && told[1] == local);
    runCommands(commands);
  }
  report(local, error);
}
