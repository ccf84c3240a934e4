#include "Builds.h"
#include "Cache.h"
#include "Callbacks.h"
#include "Compiler.h"
#include "Folds.h"
#include "Settings.h"

#include <algorithm>
#include <functional>
#include <set>
#include <sstream>

namespace clfold::layer {
namespace {

bool isInWord(unsigned char c) { return std::isalnum(c) || c == '_'; }

bool looksPredefined(const std::string &word) {
  return (word.starts_with("__") || word.starts_with("POCL_")) &&
         std::ranges::none_of(word, [](unsigned char c) { return std::islower(c); });
}

/// A name too many does no harm, so comments and strings need no care.
std::set<std::string> testedNames(const std::vector<std::string> &texts) {
  std::set<std::string> names{"__OPENCL_C_VERSION__", "__OPENCL_VERSION__"};
  for (const std::string &text : texts) {
    std::istringstream lines(text);
    bool continues = false;
    for (std::string line; std::getline(lines, line);) {
      size_t hash = line.find_first_not_of(" \t");
      size_t keyword = hash != std::string::npos && line[hash] == '#'
                           ? line.find_first_not_of(" \t", hash + 1)
                           : std::string::npos;
      bool isTest =
          continues || (keyword != std::string::npos && (line.compare(keyword, 2, "if") == 0 ||
                                                         line.compare(keyword, 4, "elif") == 0));
      continues = isTest && (line.ends_with('\\') || line.ends_with("\\\r"));
      std::ranges::replace_if(line, std::not_fn(isInWord), ' ');
      std::istringstream words(line);
      // The preprocessor's own operators cannot stand alone.
      for (std::string word; words >> word;)
        if ((isTest || looksPredefined(word)) &&
            !std::isdigit(static_cast<unsigned char>(word[0])) && word != "defined" &&
            !word.starts_with("__has_") && !word.starts_with("__is_") && word != "_Pragma" &&
            word != "__LINE__" && word != "__FILE__" && word != "__COUNTER__" &&
            !word.starts_with("__VA_") && !word.starts_with("__DATE") &&
            !word.starts_with("__TIME"))
          names.insert(word);
    }
  }
  return names;
}

constexpr const char *probeName = "clfold_probe";

/// A kernel that writes a line for each name, and at most `bytes` in all.
struct Probe {
  std::string source;
  std::string options;
  size_t bytes = 0;
};

Probe writeProbe(const std::set<std::string> &names, const std::string &options) {
  constexpr size_t roomForEach = 256;
  size_t bytes = names.size() * roomForEach;
  std::string source = "#define CLFOLD_QUOTE(x) #x\n#define CLFOLD_TEXT(x) "
                       "CLFOLD_QUOTE(x)\n__constant char clfold_text[] =\n";
  for (const std::string &name : names) {
    source.append("\"").append(name).append("\"\n#ifdef ").append(name);
    source.append("\n\"=\" CLFOLD_TEXT(").append(name).append(")\n#endif\n\"\\n\"\n");
  }
  source += std::string(";\n__kernel void ") + probeName +
            "(__global char *clfold_out) {\n"
            "  for (uint clfold_at = 0; clfold_at < " +
            std::to_string(bytes) +
            " && clfold_at < sizeof clfold_text; clfold_at++)\n"
            "    clfold_out[clfold_at] = clfold_text[clfold_at];\n}\n";
  return {std::move(source), options + " -w", bytes};
}

/// Empty if it fails.
std::string runHere(const Probe &probe, cl_context context, cl_device_id device) {
  std::string text(probe.bytes, '\0');
  std::string log;
  Owned<cl_program> program = buildProgram(context, {device}, probe.source, probe.options, log);
  Owned<cl_kernel> kernel(program ? next.clCreateKernel(program.get(), probeName, nullptr)
                                  : nullptr);
  // The program's own queue may be waiting for something that it does after this call.
  Owned<cl_command_queue> queue(kernel ? next.clCreateCommandQueue(context, device, 0, nullptr)
                                       : nullptr);
  Owned<cl_mem> buffer(
      queue ? next.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, text.size(), text.data(), nullptr)
            : nullptr);
  cl_mem handle = buffer.get();
  size_t one = 1;
  if (!buffer ||
      next.clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), static_cast<void *>(&handle)) ||
      next.clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &one, &one, 0, nullptr,
                                  nullptr) ||
      next.clEnqueueReadBuffer(queue.get(), handle, CL_TRUE, 0, text.size(), text.data(), 0,
                               nullptr, nullptr))
    return "";
  return text;
}

/// Another process has its own instance of the driver, which no callback of ours holds up.
std::optional<std::string> runElsewhere(const Probe &probe, cl_device_id device) {
  Record request;
  request.add("probe", probeName)
      .add("text", probe.source)
      .add("options", probe.options)
      .add("bytes", std::to_string(probe.bytes))
      .add("device", textOf(next.clGetDeviceInfo, device, CL_DEVICE_NAME))
      .add("driver", textOf(next.clGetDeviceInfo, device, CL_DRIVER_VERSION));
  Record answer = askClfold(request, now());
  if (answer.text("refusal").empty())
    return answer.text("text");
  tell(Event::Warning, "a callback cannot learn the device's macros: " + answer.text("refusal"));
  return std::nullopt;
}

} // namespace

std::optional<std::vector<std::string>> probeMacros(cl_context context, cl_device_id device,
                                                    const std::vector<std::string> &texts,
                                                    const std::string &options) {
  Probe probe = writeProbe(testedNames(texts), options);
  std::string key = keyOfBuild("macros", device, probe.source, probe.options);
  std::optional<std::string> text = readCache(key).value_or(Record()).text("text");
  if (text->empty()) {
    text = isInCallback() ? runElsewhere(probe, device) : runHere(probe, context, device);
    if (text && !text->empty())
      writeCache(key, Record().add("text", *text));
  }
  if (!text)
    return std::nullopt;
  std::vector<std::string> macros;
  std::istringstream lines(text->substr(0, text->rfind('\n') + 1));
  for (std::string line; std::getline(lines, line);)
    macros.push_back(line);
  return macros;
}

} // namespace clfold::layer
