#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <random>

#include "base/error.h"
#include "format/setting_keys.h"
#include "format/setting_values.h"
#include "launch/executable.h"
#include "launch/installation.h"
#include "launch/outcome.h"
#include "launch/process.h"
#include "launch/program.h"
#include "launch/twin.h"

namespace fp {
namespace {

namespace fs = std::filesystem;
using Strings = std::vector<std::string>;

template <class Action>
testing::AssertionResult refuses(const Action& action, std::string_view saying) {
  try {
    action();
  } catch (const Error& error) {
    if (std::string_view(error.what()).contains(saying)) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it said: " << error.what();
  }
  return testing::AssertionFailure() << "it was accepted";
}

class InFolder : public testing::Test {
 protected:
  InFolder() {
    std::string pattern = fs::temp_directory_path() / "launch-XXXXXX";
    root_ = fs::canonical(mkdtemp(pattern.data()));
  }
  ~InFolder() override { fs::remove_all(root_); }

  fs::path write(const std::string& name, const std::string& content) const {
    fs::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name, std::ios::binary) << content;
    return root_ / name;
  }

  fs::path root_;
};

TEST(SettingValues, ReadsSizesAsPeopleTypeThem) {
  EXPECT_EQ(read_size("s", "4096"), 4096u);
  EXPECT_EQ(read_size("s", "64k"), 65536u);
  EXPECT_EQ(read_size("s", " 64 mb "), 64 * kMiB);
  EXPECT_EQ(read_size("s", "1.5GiB"), 1536 * kMiB);
  for (const char* bad : {"", "0", "-1M", "M", "1X", "1Mi", "1ib", "nan", "inf", "1e9", "9999T"}) {
    EXPECT_TRUE(refuses([&] { read_size("--budget", bad); }, "--budget must be a size")) << bad;
  }
}

TEST(SettingValues, ReadsKeys) {
  EXPECT_EQ(read_key("k", "f12"), 0x7bu);
  EXPECT_EQ(read_key("k", "p"), uint32_t{'P'});
  EXPECT_EQ(read_key("k", "None"), 0u);
  EXPECT_TRUE(refuses([] { read_key("k", "F25"); }, "F1 to F24"));
}

TEST(SettingValues, AnyListSurvivesJoining) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 500; ++round) {
    Strings items(random() % 4);
    for (std::string& item : items) {
      for (auto length = 1 + random() % 5; length > 0; --length) item += "a ,\\"[random() % 4];
    }
    EXPECT_EQ(split_list(join_list(items)), items);
  }
}

TEST(SettingKeys, HigherLayersWinAndReachTheStandin) {
  const std::array<Settings, 3> layers = {
      Settings{{"whole-run", {"true"}, "file"}, {"budget", {"1G"}, "file"}, {"key", {"P"}, "file"}},
      settings_in_environment({{"FRAMEPROOF_BUDGET", "2G"},
                               {"FRAMEPROOF_KIND", "Target, present"},
                               {"FRAMEPROOF_CACHE", "not a setting"}}),
      Settings{{"frame", {"7"}, "--frame"}, {"marker", {"a,b", "c"}, "--marker"}}};
  const CaptureSettings settings =
      resolve_settings(settings_in_environment(settings_as_environment(merge_settings(layers))));
  EXPECT_FALSE(settings.whole_run);
  EXPECT_EQ(settings.frame, 7u);
  EXPECT_EQ(settings.budget, 2048 * kMiB);
  EXPECT_EQ(settings.key, "P");
  EXPECT_EQ(settings.filter.kinds, (Strings{"target", "present"}));
  EXPECT_EQ(settings.filter.markers, (Strings{"a,b", "c"}));
}

TEST(SettingKeys, RefusesWhatIsWrong) {
  const auto resolves = [](const Environment& variables) {
    return [=] { resolve_settings(settings_in_environment(variables)); };
  };
  EXPECT_TRUE(refuses(resolves({{"FRAMEPROOF_BUGDET", "1G"}}), "mean FRAMEPROOF_BUDGET?"));
  EXPECT_TRUE(refuses(resolves({{"FRAMEPROOF_FRAMES", "65"}}), "from 1 to 64"));
  EXPECT_TRUE(refuses(resolves({{"FRAMEPROOF_FRAME", "0"}}), "FRAMEPROOF_FRAME must"));
  EXPECT_TRUE(refuses(resolves({{"FRAMEPROOF_KIND", "colour"}}), "not 'colour'"));
  EXPECT_TRUE(refuses(resolves({{"FRAMEPROOF_SHADER", "xyz"}}), "hexadecimal"));
  EXPECT_TRUE(
      refuses(resolves({{"FRAMEPROOF_FRAME", "3"}, {"FRAMEPROOF_WHOLE_RUN", "1"}}), "contradict"));
}

using SettingsFile = InFolder;

