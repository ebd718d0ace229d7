#include <nvbench/report/html/page.hpp>

#include <nvbench/model/kinds.hpp>
#include <nvbench/report/units.hpp>

#include <cmath>

namespace nvbench::report {
namespace {

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
)";

/// In JSON a `<` can stand only inside a string. Without any, no text can end the script element.
void write_without_angles(support::text_sink &out, std::string_view json) {
  for (auto angle = json.find('<'); angle != std::string_view::npos; angle = json.find('<')) {
    out << json.substr(0, angle) << "\\u003c";
    json.remove_prefix(angle + 1);
  }
  out << json;
}

void write_unit_scales(results::json_writer &json) {
  for (const auto &each : unit_scales) {
    json.key(each.hint).object(page_layout, [&] {
      json.key("factor").write(each.factor);
      json.key("decimals").write(each.decimals);
      json.key("step").write(each.step);
      json.key("units").write_all(each.units);
    });
  }
}

void write_kinds(results::json_writer &json) {
  for (const auto &row : model::kind_table) {
    json.key(row.name).object(page_layout, [&] {
      json.key("title").write(row.title);
      json.key("clock").write(row.clock_name());
      json.key("meanTag").write(row.time_tag("mean"));
    });
  }
}

} // namespace

void write_page(support::text_sink &out, std::string_view title, std::string_view script,
                const std::function<void(results::json_writer &)> &write_members) {
  out << page_head << "<title>" << title << "</title>\n<style>\n"
      << page_text::style
      << "</style>\n</head>\n<body>\n<noscript>This report needs JavaScript.</noscript>\n"
         "<script type=\"application/json\" id=\"data\">";
  support::text_sink data{[&](std::string_view piece) { write_without_angles(out, piece); }};
  results::json_writer json{data};
  json.object(page_layout, [&] {
    json.key("scales").object(page_layout, [&] { write_unit_scales(json); });
    json.key("kinds").object(page_layout, [&] { write_kinds(json); });
    write_members(json);
  });
  data.flush();
  out << "</script>\n<script>\n\"use strict\";\n" << script << "</script>\n</body>\n</html>\n";
}

void write_rounded(results::json_writer &json, std::optional<double> number) {
  json.write_raw(number && std::isfinite(*number) ? fmt::format("{:.7g}", *number) : "null");
}

} // namespace nvbench::report
