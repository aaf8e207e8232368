// A driver gets back exactly what it gave, or nothing.
#include "vulkan/pipeline_folder.hpp"

#include <gmock/gmock.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <thread>
#include <vector>

#include "support/cases.hpp"

namespace onegpu::vk {
namespace {

namespace fs = std::filesystem;

class KeptPipelines : public testing::Test {
 protected:
  [[nodiscard]] std::vector<fs::path> files() const {
    return {fs::directory_iterator(path), fs::directory_iterator()};
  }

  const app::test::Folder temporary;
  const fs::path path = temporary.path("new/folder");
  const std::string data = std::string("code\n\0more\r\n", 12);
  PipelineFolder folder{path};
};

TEST_F(KeptPipelines, ComeBackUnderTheirOwnIdentityAlone) {
  EXPECT_EQ(folder.load("one"), "");
  folder.save("one", data);
  EXPECT_EQ(PipelineFolder(path).load("one"), data);
  EXPECT_EQ(folder.load("another"), "");
}

TEST_F(KeptPipelines, ThatAreCutFlippedOrLengthenedAreNotUsed) {
  folder.save("one", data);
  const fs::path file = files().at(0);
  std::ifstream whole(file, std::ios::binary);
  const std::string sound(std::istreambuf_iterator<char>(whole), {});
  const auto loaded_from = [&](const std::string& content) {
    std::ofstream(file, std::ios::binary) << content;
    return folder.load("one");
  };
  for (std::size_t at = 0; at < sound.size(); ++at) {
    std::string flipped = sound;
    flipped[at] ^= 1;
    EXPECT_EQ(loaded_from(flipped), "") << at;
    EXPECT_EQ(loaded_from(sound.substr(0, at)), "") << at;
  }
  EXPECT_EQ(loaded_from(sound + "x"), "");
  EXPECT_EQ(loaded_from(sound), data);
}

TEST_F(KeptPipelines, AreWholeWhileOthersWriteThem) {
  const std::vector<std::string> versions{std::string(100000, 'a'), std::string(70000, 'b')};
  std::vector<std::jthread> writers;
  for (const std::string& version : versions) {
    writers.emplace_back([&] {
      PipelineFolder own(path);
      for (int turn = 0; turn < 50; ++turn) {
        own.save("one", version);
        EXPECT_THAT(own.load("one"), testing::AnyOfArray(versions));
      }
    });
  }
  writers.clear();
  EXPECT_EQ(files().size(), 1);
}

TEST_F(KeptPipelines, GiveWayOldestFirstAndSpareOtherFiles) {
  const std::string large(1000, 'x');
  folder.save("old", large);
  std::ofstream(path / "notes.txt") << large;
  for (const fs::path& file : files()) {
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
  }
  folder.save("recent", large);
  PipelineFolder(path, 1500).save("new", data);
  EXPECT_EQ(folder.load("old"), "");
  EXPECT_EQ(folder.load("recent"), large);
  EXPECT_TRUE(fs::exists(path / "notes.txt"));
}

TEST_F(KeptPipelines, InAFolderThatCannotBeMadeAreOnlyMissed) {
  PipelineFolder blocked(temporary.write("file", "text") + "/below");
  blocked.save("one", data);
  EXPECT_EQ(blocked.load("one"), "");
}

}  // namespace
}  // namespace onegpu::vk
