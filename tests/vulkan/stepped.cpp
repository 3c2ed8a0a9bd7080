// A program that tests/system/test_live.py steps through while it changes the rules. It takes the
// letters of tests/programs/planted_steps.cpp, and prints the same five numbers.
#include <frameproof.h>

#include <cstdio>

#include "kit/kit.h"
#include "spirv/add.comp.h"
#include "spirv/paint.frag.h"

namespace scenes {
namespace {

class Stepper {
 public:
  // All that the pipeline was made of is gone by the time that a rule changes it.
  VkPipeline painter() {
    const Pass like = make_pass(kit, {{.image = &colour_}});
    const Layout layout = kit.layout({usual_binding(kWords)});
    DrawState state(kit, paint_frag, like.handle);
    state.info.layout = layout.pipeline;
    const VkPipeline pipeline = kit.pipeline(state.info);
    for (const void* part :
         std::initializer_list<const void*>{state.stages[0].module, state.stages[1].module,
                                            like.framebuffer, like.handle, layout.set})
      kit.destroy(part);
    return pipeline;
  }

  Commands& record(VkPipeline paint) {
    Commands& list = kit.commands();
    vkCmdResetQueryPool(list, samples_, 0, 1);
    vkCmdResetQueryPool(list, statistics_, 0, 1);
    vkCmdFillBuffer(list, words_, 0, VK_WHOLE_SIZE, 0);
    list.barrier();
    // 5 * 3 + 7.
    list.use(add_comp, kit.set({whole(kWords, words_), whole(kSource, zeroes_)}));
    list.label("Add five");
    list.dispatch({.value = 5});
    list.end_label();
    list.dispatch({.value = 7});
    draw(list, paint);
    list.barrier();
    list.move(colour_, kCopyFrom);
    const VkBufferImageCopy row{.imageSubresource = colour_.layers(), .imageExtent = {kSide, 1, 1}};
    vkCmdCopyImageToBuffer(list, colour_, kCopyFrom, top_row_, 1, &row);
    list.move(colour_, kTarget);
    list.barrier();
    return list;
  }

  void print_results() const {
    const auto result = [&](VkQueryPool pool) {
      uint32_t count = 0;
      ok(vkGetQueryPoolResults(kit.device, pool, 0, 1, 4, &count, 4, VK_QUERY_RESULT_WAIT_BIT));
      return count;
    };
    std::printf("ran %u %u %u %u %u\n", words_.mapped[0], top_row_.mapped[0], top_row_.mapped[4],
                result(samples_), result(statistics_));
    std::fflush(stdout);
  }

  Kit kit{{.features = {.occlusionQueryPrecise = VK_TRUE, .pipelineStatisticsQuery = VK_TRUE}}};

 private:
  VkQueryPool query(VkQueryType type, VkQueryPipelineStatisticFlags counted = 0) {
    return kit.make(vkCreateQueryPool, vkDestroyQueryPool,
                    {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                     .queryType = type,
                     .queryCount = 1,
                     .pipelineStatistics = counted});
  }

  // Two draws of 4 by 4 share one bind. The program's queries are around the second.
  void draw(const Commands& list, VkPipeline paint) const {
    constexpr VkRect2D kSecond{.offset = {4, 0}, .extent = {4, 4}};
    list.begin(pass_);
    list.label("Left");
    list.draw(paint, {.extent = {4, 4}}, {.value = 7});
    list.end_label();
    vkCmdSetScissor(list, 0, 1, &kSecond);
    list.push({.value = 9});
    vkCmdBeginQuery(list, samples_, 0, VK_QUERY_CONTROL_PRECISE_BIT);
    vkCmdBeginQuery(list, statistics_, 0, 0);
    vkCmdDraw(list, 3, 1, 0, 0);
    vkCmdEndQuery(list, statistics_, 0);
    vkCmdEndQuery(list, samples_, 0);
    vkCmdEndRenderPass(list);
  }

  Buffer& words_ = kit.buffer("words", {.mapped = true});
  const Buffer& zeroes_ = kit.buffer("zeroes");
  Buffer& top_row_ = kit.buffer("top row", {.mapped = true});
  Image& colour_ = kit.target("colour");
  const Pass pass_ = make_pass(kit, {{.image = &colour_, .load = kClear, .clear = colour_of(1)}});
  VkQueryPool samples_ = query(VK_QUERY_TYPE_OCCLUSION);
  VkQueryPool statistics_ = query(VK_QUERY_TYPE_PIPELINE_STATISTICS,
                                  VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT);
};

FAULT_PROGRAM(stepped) {
  Stepper stepper;
  Commands& first = stepper.record(stepper.painter());
  for (int letter = 0; (letter = std::getchar()) != EOF;) {
    if (letter != 's' && letter != 'c' && letter != 'n') continue;
    const VkPipeline fresh = letter == 'n' ? stepper.painter() : VK_NULL_HANDLE;
    if (letter == 'c') frameproof_begin_capture();
    stepper.kit.run(fresh ? stepper.record(fresh) : first);
    if (letter == 'c') frameproof_end_capture();
    if (fresh) stepper.kit.destroy(fresh);
    stepper.print_results();
  }
}

}  // namespace
}  // namespace scenes
