#include "knell/internal/json.hpp"

#include <gtest/gtest.h>

#include <bit>

#include "errors.hpp"
#include "knell/random.hpp"

namespace knell::test {
namespace {

Status read_keys_of_text(std::string_view text, const std::function<void(JsonObject&)>& read) {
  const Result<Json> document = parse_json(text, "a.json");
  if (!document) return document.error();
  JsonReader reader{*document, "a.json"};
  reader.root().read_object(read);
  return reader.status();
}

std::string rewritten_json(std::string_view text) {
  std::vector<JsonComment> comments;
  const Result<Json> document = parse_json(text, "a.json", &comments);
  return document ? write_json(*document, comments) : document.error().message;
}

TEST(JsonParser, SyntaxErrorsGiveThePlaceAndTheCause) {
  const std::vector<std::pair<std::string, std::string_view>> cases{
      {"{\r\n  \"a\": 1,,\r\n}", "a.json:2:10: unexpected \",\""},
      {"[,]", "a.json:1:2: unexpected \",\""},
      {"[1 / 2,]", "a.json:1:5: a stray slash"},
      {"{\"é\": 1 \"b\": 2}", "a.json:1:9: unexpected text; expected a comma or }"},
      {"{\"a\": \"b,\n\"c\": 1}", "a.json:1:10: a line end or tab within quotes"},
      {"{\"a\": [tru]}", "a.json:1:8: expected a value"},
      {"{\"a\" 1}", "a.json:1:6: unexpected \"1\"; expected a colon"},
      {"[1., 2]", "a.json:1:4: the number lacks a digit"},
      {"[9.9e308]", "a.json:1:2: the number overflows"},
      {"// nothing", "only comments"},
      {"{\r\"a\": wood}", "a.json:2:6: expected a value or a key"},
      {"{\"a\": “b”}", "straight double quotes"},
      {"{\"a\": [1, 2", "ends before"},
      {R"({"a": "fx\step.wav"})", "a stray backslash"},
      {"{\"a\": \"caf\xE9\"}", "not UTF-8"},
      {std::string{"\xFF\xFE{\0}\0", 6}, "UTF-16"},
      {"{\"a\": 1,\n \"b\": 2, \"a\": 3}", "a.json:2:10: \"a\" is given twice"},
      {"{\"a\": 1e999}", "overflow"},
      {"[1, NaN]", "a.json:1:5: not a finite number"},
      {"{} {}", "a.json:1:4"},
      {" \n", "empty"},
      {std::string(100000, '['), "nested more than 64 deep"},
      {std::string(max_json_bytes + 1, ' '), "larger than 32 MiB"},
  };
  for (const auto& [text, cause] : cases) EXPECT_TRUE(fails_with(parse_json(text, "a.json"), cause));
}

TEST(JsonParser, TakesATrailingComma) {
  EXPECT_EQ(rewritten_json("{\"a\": [1, 2,], \"b\": \",]\\\",}\", // c,}\r\n}"),
            "{\n  \"a\": [1, 2],\n  \"b\": \",]\\\",}\" // c,}\n}\n");
}

TEST(JsonReader, ErrorsGiveThePathAndWhatWasExpected) {
  const auto read = [](JsonObject& keys) {
    int voices = 0;
    Vec3 position;
    std::filesystem::path file;
    keys.read_format(1);
    keys["voices"].read(voices, 1, 4096);
    keys["file"].read(file);
    for (const JsonValue& item : keys["emitters"].items(2))
      item.read_object([&](JsonObject& emitter) { emitter.require("position").read(position); });
  };
  for (const auto& [text, cause] : std::vector<std::pair<std::string_view, std::string_view>>{
           {R"({"format": 1, "voices": 0})", "a.json:1:15: voices: must be from 1 to 4096, not 0"},
           {R"({"format": 1, "voices": 1.5})", "must be a whole number"},
           {R"({"format": 1, "voices": "8\n"})", R"(expected a whole number, not the text "8\n")"},
           {R"({"format": 1, "vioces": 8})", R"(unknown key "vioces"; did you mean "voices"?)"},
           {R"({"format": 1, "voices": 8, "Voices": 9})", "given twice"},
           {R"({"format": 1, "file": "fx\new.wav"})", "in a path write /"},
           {R"({"format": 1, "emitters": [{"position": [1, 2, null]}]})", "emitters[0].position[2]: expected a number"},
           {R"({"format": 1, "emitters": [{"position": [1, 2, 1e40]}]})", "position[2]: must be from"},
           {R"({"format": 1, "emitters": [{}]})", R"(emitters[0]: "position" is missing)"},
           {R"({"format": 1, "emitters": [{"postion": 1}]})", R"(did you mean "position"?)"},
           {R"({"format": 1, "emitters": [1, 2, 3]})", "the limit is 2"},
           {R"({"novelty": 1, "voices": "auto", "format": 7})", "format 7 is newer"},
           {"[]", "expected an object, not a list"},
       })
    EXPECT_TRUE(fails_with(read_keys_of_text(text, read), cause));
}

TEST(JsonReader, TakesKeysAndWordsInAnyCaseAndFloatLimitsAsTyped) {
  float size = 0;
  int word = 0;
  std::optional<double> start;
  constexpr std::array<std::string_view, 2> words{"linear", "none"};
  EXPECT_TRUE(read_keys_of_text(R"({"SIZE": 0.05, "falloff": "None", "loopStart": 2})", [&](JsonObject& keys) {
    keys["size"].read(size, 0.05F, 1);
    keys["falloff"].read_word(word, words);
    keys["loop_start"].read(start, 0);
  }));
  EXPECT_EQ(size, 0.05F);
  EXPECT_EQ(word, 1);
  EXPECT_EQ(start, 2);
}

TEST(JsonWriter, KeepsOrderAndCommentsWhereTheyStood) {
  constexpr std::string_view text = R"(// top
{ // first
  "z": [1, 0.5, 1000000], // beside
  /* above */
  "a": {
    "url": "http://x/*y*/\"", /* after */
    "list": [
      // item
      "x",
      {}
    ]
  },
  "n": null
}
)";
  EXPECT_EQ(rewritten_json(text), text);
}

TEST(JsonWriter, KeepsCommentsWhosePlaceIsGoneOrOnOneLine) {
  const std::string text = rewritten_json("{\"a\": [1, // one\n 2]\n// \"b\": 2\n} // end");
  for (const char* comment : {"// one", "// \"b\": 2", "// end"})
    EXPECT_NE(text.find(comment), std::string::npos) << text;
  EXPECT_TRUE(parse_json(text, ""));
  const JsonComment orphan{.place = "gone.key", .text = "// kept", .beside = true};
  EXPECT_EQ(write_json(Json().add("a", 0.1F), {&orphan, 1}), "// kept\n{\n  \"a\": 0.1\n}\n");
}

TEST(JsonWriter, NumbersRoundTripExactly) {
  Random random{5};
  for (int round = 0; round < 5000; ++round) {
    const double number = round % 2 == 0 ? std::bit_cast<double>(random.next()) : random.uniform(-1e4, 1e4) / 3.0;
    if (std::isfinite(number)) {
      ASSERT_EQ(std::get<double>(parse_json(write_json(number), "")->value), number);
    }
  }
}

}  // namespace
}  // namespace knell::test
