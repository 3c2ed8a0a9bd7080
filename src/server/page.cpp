#include "server/routes.h"

// The assembler reads each file from the bundle's folder, which costs the compiler nothing.
#ifdef _WIN32
#define CONSTANT_SECTION ".section .rdata,\"dr\"\n"
#else
#define CONSTANT_SECTION ".section .rodata\n"
#endif
#define EMBED_TEXT(symbol, file)                                             \
  asm(CONSTANT_SECTION #symbol ":\n.incbin \"" file "\"\n.byte 0\n.text\n"); \
  extern "C" const char symbol[]

EMBED_TEXT(frameproof_viewer_html, "index.html");
EMBED_TEXT(frameproof_viewer_script, "viewer.js");
EMBED_TEXT(frameproof_viewer_style, "viewer.css");
EMBED_TEXT(frameproof_viewer_icon, "icon.svg");

namespace fp {
namespace {

std::string with_token(std::string page, const std::string& token) {
  constexpr std::string_view kPlace = "{token}";
  for (size_t at = 0; (at = page.find(kPlace, at)) != std::string::npos;) {
    page.replace(at, kPlace.size(), token);
  }
  return page;
}

}  // namespace

std::optional<ViewReply> page_file(const std::string& path, const std::string& token) {
  if (path == "/") {
    return ViewReply{"text/html; charset=utf-8", with_token(frameproof_viewer_html, token)};
  }
  if (path == "/viewer.js") return ViewReply{"text/javascript", frameproof_viewer_script};
  if (path == "/viewer.css") return ViewReply{"text/css", frameproof_viewer_style};
  if (path == "/icon.svg") return ViewReply{"image/svg+xml", frameproof_viewer_icon};
  return std::nullopt;
}

}  // namespace fp
