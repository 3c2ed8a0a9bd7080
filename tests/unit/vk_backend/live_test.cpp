#include <gmock/gmock.h>

#include <random>

#include "vulkan/record/update_log.h"

namespace fp::vk {
namespace {

TEST(QuickMap, FindsWhatAPlainMapFinds) {
  struct Value {
    std::atomic<uint64_t> key = 0;
  };
  QuickMap<Value> quick;
  std::map<uint64_t, Value*> plain;
  std::mt19937 random(1);
  for (int round = 0; round < 50'000; ++round) {
    const uint64_t key = (random() % 3000 + 1) * 64;
    const auto known = plain.find(key);
    ASSERT_EQ(quick.find(key), known == plain.end() ? nullptr : known->second);
    if (known == plain.end()) {
      plain[key] = &quick.add(key);
    } else if (random() % 2) {
      quick.remove(*plain.extract(known).mapped());
    }
  }
}

class Sets : public testing::Test {
 protected:
  static constexpr VkDescriptorType kType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  static constexpr uint32_t kCounts[] = {3, 700, 300};

  // The bindings 0, 1 and 4, of which a set asks for 200 of the last.
  LiveSet& allocate(bool is_variable) {
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, kType, kCounts[0]}, {1, kType, kCounts[1]}, {4, kType, kCounts[2]}};
    const VkFlags flags[] = {0, 0, VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT};
    const VkDescriptorSetLayoutBindingFlagsCreateInfo flagged{kTagOf<decltype(flagged)>, nullptr, 3,
                                                              flags};
    const VkDescriptorSetLayoutCreateInfo info{kTagOf<decltype(info)>,
                                               is_variable ? &flagged : nullptr, 0, 3, bindings};
    const auto layout = handle_from<VkDescriptorSetLayout>(1);
    registry_.add(1, registry_.describe(VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, &info));
    const uint32_t count = 200;
    const VkDescriptorSetVariableDescriptorCountAllocateInfo counts{kTagOf<decltype(counts)>,
                                                                    nullptr, 1, &count};
    sets.allocated({{}, &counts, handle_from<VkDescriptorPool>(2), 1, &layout}, &handle);
    return *sets.find(handle);
  }

 private:
  Registry registry_;

 protected:
  LiveSets sets{registry_};
  VkDescriptorSet handle = handle_from<VkDescriptorSet>(3);
};

TEST_F(Sets, ACountIsIgnoredUnlessTheLayoutHasAVariableOne) {
  EXPECT_EQ(allocate(false).variable_count, std::nullopt);
}

TEST_F(Sets, EachReaderIsToldOfEveryWrite) {
  LiveSet& set = allocate(true);
  const SetLayout& layout = set.layout->facts<SetLayout>();
  std::vector<uint64_t> truth(903);
  struct Reader {
    std::vector<uint64_t> offsets = std::vector<uint64_t>(903);
    uint64_t versions[3]{};
  } readers[2];
  const auto device = handle_from<VkDevice>(4);
  std::mt19937 random(2);
  for (uint64_t round = 1; round < 4500; ++round) {
    const SetBinding& binding = layout.bindings[random() % 3];
    const uint32_t element = random() % binding.count;
    const std::vector<VkDescriptorBufferInfo> infos(random() % 2 ? 1 : random() % 400,
                                                    {.offset = round});
    const VkWriteDescriptorSet update{.dstSet = handle,
                                      .dstBinding = binding.number,
                                      .dstArrayElement = element,
                                      .descriptorCount = static_cast<uint32_t>(infos.size()),
                                      .descriptorType = kType,
                                      .pBufferInfo = infos.data()};
    const auto write = [&] { update_log.write(device, sets, nullptr, update); };
    // The log goes round several times before a second thread ends its use.
    round == 4400 ? std::thread(write).join() : write();
    for (uint64_t& each :
         truth | std::views::drop(binding.first + element) | std::views::take(infos.size()))
      each = round;
    if (random() % 100 != 0) continue;
    update_log.catch_up();
    Reader& reader = readers[random() % 2];
    for (size_t index = 0; index < 3; ++index) {
      for (const auto& [first, slots] :
           set.slots.changes(layout.bindings[index], reader.versions[index])) {
        for (size_t i = 0; i < slots.size(); ++i) reader.offsets.at(first + i) = slots[i].info[1];
      }
      EXPECT_THAT(set.slots.changes(layout.bindings[index], reader.versions[index]),
                  testing::IsEmpty());
    }
    ASSERT_EQ(reader.offsets, truth);
  }
  update_log.forget_device(device);
}

}  // namespace
}  // namespace fp::vk
