// The report of `compare --html`.
#include <algorithm>

#include "engine/ran_on.h"
#include "inspect/difference_pictures.h"
#include "inspect/image_files.h"
#include "report/base64.h"
#include "report/checkpoint_text.h"
#include "report/compare_report.h"
#include "report/html.h"

namespace fp::comparing {
namespace {

constexpr size_t kPictureBytes = 24 * kMiB;
constexpr size_t kMostPictured = 200;
constexpr size_t kMostPageRows = 2000;
constexpr size_t kLongestText = 4000;
constexpr size_t kLongestCell = 200;
constexpr uint32_t kLongestSide = 1024;

constexpr std::string_view kStyle =
    ".images{display:grid;grid-template-columns:repeat(3,minmax(0,1fr))}"
    ".images img{width:100%;max-height:80vh;object-fit:contain;image-rendering:pixelated}"
    ".finding{white-space:pre-wrap}";

std::string element(std::string_view tag, std::string_view words, std::string_view style = {}) {
  const size_t longest = tag == "td" ? kLongestCell : kLongestText;
  return text("<{0}{1}>{2}{3}</{0}>", tag, style.empty() ? "" : text(" class=\"{}\"", style),
              markup_escaped(words.substr(0, longest)), words.size() > longest ? "..." : "");
}

std::string figure(const Picture& picture, const std::string& caption) {
  return text(
      "<figure><img alt=\"{0}\" src=\"data:image/png;base64,{1}\">"
      "<figcaption>{0}</figcaption></figure>",
      markup_escaped(caption), base64(encode_png(picture)));
}

class Page {
 public:
  explicit Page(const Report& report) : report_(report), comparison_(report.comparison) {
    // What fails comes first, so that the limits on size leave out the rest.
    for (const bool failing : {true, false}) {
      for (const Compared& row : comparison_.rows) {
        for (size_t pair = 0; pair < row.findings.size(); ++pair) {
          const Match match = row.findings[pair].match;
          if (match != Match::Identical && comparison_.fails(match) == failing)
            listed_.emplace_back(&row, pair);
        }
      }
    }
  }

  std::string body() {
    add_facts();
    add_counts();
    for (const std::string& sentence : report_sentences(report_))
      body_ += element("p", sentence, "finding");
    add_all_pictures();
    add_table();
    return std::move(body_);
  }

 private:
  std::string_view style_of(Match match) const {
    if (match == Match::Identical || match == Match::Allowed) return "good";
    return comparison_.fails(match) ? "bad" : "warn";
  }

  void add_facts() {
    body_ += "<dl class=\"facts\">";
    const auto add = [&](std::string_view name, std::string_view value) {
      body_ += element("dt", name) + element("dd", value);
    };
    for (const Side& side : comparison_.sides) add(side.name, ran_on_text(side.on));
    const std::string tolerance = tolerance_text(comparison_.settings.tolerance);
    add("Tolerance", tolerance.empty() ? "none" : tolerance);
    add("Runs on each", text("{}", comparison_.settings.repeat));
    body_ += "</dl>\n";
  }

  void add_counts() {
    body_ += "<table><tr><th>Pair</th>";
    for (const Match match : comparison_.matches())
      body_ += element("th", match_name(match), "number");
    for (size_t pair = 0; pair < comparison_.pairs.size(); ++pair) {
      body_ += "</tr>\n<tr>" + element("td", pair_text(comparison_, comparison_.pairs[pair]));
      for (const Match match : comparison_.matches()) {
        const uint64_t count = comparison_.count(pair, match);
        body_ += element("td", text("{}", count),
                         text("number {}", count > 0 ? style_of(match) : "quiet"));
      }
    }
    body_ += "</tr></table>\n";
  }

