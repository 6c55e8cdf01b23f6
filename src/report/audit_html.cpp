#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/spelling.hpp"
#include "report/audit_phrases.hpp"
#include "report/audit_sections.hpp"
#include "report_page.hpp"

namespace ruleveil {
namespace {

constexpr std::string_view audit_page = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Confidential: ruleveil audit</title>
<style>{}</style>
</head>
<body>
<p class="confidential"><strong>Confidential.</strong> This audit names the secrets. Never send it with the release.</p>
<main>
{}</main>
</body>
</html>
)";

// All of the user's text enters the page here, and never inside a tag.
std::string text_element(std::string_view tag, std::string_view text, std::string_view kind = "wraps") {
  std::string escaped;
  for (const char character : text) {
    escaped += character == '<' ? "&lt;" : character == '&' ? "&amp;" : std::string(1, character);
  }
  return fmt::format(R"(<{0} class="{1}">{2}</{0}>)", tag, kind, escaped);
}

std::string section_element(const AuditSection& section) {
  const bool is_list = section.alignments.empty();
  std::string body;
  for (const std::vector<std::string>& row : section.rows) {
    if (is_list) {
      body += text_element("li", row.front()) + '\n';
      continue;
    }
    const std::string_view tag = body.empty() ? "th" : "td";
    body += "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column) {
      body += text_element(tag, row[column], section.alignments[column] == 'r' ? "number" : "");
    }
    body += "</tr>\n";
  }
  return fmt::format("<section>{0}{1}<div class=\"scrolls\"><{2}>\n{3}</{2}></div></section>\n",
                     text_element("h2", section.title), text_element("p", section.explanation, "hint"),
                     is_list ? "ul" : "table", body);
}

std::string_view headline_of(const AuditReport& report) {
  if (!report.passes()) return "The release fails the audit";
  const bool stands_out =
      std::ranges::any_of(report.audit.rules, [](const auto& rule) { return rule.is_singled_out(); });
  return stands_out ? "No secret holds, but some stand out" : "The release passes the audit";
}

}  // namespace

std::string html_of(const AuditReport& report) {
  const Thresholds& stated = report.verdict().release_stated;
  const std::vector<std::string>& releases = report.judged.releases;
  const std::string subject = fmt::format(
      "{} {} audited at a support of {} of {}, and a confidence of {:.12g}%.",
      printable(fmt::format("{}", fmt::join(releases, ", "))), releases.size() == 1 ? "was" : "were",
      grouped_digits(stated.min_count), counted(report.verdict().release_rows, "row"), 100 * stated.confidence.value());
  std::string body = fmt::format("<header class=\"verdict{}\">{}{}{}</header>\n", report.passes() ? "" : " unsound",
                                 text_element("h1", headline_of(report)), text_element("p", verdict_sentence(report)),
                                 text_element("p", subject));
  for (const AuditSection& section : sections_of(report, Secrets::spelled_out)) body += section_element(section);
  return fmt::format(audit_page, page::style, body);
}

}  // namespace ruleveil
