#pragma once

#include <array>
#include <cstdio>
#include <string>
#include <vector>

/// Markdown tables, for docs/performance.md.
namespace knell::bench {

/// Two digits from 0.1 to 99, and no fraction above that.
inline std::string figure(double number) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.*f", number < 0.995 ? 2 : number < 9.95 ? 1 : 0, number);
  return text.data();
}

/// A cell holds a figure for each size.
inline void add_to_cell(std::string& cell, const std::string& text) { cell += (cell.empty() ? "" : " / ") + text; }

/// It flushes, so that a process forked next does not print the row again.
inline void print_row(const std::vector<std::string>& cells) {
  for (const std::string& cell : cells) std::printf("| %s ", cell.c_str());
  std::puts("|");
  std::fflush(stdout);
}

inline void print_heading(const std::vector<std::string>& cells) {
  print_row(cells);
  print_row(std::vector<std::string>(cells.size(), "---"));
}

}  // namespace knell::bench
