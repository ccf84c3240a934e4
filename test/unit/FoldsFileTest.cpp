#include "clfold/FoldsFile/FoldsFile.h"
#include "clfold/Scratch/ScratchFolder.h"

#include <gtest/gtest.h>

#include <csignal>
#include <set>

#include <sys/wait.h>
#include <unistd.h>

namespace clfold {
namespace {

Record sourceWith(const std::string &text) {
  return Record().add("unit", Record().add("text", text).encode());
}

FoldsEntry questionAbout(const std::string &kernel) {
  return {Record().add("kernel", kernel), "", Record().add("device name", "Board")};
}

FoldsEntry answered(FoldsEntry entry, const std::string &text) {
  entry.answer.add("text", text);
  return entry;
}

TEST(FoldsFile, KeepsEveryByte) {
  std::string bytes;
  for (int byte = 0; byte < 256; ++byte)
    bytes += static_cast<char>(byte);
  for (const std::string &text : {bytes, std::string("caf\xc3\xa9"), sourceWith("x").encode()}) {
    FoldsFile file;
    addEntry(file, sourceWith(text), answered(questionAbout("k"), text));
    FoldsProgram read =
        parseFoldsFile(formatFoldsFile(file), "f").at(programIdOf(sourceWith(text)));
    EXPECT_EQ(read.entries.at(0).answer.text("text"), text);
    EXPECT_EQ(read.source.encode(), sourceWith(text).encode());
  }
}

TEST(FoldsFile, AnAnswerReplacesItsQuestionAndIsNotLostToALaterOne) {
  FoldsFile file;
  Record source = sourceWith("s");
  EXPECT_TRUE(addEntry(file, source, questionAbout("k")));
  EXPECT_FALSE(addEntry(file, source, questionAbout("k")));
  EXPECT_TRUE(addEntry(file, source, answered(questionAbout("k"), "fold")));
  const std::vector<FoldsEntry> &entries = file.at(programIdOf(source)).entries;
  EXPECT_EQ(entries.size(), 1U);
  addEntry(file, source, questionAbout("k"));
  EXPECT_EQ(entries.at(0).answer.text("text"), "fold");
}

/// Tells `acknowledgements` of each entry once it is written.
[[noreturn]] void writeForever(const std::string &path, int first, int acknowledgements) {
  for (int number = first;; ++number) {
    updateFoldsFile(path, [&](FoldsFile &file) {
      return addEntry(file, sourceWith("s"), answered(questionAbout(std::to_string(number)), "t"));
    });
    if (write(acknowledgements, &number, sizeof number) < 0)
      _exit(1);
  }
}

TEST(FoldsFile, KilledWritersLoseNoEntry) {
  ScratchFolder folder;
  std::string path = folder.path() / "folds.json";
  std::set<std::string> written;
  for (int round = 0; round < 5; ++round) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    std::array<pid_t, 3> writers{};
    for (int at = 0; at < 3; ++at) {
      writers[at] = fork();
      if (writers[at] == 0)
        writeForever(path, (3 * round + at) * 10'000, ends[1]);
    }
    close(ends[1]);
    for (int number = 0, count = 0; read(ends[0], &number, sizeof number) > 0;) {
      written.insert(std::to_string(number));
      if (++count == 6)
        for (pid_t writer : writers)
          kill(writer, SIGKILL);
    }
    close(ends[0]);
    for (pid_t writer : writers)
      waitpid(writer, nullptr, 0);
  }
  ASSERT_GE(written.size(), 30U);
  FoldsFile file = readFoldsFile(path);
  for (const FoldsEntry &entry : file.begin()->second.entries)
    written.erase(entry.question.text("kernel"));
  EXPECT_TRUE(written.empty());
}

} // namespace
} // namespace clfold
