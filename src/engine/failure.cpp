#include "engine/failure.h"

#include "inspect/json_rows.h"

namespace fp {

Failure current_failure() {
  try {
    throw;
  } catch (const Error& error) {
    return {error.code(), error.what()};
  } catch (const Interrupted& error) {
    return {ExitCode::RuntimeFailed, error.what()};
  } catch (const std::filesystem::filesystem_error& error) {
    return {ExitCode::BadInput, text("{}: {}", error.path1().string(), error.code().message())};
  } catch (const Json::exception& error) {
    // Rows are read as JSON, and SQLite lets a column hold a value of any type.
    return {ExitCode::BadInput,
            text("the file is damaged: a value is missing or of another type {}", error.what())};
  } catch (const std::bad_alloc&) {
    return {ExitCode::RuntimeFailed, "ran out of memory"};
  } catch (const std::exception& error) {
    return {ExitCode::RuntimeFailed, text("internal error: {}", error.what())};
  }
}

}  // namespace fp
