#include "report/html.h"

#include <algorithm>

#include "base/characters.h"

namespace fp {
namespace {

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --page: #fff; --panel: #f4f5f7; --line: #d5d8de; --text: #1b1e24;
  --quiet: #5c6370; --good: #17692f; --bad: #b3261e; --warn: #855a00; --link: #1558c0; }
@media (prefers-color-scheme: dark) {
  :root { --page: #16181d; --panel: #20232a; --line: #383d47; --text: #e3e5e9;
    --quiet: #9ba2af; --good: #6fcf8a; --bad: #ff8a80; --warn: #e8bb5a; --link: #8ab4f8; }
}
body { max-width: 80rem; margin: 2rem auto; padding: 0 1rem; background: var(--page);
  color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
h1 { font-size: 1.5rem; }
h2 { font-size: 1.15rem; margin-top: 2rem; }
a { color: var(--link); }
table { border-collapse: collapse; width: 100%; }
th, td { padding: .3rem .6rem; border-bottom: 1px solid var(--line); text-align: left;
  vertical-align: top; }
th { background: var(--panel); }
code, pre { font: 13px/1.45 ui-monospace, monospace; }
pre { padding: .6rem; background: var(--panel); white-space: pre-wrap; }
summary { cursor: pointer; }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
.good { color: var(--good); }
.bad { color: var(--bad); }
.warn { color: var(--warn); }
.quiet, figcaption, .facts dt { color: var(--quiet); }
.facts { display: grid; grid-template-columns: max-content 1fr; gap: .2rem 1rem; }
.facts dd { margin: 0; }
.images { display: flex; flex-wrap: wrap; gap: 1rem; }
.images figure { flex: 1 1 16rem; margin: 0; }
.images img { width: 100%; border: 1px solid var(--line); image-rendering: pixelated; }
)";

// XML has no way to hold U+FFFE and U+FFFF.
std::string without_noncharacters(std::string text) {
  for (size_t at = 0; (at = text.find("\xef\xbf", at)) != std::string::npos; at += 2) {
    if (text[at + 2] == '\xbe' || text[at + 2] == '\xbf') text[at + 2] = '\xbd';
  }
  return text;
}

}  // namespace

std::string markup_escaped(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of("\n\t"), text.size());
    for (const char c : without_noncharacters(escaped(text.substr(0, end)))) {
      switch (c) {
        case '&': result += "&amp;"; break;
        case '<': result += "&lt;"; break;
        case '>': result += "&gt;"; break;
        case '"': result += "&quot;"; break;
        case '\'': result += "&#39;"; break;
        default: result += c;
      }
    }
    result += text.substr(end, 1);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return result;
}

std::string html_page(std::string_view title, std::string_view body, std::string_view style) {
  const std::string heading = markup_escaped(title);
  std::string page(kHead);
  page.append(style).append("</style>\n<title>" + heading + "</title>\n</head>\n<body>\n");
  page.append("<h1>" + heading + "</h1>\n").append(body).append("</body>\n</html>\n");
  return page;
}

}  // namespace fp
