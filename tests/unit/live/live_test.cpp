#include <gmock/gmock.h>

#include "base/files.h"
#include "live/live_rules.h"

namespace fp::live {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Live : public testing::Test {
 protected:
  Live() {
    std::string pattern = fs::temp_directory_path() / "live-XXXXXX";
    folder_ = mkdtemp(pattern.data());
    file_ = folder_ / "a.rules";
    reader_.emplace(folder_);
  }
  ~Live() override { fs::remove_all(folder_); }

  void write(std::string_view rules) const { write_unflushed(file_, bytes_of_text(rules)); }
  RuleSet rules_of(std::string_view rules) const {
    write(rules);
    WatchedFiles files;
    return {file_, files};
  }
  std::vector<std::string> new_notes() {
    std::vector<std::string> notes;
    reader_->read([&](const std::string&, const Message& message) {
      if (const auto* note = std::get_if<Note>(&message)) notes.push_back(note->text);
    });
    return notes;
  }

  fs::path folder_, file_;
  std::optional<MessageReader> reader_;
};

ShaderHashes with_shader(Stage stage, std::string_view digits) {
  ShaderHashes shaders;
  shaders[std::to_underlying(stage)] = hash_from_hex(digits);
  return shaders;
}

TEST_F(Live, AFileCountsAsChangedOnlyOnceItIsStill) {
  WatchedFiles files;
  write("skip all");
  EXPECT_EQ(files.read(file_, 100), "skip all");
  EXPECT_FALSE(files.look());
  for (const char* growing : {"", "skip", "skip ps=3"}) {
    write(growing);
    EXPECT_FALSE(files.look());
  }
  EXPECT_TRUE(files.look());
}

TEST_F(Live, AFileThatWasAbsentIsWatched) {
  WatchedFiles files;
  EXPECT_THROW(files.read(file_, 100), Error);
  EXPECT_FALSE(files.look());
  write("");
  EXPECT_FALSE(files.look());
  EXPECT_TRUE(files.look());
}

TEST_F(Live, DigitsReachIntoBothHalvesOfAHash) {
  RuleSet rules = rules_of("solid ps=0123456789abcdeff1\nsolid ps=0123456789abcdeff2\nsolid vs=0");
  const ShaderHashes shaders = with_shader(Stage::Pixel, "0123456789abcdeff200000000000000");
  EXPECT_THAT(rules.select({true, shaders, {}}), ElementsAre(1));
  EXPECT_THAT(rules.select({false, shaders, {}}), IsEmpty());
}

TEST_F(Live, DigitsThatStartTwoHashesAreRefused) {
  RuleSet rules = rules_of("skip cs=ab");
  const auto select = [&](std::string_view digits) {
    return rules.select({false, with_shader(Stage::Compute, digits), {}});
  };
  EXPECT_THAT(select("ab000000000000000000000000000000"), ElementsAre(0));
  EXPECT_THAT(select("ac000000000000000000000000000000"), IsEmpty());
  EXPECT_THAT([&] { select("ab100000000000000000000000000000"); },
              testing::ThrowsMessage<Error>(HasSubstr("give more digits")));
}

TEST_F(Live, SkipOverrulesAllAndAMarkerCountsWhileItIsOpen) {
  RuleSet rules = rules_of("solid all\nskip marker=shadow\nstate all cull=none");
  OpenMarkers markers;
  markers.begin("Sun SHADOWS", MarkerPlace::Queue);
  for (int i = 0; i < 1000; ++i) markers.begin("Inner", MarkerPlace::List);
  for (int i = 0; i < 1001; ++i) markers.end(MarkerPlace::List);
  EXPECT_THAT(rules.select({true, {}, markers}), ElementsAre(1));
  markers.end(MarkerPlace::Queue);
  EXPECT_THAT(rules.select({true, {}, markers}), ElementsAre(0, 2));
}

TEST_F(Live, RulesThatFailGiveWayToTheLastThatDidNot) {
  MessageWriter messages(folder_);
  write("skip marker=good");
  LiveRules rules(file_, messages);
  const auto apply = [&] {
    return rules.apply([](const std::shared_ptr<RuleSet>& set) {
      const edit::Rule& first = set->entries().at(0).rule;
      if (first.selector.marker == "bad") first.refuse("no");
      return std::set<uint32_t>{0};
    });
  };
  EXPECT_THAT(apply(), ElementsAre("skip marker=good"));
  for (int edit = 0; edit < 20; ++edit) {
    write(text("skip marker=bad # {}", edit));
    rules.look();
    rules.look();
    new_notes();
    EXPECT_THAT(apply(), ElementsAre("skip marker=good"));
    EXPECT_THAT(new_notes(), ElementsAre(HasSubstr("a.rules:1: 'skip marker=bad': no")));
  }
}

TEST_F(Live, MessagesCrossPartsWhichAreThenRemoved) {
  MessageWriter messages(folder_, 20);
  for (const char* note : {"first of all", "b", "c"}) messages.say(note);
  messages.send_once(Note{"d"});
  messages.send_once(Note{"d"});
  EXPECT_THAT(new_notes(), ElementsAre("first of all", "b", "c", "d"));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 1);
  messages.say("e");
  EXPECT_THAT(new_notes(), ElementsAre("e"));
}

TEST_F(Live, HalfAMessageWaitsForTheRest) {
  MessageWriter messages(folder_);
  messages.say("a");
  messages.say("b");
  const fs::path part = fs::directory_iterator(folder_)->path();
  const std::string whole = read_file(part);
  fs::resize_file(part, whole.size() - 1);
  EXPECT_THAT(new_notes(), ElementsAre("a"));
  write_unflushed(part, bytes_of_text(whole));
  EXPECT_THAT(new_notes(), ElementsAre("b"));
}

}  // namespace
}  // namespace fp::live
