#include "d3d12/player/removal.h"

#include "base/text.h"
#include "d3d12/api/com.h"

namespace fp {
namespace {

constexpr int kMostNodes = 16;

std::string_view reason_name(HRESULT reason) {
  switch (reason) {
    case DXGI_ERROR_DEVICE_HUNG: return "DXGI_ERROR_DEVICE_HUNG";
    case DXGI_ERROR_DEVICE_REMOVED: return "DXGI_ERROR_DEVICE_REMOVED";
    case DXGI_ERROR_DEVICE_RESET: return "DXGI_ERROR_DEVICE_RESET";
    case DXGI_ERROR_DRIVER_INTERNAL_ERROR: return "DXGI_ERROR_DRIVER_INTERNAL_ERROR";
    case DXGI_ERROR_INVALID_CALL: return "DXGI_ERROR_INVALID_CALL";
    default: return "error";
  }
}

std::string dred_text(ID3D12DeviceRemovedExtendedData* dred) {
  std::string said;
  D3D12_DRED_AUTO_BREADCRUMBS_OUTPUT lists{};
  if (FAILED(dred->GetAutoBreadcrumbsOutput(&lists))) lists = {};
  int shown = 0;
  for (const auto* list = lists.pHeadAutoBreadcrumbNode; list && shown < kMostNodes;
       list = list->pNext) {
    const uint32_t done = list->pLastBreadcrumbValue ? *list->pLastBreadcrumbValue : 0;
    if (done == 0 || done >= list->BreadcrumbCount) continue;
    said += text("; a list finished {} of its {} operations", done, list->BreadcrumbCount);
    ++shown;
  }
  D3D12_DRED_PAGE_FAULT_OUTPUT fault{};
  if (SUCCEEDED(dred->GetPageFaultAllocationOutput(&fault)) && fault.PageFaultVA != 0) {
    said += text("; a page fault at {:#x}{}", fault.PageFaultVA,
                 fault.pHeadRecentFreedAllocationNode ? ", in memory that was freed lately" : "");
  }
  return said.empty() ? said : "DRED:" + said.substr(1);
}

}  // namespace

void switch_dred_on(PFN_D3D12_GET_DEBUG_INTERFACE get_debug_interface) {
  Com<ID3D12DeviceRemovedExtendedDataSettings> settings;
  if (!get_debug_interface || FAILED(get_debug_interface(settings.iid(), settings.out()))) return;
  settings->SetAutoBreadcrumbsEnablement(D3D12_DRED_ENABLEMENT_FORCED_ON);
  settings->SetPageFaultEnablement(D3D12_DRED_ENABLEMENT_FORCED_ON);
}

StallCause cause_of_stall(ID3D12Device* device, std::chrono::seconds waited) {
  const HRESULT reason = device ? device->GetDeviceRemovedReason() : S_OK;
  if (SUCCEEDED(reason)) return no_progress_for(waited);
  const auto dred = query<ID3D12DeviceRemovedExtendedData>(device);
  return {text("the device was removed: {} ({:#010x})", reason_name(reason),
               static_cast<uint32_t>(reason)),
          dred ? dred_text(dred.get()) : ""};
}

}  // namespace fp
