// A result of `time` as JSON, in which it is saved and read again.
#pragma once

#include "engine/time_result.h"

namespace fp {

Json time_result_json(const TimeResult& result);
// Throws an Error that names the file if it is no result.
TimeResult read_time_result(const std::filesystem::path& path);

void write_json_file(const std::filesystem::path& path, const Json& value);

}  // namespace fp
