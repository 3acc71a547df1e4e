#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "access/head.hpp"
#include "access/recent_sounds.hpp"
#include "knell/captions.hpp"

namespace knell::access {

/// Decides which captions hold the screen's two lines, and for how long.
class CaptionBoard {
 public:
  /// Marks the sounds that it has taken in as captioned.
  void update(float seconds, std::span<RecentSound> sounds, const Head& head, const MaterialTable& materials,
              const Wording& wording);
  std::span<const std::string> lines() const { return lines_; }

 private:
  struct Caption {
    Voice voice{};
    std::string what{};
    std::string_view side{};  ///< A key of the wording; empty for ahead.
    bool muffled = false;
    int priority = 0;
    float patience = 0;  ///< Seconds after its sound has ended for which it may still come up.
    float loudness = 0;
    bool speech = false;            ///< It is paged by its sound, not by the time that it takes to read.
    std::optional<float> spoken{};  ///< The share of that sound that has played, while it goes on.
    std::vector<std::string> lines{};
    std::size_t first_line = 0;  ///< Of the page on show.
    float age = 0;               ///< Seconds since this page came up.
    float idle = 0;              ///< Seconds since its sound was last going on.
    float since_repeat = 0;
    float reading_time = 0;

    std::span<const std::string> page() const;
    std::size_t rows() const { return page().size(); }
    bool has_more() const { return first_line + caption_lines < lines.size(); }
    bool is_read() const { return speech ? !spoken && age >= reading_time : age >= reading_time && !has_more(); }
    bool says_the_same(const Caption& other) const;
    void start_page(std::size_t line);
    /// The first line of the page that should show now.
    std::size_t due_line() const;
    /// Keeps speech in step with its sound, which is null once it is forgotten.
    void follow(RecentSound* sound);
    void write(const Wording& wording);
  };

  void age(float seconds, std::span<RecentSound> sounds, const Head& head);
  void offer(Caption caption);
  bool make_room_for(const Caption& caption);
  void promote(const Wording& wording);

  std::vector<Caption> shown_, waiting_;
  std::vector<std::string> lines_;
  bool changed_ = false;
};

}  // namespace knell::access
