// Sends the calls of an exported function elsewhere, by changing the tables through which they find
// it. No code is rewritten, so this does not collide with overlays that do that.
#pragma once

#include <windows.h>

#include <vector>

namespace fp::standin {

std::vector<HMODULE> loaded_modules();

// Calls `see` with each module that is loaded, now or later, under the loader's lock.
void watch_modules(void (*see)(HMODULE));

// Those who look the function up from now on get `to`. Gives what they got before, or null if the
// module has no such function of its own.
void* redirect_export(HMODULE module, const char* name, void* to);

// The same for the loaded modules that have imported it already, but for this one.
void redirect_imports(const void* from, void* to);

}  // namespace fp::standin
