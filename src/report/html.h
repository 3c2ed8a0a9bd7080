// Makes reports for a browser: text that stays text, and a page that needs no other file.
#pragma once

#include <string>
#include <string_view>

#include "base/hash.h"

namespace fp {

// For an element's content or a quoted attribute, in HTML or XML. Line breaks and tabs stay; what
// else a terminal or an XML parser would refuse is spelled out, as escaped() does.
std::string markup_escaped(std::string_view text);

// A whole page, light or dark as the reader's system is, with `title` as its heading. `body` is
// markup, and `style` is added to the page's own. It runs no script, and loads only data: images.
// Classes: good, bad, warn and quiet colour text; number aligns a cell; facts is for a <dl>;
// images is a row of <figure>.
std::string html_page(std::string_view title, std::string_view body, std::string_view style = {});

}  // namespace fp