TEST_F(SettingsFile, ReadsWhatNotepadSaves) {
  write("Frameproof.TOML",
        "\xef\xbb\xbf# mine\r\n\r\nWhole_Run = true\r\nmarker = ['a,b', \"c\"]\r\nfolder = "
        "'out'\r\n");
  const CaptureSettings settings = resolve_settings(settings_in_folder(root_));
  EXPECT_TRUE(settings.whole_run);
  EXPECT_EQ(settings.filter.markers, (Strings{"a,b", "c"}));
  EXPECT_EQ(settings.folder, root_ / "out");
}

TEST_F(SettingsFile, ReadsWhatPowerShellSaves) {
  std::string utf16 = "\xff\xfe";
  for (const char letter : std::string("frame = 9\r\n")) utf16 += {letter, '\0'};
  write("frameproof.toml", utf16);
  EXPECT_EQ(resolve_settings(settings_in_folder(root_)).frame, 9u);
}

TEST_F(SettingsFile, NamesEachFault) {
  std::string dotted;
  for (int i = 0; i < 5000; ++i) dotted += "a.";
  const std::pair<std::string, std::string> cases[] = {
      {"\nbudgit = 1", "line 2: 'budgit' is not a setting; the nearest is 'budget'"},
      {"frame = ", "line 1"},
      {"frame = [1]", "must be text in quotes"},
      {"frame = -1", "line 1: frame must be a whole number"},
      {"quit = true\nQUIT = false", "set twice"},
      {"kind = " + std::string(5000, '['), "nest"},
      {dotted + "a = 1", "dots"},
      {std::string(20000, '\n'), "larger than"}};
  for (const auto& [content, message] : cases) {
    write("frameproof.toml", content);
    EXPECT_TRUE(refuses([&] { resolve_settings(settings_in_folder(root_)); }, message));
  }
}

TEST(Twin, AddsToOverrides) {
  EXPECT_EQ(with_dll_overrides("a=b"), "a=b;d3d12,d3d12core,dxgi=n,b");
  EXPECT_TRUE(prefers_native(with_dll_overrides("dxgi=b;"), "dxgi"));
  EXPECT_TRUE(prefers_native("x=b;*DXGI.dll=native", "dxgi"));
  EXPECT_FALSE(prefers_native("dxgi=n;d3d12,dxgi=b,n", "dxgi"));
  EXPECT_FALSE(prefers_native("d3d12core=n;d3d12", "d3d12"));
  EXPECT_EQ(windows_path("/a b/c"), "Z:\\a b\\c");
  EXPECT_TRUE(refuses([] { windows_path("/why?"); }, "character ?"));
}

TEST(Process, QuotesForWindows) {
  EXPECT_EQ(windows_command_line({"a\\b", "", "c d\\", "e\\\"f"}), R"(a\b "" "c d\\" "e\\\"f")");
}

TEST(Outcome, NamesTheCause) {
  const auto why = [](StandinProgress progress, uint32_t frame) {
    return why_no_capture({"a.exe", 3, false, progress}, {.frame = frame});
  };
  EXPECT_TRUE(why({}, 9).starts_with("a.exe exited with code 3, and never used Direct3D 12"));
  EXPECT_TRUE(why({0, 0, -2147467259}, 9).contains("0x80004005"));
  EXPECT_TRUE(why({1, 0}, 9).contains("--whole-run"));
  EXPECT_TRUE(why({1, 8}, 9).contains("after 8 frames, before frame 9"));
  EXPECT_TRUE(why({1, 9}, 9).contains("capture failed"));
  EXPECT_TRUE(why({1, 9}, 0).contains("nothing triggered"));
}

class Programs : public InFolder {
 protected:
  fs::path write_program(const std::string& name, const char* machine, const std::string& body) {
    std::string header(0x40, 0);
    header.replace(0, 2, "MZ")[0x3c] = 0x40;
    return write(name, header + std::string("PE\0\0", 4) + machine + body);
  }
  static constexpr const char* kX64 = "\x64\x86";
  static constexpr const char* kX86 = "\x4c\x01";
};

TEST_F(Programs, FindsTheGameInProtonsCommandLineAndBelowItsLauncher) {
  const fs::path launcher = write_program("Game/Start.exe", kX86, "");
  write_program("Game/Bin/Win64/Game.exe", kX64, "D3D12.dll");
  write_program("Game/Redist/setup.exe", kX64, "");
  write_program("Game/windows/system32/dxdiag.exe", kX64, "d3d12.dll");
  const Strings words = {"/bin/sh", "AppId=1", "--", "proton", "waitforexitandrun", launcher, "-x"};
  const Program program = find_program(words);
  EXPECT_EQ(program.executable, launcher);
  EXPECT_EQ(program.arguments, Strings{"-x"});
  EXPECT_EQ(program.command, words);
  EXPECT_EQ(program.folders, std::vector{root_ / "Game/Bin/Win64"});
}