  void add_all_pictures() {
    if (report_.first && report_.first->evidence) {
      const FirstDifference& first = *report_.first;
      const Evidence& seen = *first.evidence;
      add_pictures(first.event ? text("After event {}", *first.event) : "Before the first draw",
                   seen.row->checkpoint, {*first.reference, first.suspect}, seen.error,
                   seen.expected, seen.actual);
    }
    size_t left_out = 0;
    for (const auto& [row, index] : listed_) {
      const Finding& finding = row->findings[index];
      const Pair pair = comparison_.pairs[index];
      if (finding.error.count == 0 || finding.error.unit == ErrorUnit::Words) continue;
      // Those would repeat the pictures of the other side against the live run.
      const auto is_live = [&](size_t side) { return row->results[side].from_live.count == 0; };
      if (pair.expected != kLive && (is_live(pair.expected) || is_live(pair.actual))) continue;
      if (body_.size() > kPictureBytes || pictured_ >= kMostPictured) {
        ++left_out;
        continue;
      }
      add_pictures(text("Checkpoint {}, {}", row->checkpoint.id, match_name(finding.match)),
                   row->checkpoint, pair, finding.error, comparison_.bytes_of(*row, pair.expected),
                   comparison_.bytes_of(*row, pair.actual));
    }
    if (left_out > 0) {
      body_ += element("p", text("To keep this page small, {} more have no pictures.", left_out),
                       "warn");
    }
  }

  void add_pictures(const std::string& title, const CheckpointInfo& checkpoint, Pair pair,
                    const TexelError& error, ByteView expected, ByteView actual) {
    const auto pictures = difference_pictures(checkpoint, expected, actual, kLongestSide);
    if (!pictures) return;
    if (pictured_++ == 0) {
      body_ += "<h2>Pictures</h2>" +
               element("p",
                       "In a difference, equal texels are dim, the largest error is red, and "
                       "smaller ones tend to yellow. Magenta is a NaN or an infinity.",
                       "quiet");
    }
    std::string facts =
        text("{}, {}: {}.", format_text(checkpoint), extent_text(checkpoint), error_text(error));
    if (checkpoint.samples > 1) facts += text(" Sample {} is shown.", pictures->sample);
    if (pictures->shrunk > 1)
      facts += text(" A pixel shows the worst of {0}x{0} texels.", pictures->shrunk);
    body_ += element("h3", text("{}: {}", title, resource_text(checkpoint))) + element("p", facts) +
             "<div class=\"images\">" +
             figure(pictures->expected, comparison_.sides[pair.expected].name) +
             figure(pictures->actual, comparison_.sides[pair.actual].name) +
             figure(pictures->difference, "difference") + "</div>\n";
  }

  void add_table() {
    if (listed_.empty()) return;
    const std::vector<Column> columns = finding_columns();
    const auto alignment = [](const Column& column) {
      return column.align == Align::Right ? "number" : "";
    };
    body_ += "<h2>All that is not identical</h2><table><tr>";
    for (const Column& column : columns) body_ += element("th", column.title, alignment(column));
    for (const auto& [row, pair] :
         std::span(listed_).first(std::min(listed_.size(), kMostPageRows))) {
      body_ += "</tr>\n<tr>";
      const Row cells = finding_row(comparison_, *row, pair);
      for (size_t n = 0; n < cells.size(); ++n) {
        body_ += element("td", cells[n],
                         columns[n].title == "Verdict" ? style_of(row->findings[pair].match)
                                                       : alignment(columns[n]));
      }
    }
    body_ += "</tr></table>\n";
    if (listed_.size() > kMostPageRows) {
      body_ += element(
          "p", text("{} more are left out; --json has them all.", listed_.size() - kMostPageRows),
          "warn");
    }
  }

  const Report& report_;
  const Comparison& comparison_;
  std::vector<std::pair<const Compared*, size_t>> listed_;  // With the index of a pair.
  size_t pictured_ = 0;
  std::string body_;
};

}  // namespace

std::string report_page(const Report& report) {
  return html_page("Comparison of " + report.comparison.file.path().filename().string(),
                   Page(report).body(), kStyle);
}

}  // namespace fp::comparing
