// Queries, whose results get into buffers.
#include "kit/kit.h"
#include "spirv/paint.frag.h"

namespace scenes {
namespace {

VkQueryPool make_queries(Kit& kit, VkQueryType type, uint32_t count) {
  return kit.make(
      vkCreateQueryPool, vkDestroyQueryPool,
      {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = type, .queryCount = count});
}

// The first query ends before the capture, and is copied in it.
SCENE(occlusion_queries) {
  Kit kit({.features = {.occlusionQueryPrecise = VK_TRUE}});
  Image& colour = kit.target("colour");
  Buffer& counts = kit.buffer("counts", {.words = series(1)});
  Buffer& sums = kit.buffer("sums");
  const Pass pass = make_pass(kit, {{.image = &colour}});
  const VkPipeline paint = kit.graphics(paint_frag, pass.handle);
  const VkQueryPool pool = make_queries(kit, VK_QUERY_TYPE_OCCLUSION, 3);
  Words areas;
  // Each query spans its pass, so whatever the tool adds at the end of that is inside it.
  const auto count = [&](const Commands& list, VkRect2D rect) {
    const uint32_t query = count_of(areas);
    vkCmdBeginQuery(list, pool, query, VK_QUERY_CONTROL_PRECISE_BIT);
    list.begin(pass);
    list.draw(paint, rect, {.value = query});
    vkCmdEndRenderPass(list);
    vkCmdEndQuery(list, pool, query);
    colour.paint(rect, query);
    colour.expect("target");
    areas.push_back(rect.extent.width * rect.extent.height);
  };
  Commands& before = kit.commands();
  vkCmdResetQueryPool(before, pool, 0, 3);
  count(before, kLeft);
  kit.run(before);
  Kit::begin();
  Commands& list = kit.commands();
  count(list, kTop);
  count(list, kMiddle);
  // No replay has the first, which ended before the capture.
  vkCmdCopyQueryPoolResults(list, pool, 0, 1, counts, 8, 4, VK_QUERY_RESULT_WAIT_BIT);
  vkCmdCopyQueryPoolResults(list, pool, 1, 2, counts, 12, 4, VK_QUERY_RESULT_WAIT_BIT);
  list.barrier();
  counts.model(areas, 2);
  counts.expect("transfer", 3, 2);
  list.add(sums, counts, 0);
  kit.run(list);
  Words read(3);
  ok(vkGetQueryPoolResults(kit.device, pool, 0, 3, 12, read.data(), 4, VK_QUERY_RESULT_WAIT_BIT));
  require(read == areas);
  kit.end();
  expect_passes({1, 1});
}

// No replay gets the same times, yet a later copy of them must verify.
SCENE(timestamp_queries) {
  Kit kit;
  if (!kit.properties.limits.timestampComputeAndGraphics) skip("the driver has no timestamps");
  Buffer& words = kit.buffer("words");
  const Buffer& source = kit.buffer("source", {.words = series(100)});
  Buffer& times = kit.buffer("times", {.words = Words(4)});
  Buffer& copy = kit.buffer("copy", {.words = Words(4), .mapped = true});
  const VkQueryPool pool = make_queries(kit, VK_QUERY_TYPE_TIMESTAMP, 2);
  constexpr VkQueryResultFlags kWide = VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT;
  Kit::begin();
  Commands& list = kit.commands();
  vkCmdResetQueryPool(list, pool, 0, 2);
  vkCmdWriteTimestamp(list, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, pool, 0);
  list.add(words, source, 1);
  vkCmdWriteTimestamp(list, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, 1);
  vkCmdCopyQueryPoolResults(list, pool, 0, 2, times, 0, 8, kWide);
  list.barrier();
  const VkBufferCopy all{.size = times.size()};
  vkCmdCopyBuffer(list, times, copy, 1, &all);
  list.barrier();
  kit.run(list);
  uint64_t ticks[2];
  ok(vkGetQueryPoolResults(kit.device, pool, 0, 2, sizeof ticks, ticks, 8, kWide));
  require(ticks[0] <= ticks[1]);
  for (uint32_t word = 0; word < 4; ++word) times.words[word] = ticks[word / 2] >> (word % 2 * 32);
  copy.model(times.words);
  copy.expect("transfer");
  kit.end();
}

}  // namespace
}  // namespace scenes