TEST_F(Programs, RefusesWhatCannotBeCaptured) {
  const auto finds = [](const std::string& word) { return [=] { find_program({word}); }; };
  EXPECT_TRUE(refuses(finds(root_ / "none.exe"), "was not found"));
  EXPECT_TRUE(refuses(finds(root_), "is a folder"));
  EXPECT_TRUE(refuses(finds(write("text.exe", "MZ")), "not a Windows program"));
  EXPECT_TRUE(refuses([] { find_program({"/bin/sh"}, "d3d12"); }, "not a Windows program"));
  EXPECT_TRUE(refuses(finds(write_program("old.exe", kX86, "")), "32-bit"));
}

TEST_F(Programs, ChoosesTheApi) {
  EXPECT_TRUE(find_program({"/bin/sh"}).vulkan);
  EXPECT_TRUE(find_program({write_program("a/one.exe", kX64, "vulkan-1.dll")}).vulkan);
  const fs::path both = write_program("b/both.exe", kX64, "vulkan-1.dll d3d12.dll");
  EXPECT_FALSE(find_program({both}).vulkan);
  const Program chosen = find_program({"/bin/sh", both}, "vulkan");
  EXPECT_TRUE(chosen.vulkan);
  EXPECT_EQ(chosen.executable, both);
  EXPECT_TRUE(chosen.folders.empty());
}

TEST_F(Programs, FindsAWordAcrossBlocks) {
  EXPECT_TRUE(file_mentions(write("a", std::string(kMiB - 2, 'x') + "D3d12"), "d3d12"));
  EXPECT_FALSE(file_mentions(write("b", std::string(kMiB - 2, 'x') + "D3d11"), "d3d12"));
}

class Installing : public InFolder {
 protected:
  Installing() {
    write("ours/d3d12.dll", "FrameproofFindDxgiExport 1");
    write("ours/dxgi.dll", "FrameproofFindDxgiExport 2");
    write("game/DXGI.dll", "a mod");
  }

  Environment files() const {
    Environment all;
    for (const fs::path& path : fs::recursive_directory_iterator(game_)) {
      std::string& content = all[path.lexically_relative(game_)];
      if (fs::is_regular_file(path)) std::getline(std::ifstream(path), content);
    }
    return all;
  }

  const fs::path game_ = root_ / "game";
  const fs::path ours_ = root_ / "ours";
  const Environment untouched_ = {{"DXGI.dll", "a mod"}};
};

TEST_F(Installing, TwiceIsUndoneOnce) {
  install(game_, ours_);
  write("ours/dxgi.dll", "FrameproofFindDxgiExport newer");
  install(game_, ours_);
  EXPECT_EQ(files()["dxgi.dll"], "FrameproofFindDxgiExport newer");
  EXPECT_EQ(files()["DXGI.dll-before-frameproof"], "a mod");
  EXPECT_TRUE(uninstall(game_));
  EXPECT_EQ(files(), untouched_);
  EXPECT_FALSE(uninstall(game_));
  EXPECT_EQ(files(), untouched_);
}

TEST_F(Installing, TheLastRunToLeaveRestores) {
  TemporaryInstallation first(game_, ours_);
  TemporaryInstallation second(game_, ours_);
  first.leave();
  EXPECT_TRUE(files().contains("d3d12.dll"));
  EXPECT_TRUE(refuses([&] { uninstall(game_); }, "is using"));
  second.leave();
  EXPECT_EQ(files(), untouched_);
}

TEST_F(Installing, ARunLeavesAnInstallationInPlace) {
  install(game_, ours_);
  const Environment installed = files();
  TemporaryInstallation(game_, ours_).leave();
  EXPECT_EQ(files(), installed);
}

TEST_F(Installing, ACrashBetweenTwoRenamesIsUndone) {
  write("game/.frameproof/incoming", "Frameproof");
  write("game/.frameproof/run-1", "");
  fs::rename(game_ / "DXGI.dll", game_ / "DXGI.dll-before-frameproof");
  EXPECT_TRUE(uninstall(game_));
  EXPECT_EQ(files(), untouched_);
}

TEST_F(Installing, WhatTheFirstReleaseRenamedIsChainedToAndRestored) {
  fs::rename(game_ / "DXGI.dll", game_ / "DXGI.dll.before-frameproof");
  write("game/dxgi.dll", "FrameproofFindDxgiExport older");
  install(game_, ours_);
  EXPECT_EQ(files()["DXGI.dll-before-frameproof"], "a mod");
  EXPECT_TRUE(uninstall(game_));
  EXPECT_EQ(files(), untouched_);
}

TEST_F(Installing, NeitherVersionOfAnUpdatedModIsLost) {
  install(game_, ours_);
  write("game/dxgi.dll", "a newer mod");
  EXPECT_TRUE(refuses([&] { uninstall(game_); }, "DXGI.dll-before-frameproof"));
  EXPECT_EQ(files()["dxgi.dll"], "a newer mod");
  EXPECT_EQ(files()["DXGI.dll-before-frameproof"], "a mod");
}

}  // namespace
}  // namespace fp
