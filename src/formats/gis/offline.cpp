#include "formats/gis/offline.hpp"

#include <cpl_conv.h>
#include <cpl_http.h>

#include <future>
#include <memory>

#include "core/system/process.hpp"
#include "formats/text/doubtful_input.hpp"

namespace talus {
namespace {

thread_local bool is_offline = false;

CPLHTTPResult* refuse_to_fetch(const char* address, CSLConstList /*options*/, GDALProgressFunc /*progress*/,
                               void* /*progress_data*/, CPLHTTPFetchWriteFunc /*write*/, void* /*write_data*/,
                               void* /*data*/) {
  CPLError(CE_Failure, CPLE_AppDefined, "it refers to %s, and Talus reads local files only", address);
  auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
  result->nStatus = 1;
  return result;
}

}  // namespace

void run_offline(const std::function<void()>& work) {
  if (is_offline) {
    work();
    return;
  }
  std::async(std::launch::async, [&, is_stored = StoredRunScope::is_active()] {
    const StoredRunScope as_caller(is_stored);
    is_offline = true;
    forbid_sockets();
    // These make GDAL's own network access fail at once with a clear message, even where the kernel cannot
    // forbid sockets.
    CPLHTTPPushFetchCallback(refuse_to_fetch, nullptr);
    CPLSetThreadLocalConfigOption("CPL_VSIL_CURL_ALLOWED_FILENAME", "none");
    CPLSetThreadLocalConfigOption("GDAL_NUM_THREADS", "1");
    const std::shared_ptr<void> at_exit(nullptr, [](void*) { CPLHTTPPopFetchCallback(); });
    work();
  }).get();
}

}  // namespace talus
