#include <FLAC/stream_encoder.h>
#include <gtest/gtest.h>

#include <array>
#include <future>
#include <random>

#include "fixtures.hpp"
#include "support/files.hpp"
#include "support/measure.hpp"
#include "support/rig.hpp"
#include "wav_header.hpp"

namespace knell::test {
namespace {

struct Encoding {
  const char* name;
  int format;
  double coding_error;  ///< The most that the encoder changes a sample by.
  double seek_error = 0;
};

std::ostream& operator<<(std::ostream& out, const Encoding& encoding) { return out << encoding.name; }

class EachEncoding : public testing::TestWithParam<Encoding> {
 protected:
  const Samples original = sweep(4);
  const std::string bytes = encode(original, GetParam().format);
  const TempFolder folder;
};

INSTANTIATE_TEST_SUITE_P(, EachEncoding,
                         testing::Values(Encoding{"Wav", wav16, 1e-4}, Encoding{"Flac", flac16, 1e-4},
                                         Encoding{"Rf64", SF_FORMAT_RF64 | SF_FORMAT_FLOAT, 0},
                                         Encoding{"Aiff", SF_FORMAT_AIFF | SF_FORMAT_PCM_24, 1e-6},
                                         Encoding{"W64", SF_FORMAT_W64 | SF_FORMAT_FLOAT, 0},
                                         Encoding{"Vorbis", vorbis, 0.15}, Encoding{"Opus", opus, 0.15, 1e-6},
                                         Encoding{"Mp3", mp3, 0.15, 1e-6}),
                         testing::PrintToStringParamName());

TEST_P(EachEncoding, GivesTheOriginalWithNoGapWhateverTheFileIsCalled) {
  const Sound sound = load_audio(folder.write(path_from_utf8("glöckchen 鐘.TXT"), bytes));
  ASSERT_EQ(error_of(sound), "");
  EXPECT_TRUE(sound.warnings().empty());
  const Samples decoded = *sound.samples();
  ASSERT_EQ(decoded.frames(), original.frames());
  EXPECT_EQ(decoded.rate, original.rate);
  // libsndfile's Opus encoder leaves out its last 7 ms.
  const auto body = [](const Samples& samples) { return between(samples.interleaved, 0, 3.99, 2 * 48000); };
  EXPECT_LE(largest_difference(body(decoded), body(original)), GetParam().coding_error);
  EXPECT_EQ(load_bytes(bytes, Storage::stream).samples()->interleaved, decoded.interleaved);
}

TEST_P(EachEncoding, SeeksToTheSample) {
  EXPECT_LE(largest_seek_error(load_bytes(bytes, Storage::stream), 20), GetParam().seek_error);
}

TEST_P(EachEncoding, Id3TagsInFrontChangeNothing) {
  using namespace std::string_literals;
  const std::string frame = "TIT2\0\0\0\4\0\0\0Hit"s, plain = "ID3\3\0\0\0\0\0\x0E"s + frame;
  const std::string with_footer = "ID3\4\0\x10\0\0\0\x0E"s + frame + "3DI\4\0\x10\0\0\0\x0E"s;
  const Sound tagged = load_bytes(with_footer + plain + bytes);
  ASSERT_EQ(error_of(tagged), "");
  EXPECT_TRUE(tagged.warnings().empty());
  EXPECT_TRUE(tagged.samples()->interleaved == load_bytes(bytes).samples()->interleaved);
}

TEST_P(EachEncoding, CutShortGivesWhatItHoldsWithOneWarning) {
  const Samples whole = *load_bytes(bytes).samples();
  testing::internal::CaptureStderr();
  const Sound cut = load_bytes(bytes.substr(0, bytes.size() * 3 / 4 + 1), Storage::stream);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  ASSERT_EQ(error_of(cut), "");
  ASSERT_EQ(cut.warnings().size(), 1U);
  EXPECT_NE(cut.warnings()[0].find("cut short"), std::string::npos);

  const Samples held = *cut.samples();
  EXPECT_GT(held.frames(), whole.frames() * 45 / 100);  // An Ogg page holds up to a second.
  EXPECT_LT(held.frames(), whole.frames() * 80 / 100);
  EXPECT_LE(largest_difference(held.interleaved, SignalView{whole.interleaved}.first(held.interleaved.size())), 1e-6);
  EXPECT_LE(largest_seek_error(cut, 6), GetParam().seek_error);
}

TEST_P(EachEncoding, DamageAnywhereGivesAnErrorOrExactlyThePromisedLength) {
  const std::string clean = encode(sweep(0.3), GetParam().format);
  std::mt19937 random{11};
  for (int round = 0; round < 60; ++round) {
    std::string damaged = clean.substr(0, round % 4 == 0 ? random() % clean.size() + 1 : clean.size());
    const std::size_t reach = round % 2 == 0 ? damaged.size() : std::min<std::size_t>(damaged.size(), 200);
    for (int i = 0; i < 3; ++i) damaged[random() % reach] = static_cast<char>(random());
    const Sound sound = load_bytes(damaged);
    if (const auto samples = sound.samples()) {
      EXPECT_EQ(samples->frames(), sound.format()->frames) << round;
      EXPECT_TRUE(all_finite(samples->interleaved)) << round;
    } else {
      EXPECT_TRUE(samples.error().message.starts_with("clip: ")) << samples.error().message;
    }
  }
}

TEST_P(EachEncoding, ManyThreadsStreamOneFile) {
  const Sound sound = load_audio(folder.write("music", bytes), Storage::stream);
  std::array<std::future<Signal>, 3> readers;
  for (auto& reader : readers) reader = std::async(std::launch::async, [&] { return sound.samples()->interleaved; });
  const Signal expected = load_bytes(bytes).samples()->interleaved;
  for (auto& reader : readers) EXPECT_EQ(reader.get(), expected);
}

TEST(Decoding, SeeksInEncodingsThatKeepState) {
  for (const int encoding : {SF_FORMAT_IMA_ADPCM, SF_FORMAT_MS_ADPCM, SF_FORMAT_GSM610}) {
    const Sound sound = load_bytes(encode(sweep(1, 1, 8000), SF_FORMAT_WAV | encoding), Storage::stream);
    EXPECT_EQ(largest_seek_error(sound, 10), 0) << encoding;
  }
  EXPECT_LE(largest_seek_error(load_bytes(encode(sweep(8, 1, 8000), mp3), Storage::stream), 20), 1e-6);
  EXPECT_LE(largest_seek_error(load_bytes(encode(sweep(8, 1, 16000), opus), Storage::stream), 20), 1e-6);
}

TEST(Decoding, OggChannelsComeInWavOrder) {
  const std::vector<std::vector<std::string>> in_ogg{{"L", "C", "R"},
                                                     {"L", "C", "R", "Ls", "Rs"},
                                                     {"L", "C", "R", "Ls", "Rs", "LFE"},
                                                     {"L", "C", "R", "Ls", "Rs", "Cs", "LFE"},
                                                     {"L", "C", "R", "Ls", "Rs", "Lb", "Rb", "LFE"}};
  // Each speaker gets a tone, rising in WAV's order but for the low one.
  const std::vector<std::string> in_wav{"L", "R", "C", "LFE", "Cs", "Lb", "Rb", "Ls", "Rs"};
  const auto tone_of = [&](const std::string& speaker) {
    return speaker == "LFE" ? 60.0
                            : 300.0 + 200 * static_cast<double>(std::ranges::find(in_wav, speaker) - in_wav.begin());
  };
  for (const int format : {vorbis, opus}) {
    for (const auto& layout : in_ogg) {
      const int channels = static_cast<int>(layout.size());
      Samples samples{channels, 48000, Signal(12000 * layout.size())};
      for (int c = 0; c < channels; ++c) {
        const Signal tone = sine(tone_of(layout[c]), 0.25, 48000, 0.3);
        for (std::size_t i = 0; i < tone.size(); ++i) samples.interleaved[i * channels + c] = tone[i];
      }
      const Signal decoded = load_bytes(encode(samples, format)).samples()->interleaved;
      int c = 0;
      for (const std::string& speaker : in_wav) {
        if (std::ranges::count(layout, speaker) == 0) continue;
        EXPECT_NEAR(dominant_hz(channel(decoded, c++, channels)), tone_of(speaker), 10) << channels << " " << speaker;
      }
    }
  }
}

TEST(Decoding, AChannelMaskDecidesHowAFileFoldsDown) {
  struct Case {
    std::vector<float> frame;
    std::uint16_t mask;
    double left, right;
  };
  const double half_power = std::sqrt(0.5);
  for (const auto& [frame, mask, left, right] :
       {Case{{0.1F, 0.2F, 0.4F}, 0xB, 0.1, 0.2},                                             // 2.1
        Case{{0.1F, 0, 0.2F, 0.4F}, 0x107, 0.3 + 0.2 * half_power, 0.2 + 0.2 * half_power},  // L R C S
        Case{{0.1F, 0, 0.2F, 0.4F}, 0x3, 0.1 + 0.2 * half_power, 0.4 * half_power}}) {       // Too few, so quad.
    Samples samples{static_cast<int>(frame.size()), 48000};
    for (int i = 0; i < 24000; ++i) samples.interleaved.insert(samples.interleaved.end(), frame.begin(), frame.end());
    std::string bytes = encode(samples, SF_FORMAT_WAVEX | SF_FORMAT_FLOAT);
    const std::size_t mask_at = bytes.find("fmt ") + 28;
    bytes.replace(mask_at, 2, {static_cast<char>(mask), static_cast<char>(mask >> 8)});
    for (const Storage storage : {Storage::memory, Storage::stream}) {
      Rig rig;
      rig.engine.play(load_bytes(bytes, storage));
      const Take take = rig.run(0.45);
      EXPECT_NEAR(take.left().back(), left, 1e-6) << mask;
      EXPECT_NEAR(take.right().back(), right, 1e-6) << mask;
    }
  }
}

TEST(Decoding, AFlacsChannelMaskIsATag) {
  const std::string tag = "WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x010B", stand_in = "LOOPSTART=";
  std::string bytes = encode(sweep(0.1, 4), flac16, {std::string(tag.size() - stand_in.size(), '0'), ""});
  bytes.replace(bytes.find(stand_in), tag.size(), tag);
  EXPECT_EQ(load_bytes(bytes).format()->speakers, 0x10BU);
}

TEST(Decoding, ReadsLoopTags) {
  for (const int format : {flac16, vorbis, opus}) {
    const auto loop_of = [&](const LoopTags& tags) {
      return load_bytes(encode(sweep(0.5), format, tags)).format()->loop;
    };
    EXPECT_EQ(loop_of({"1000", " 5000 "}), (LoopRange{1000, 6000})) << format;
    EXPECT_EQ(loop_of({"1000", ""}), (LoopRange{1000, 24000})) << format;
    EXPECT_EQ(loop_of({"1000", "99999"}), (LoopRange{1000, 24000})) << format;
    EXPECT_EQ(loop_of({"0.125", "0:00.25"}), (LoopRange{6000, 18000})) << format;
    EXPECT_EQ(loop_of({"00:00:00.100", "4800"}), (LoopRange{4800, 9600})) << format;
    EXPECT_EQ(loop_of({}), std::nullopt) << format;
  }
  // Opus counts at 48 kHz, whatever the rate.
  EXPECT_EQ(load_bytes(encode(sweep(1, 1, 16000), opus, {"3000", "6000"})).format()->loop, (LoopRange{3000, 9000}));
}

TEST(Decoding, ReadsLoopPointAndMinutes) {
  std::string bytes = encode(sweep(70, 1, 1000), flac16, {"1:02.5", ""});
  bytes.replace(bytes.find("LOOPSTART"), 9, "LOOPPOINT");
  EXPECT_EQ(load_bytes(bytes).format()->loop, (LoopRange{62'500, 70'000}));
}

TEST(Decoding, APingPongLoopComesFromAWavAFlacThatKeptItsChunkAndAnAiff) {
  using namespace std::string_literals;
  const LoopRange loop{1000, 2000, true};
  const std::string wav = wav_header({.loop = loop}, 4000) + std::string(16000, '\0');
  EXPECT_EQ(load_bytes(wav).format()->loop, loop);

  std::string flac = encode(sweep(0.1), flac16);
  constexpr std::size_t after_stream_info = 42;
  flac.insert(after_stream_info, "\2\0\0\x48riff"s + wav.substr(wav.find("smpl"), 68));
  EXPECT_EQ(load_bytes(flac).format()->loop, loop);

  std::string aiff = encode(sweep(0.1), SF_FORMAT_AIFF | SF_FORMAT_PCM_16);
  aiff.insert(aiff.find("SSND"), "MARK\0\0\0\x12\0\2\0\1\0\0\3\xE8\0\0\0\2\0\0\7\xD0\0\0"s +
                                     "INST\0\0\0\x14\x3C\0\0\x7F\1\x7F\0\0\0\2\0\1\0\2\0\0\0\0\0\0"s);
  EXPECT_EQ(load_bytes(aiff).format()->loop, loop);
}

TEST(Decoding, ReadsBw64AndFlacInOgg) {
  const Samples original = sweep(2);
  EXPECT_TRUE(
      load_bytes(encode(original, SF_FORMAT_RF64 | SF_FORMAT_FLOAT).replace(0, 4, "BW64")).samples()->interleaved ==
      original.interleaved);

  const TempFolder folder;
  std::vector<FLAC__int32> whole;
  whole.reserve(original.interleaved.size());
  for (const float sample : original.interleaved) whole.push_back(static_cast<FLAC__int32>(std::lrint(sample * 32768)));
  FLAC__StreamEncoder* const encoder = FLAC__stream_encoder_new();
  FLAC__stream_encoder_set_sample_rate(encoder, 48000);
  FLAC__stream_encoder_init_ogg_file(encoder, (folder / "a.oga").string().c_str(), nullptr, nullptr);
  FLAC__stream_encoder_process_interleaved(encoder, whole.data(), static_cast<std::uint32_t>(original.frames()));
  FLAC__stream_encoder_finish(encoder);
  FLAC__stream_encoder_delete(encoder);
  const Sound sound = load_audio(folder / "a.oga", Storage::stream);
  ASSERT_EQ(error_of(sound), "");
  EXPECT_TRUE(sound.warnings().empty());
  EXPECT_LE(largest_difference(sound.samples()->interleaved, original.interleaved), 0.5 / 32768);
  EXPECT_EQ(largest_seek_error(sound, 10), 0);
}

TEST(Decoding, ACafsLayoutPutsItsChannelsInWavOrder) {
  using namespace std::string_literals;
  const auto with_layout = [](char layout, int channels) {
    Samples samples{channels, 48000};
    for (int i = 0; i < 100 * channels; ++i) samples.interleaved.push_back(static_cast<float>(i % channels) / 8);
    std::string bytes = encode(samples, SF_FORMAT_CAF | SF_FORMAT_PCM_16);
    const std::string tag{'\0', layout, '\0', static_cast<char>(channels)};
    return load_bytes(bytes.insert(bytes.find("free"), "chan\0\0\0\0\0\0\0\x0C"s + tag + std::string(8, '\0')));
  };
  const auto order_of = [](const Sound& sound) {
    const Samples samples = *sound.samples();
    std::string order;
    for (int c = 0; c < samples.channels; ++c) order += std::to_string(std::lrint(samples.interleaved[c] * 8));
    return order;
  };
  EXPECT_EQ(order_of(with_layout(123, 6)), "021534") << "L C R Ls Rs LFE";
  EXPECT_EQ(order_of(with_layout('\x80', 8)), "01236745") << "L R C LFE Ls Rs Lb Rb";
  EXPECT_EQ(with_layout(107, 4).format()->ambisonics, Ambisonics::fuma);
  EXPECT_EQ(with_layout('\xBE', 4).format()->ambisonics, Ambisonics::ambix);
}

TEST(Decoding, KnowsASoundFieldByItsHeader) {
  const TempFolder folder;
  SF_INFO info{0, 48000, 4, SF_FORMAT_WAVEX | SF_FORMAT_PCM_16, 0, 0};
  SNDFILE* const file = sf_open((folder / "a.amb").string().c_str(), SFM_WRITE, &info);
  sf_command(file, SFC_WAVEX_SET_AMBISONIC, nullptr, SF_AMBISONIC_B_FORMAT);
  sf_writef_float(file, sweep(0.1, 4).interleaved.data(), 4800);
  sf_close(file);
  EXPECT_EQ(load_audio(folder / "a.amb").format()->ambisonics, Ambisonics::fuma);
  const std::string theirs = file_contents(folder / "a.amb"),
                    ours = wav_header({.channels = 4, .ambisonics = Ambisonics::fuma}, 0);
  EXPECT_EQ(ours.substr(ours.find("fmt "), 48), theirs.substr(theirs.find("fmt "), 48));

  std::string bytes = encode(sweep(0.25, 4), opus);
  bytes[bytes.find("OpusHead") + 18] = 2;  // The mapping family.
  renew_ogg_checksums(bytes);
  EXPECT_EQ(load_bytes(bytes).format()->ambisonics, Ambisonics::ambix);
}

TEST(Decoding, ALoopTagThatMakesNoSenseIsNamedAndLeftOut) {
  for (const char* start : {"soon", "-5", "1.2.3", "0:01.5", "999999"}) {
    const Sound sound = load_bytes(encode(sweep(0.1), flac16, {start, ""}));
    EXPECT_EQ(sound.format()->loop, std::nullopt) << start;
    ASSERT_EQ(sound.warnings().size(), 1U) << start;
  }
}

TEST(Decoding, Id3TagsMayComeFirstAndHoldALoop) {
  using namespace std::string_literals;
  const std::string tag = "ID3\3\0\0\0\0\0\x19TXXX\0\0\0\x0F\0\0\0LOOPSTART\0"s + "2000";
  EXPECT_EQ(load_bytes(tag + encode(sweep(0.5), mp3)).format()->loop, (LoopRange{2000, 24000}));
  EXPECT_EQ(load_bytes(tag + encode(sweep(0.5), flac16)).format()->frames, 24000);
}

TEST(Decoding, AnMp3WithNoLengthHeaderIsMeasuredAndKnownToBeCutShort) {
  std::string bytes = encode(sweep(1), mp3);
  bytes.replace(bytes.find("Xing"), 4, 4, '\0');
  EXPECT_NEAR(load_bytes(bytes).format()->seconds(), 1.05, 0.05);
  EXPECT_TRUE(load_bytes(bytes).warnings().empty());
  EXPECT_EQ(load_bytes(bytes.substr(0, bytes.size() - 9)).warnings().size(), 1U);
}

TEST(Decoding, JoinedFilesPlayAsFarAsTheyAgree) {
  for (const int format : {vorbis, opus, mp3}) {
    const std::string first = encode(sweep(0.5), format);
    const Sound alike = load_bytes(first + encode(sweep(0.75), format));
    EXPECT_NEAR(alike.format()->seconds(), 1.25, 0.15) << format;
    EXPECT_TRUE(alike.warnings().empty()) << format;
    const Sound unlike = load_bytes(first + encode(sweep(0.5, 1, 24000), format));
    EXPECT_EQ(unlike.format()->frames, 24000) << format;
    EXPECT_EQ(unlike.warnings().size(), 1U) << format;
  }
}

TEST(Decoding, OpusChannelsThatAreNotSpeakersKeepTheirOrder) {
  std::string bytes = encode(sweep(0.25, 3), opus);
  const Signal as_speakers = load_bytes(bytes).samples()->interleaved;
  bytes[bytes.find("OpusHead") + 18] = '\xFF';  // The mapping family.
  renew_ogg_checksums(bytes);
  const Signal as_stored = load_bytes(bytes).samples()->interleaved;
  EXPECT_TRUE(channel(as_stored, 1, 3) == channel(as_speakers, 2, 3));
}

TEST(Decoding, AWavWhoseLengthWasNeverFilledInPlaysToItsEnd) {
  std::string bytes = encode(sweep(0.25), wav16);
  bytes.replace(4, 4, "\xFF\xFF\xFF\xFF").replace(40, 4, "\xFF\xFF\xFF\xFF");
  EXPECT_EQ(load_bytes(bytes).format()->frames, 12000);
  EXPECT_TRUE(load_bytes(bytes).warnings().empty()) << "as written to a pipe";
  bytes.replace(4, 4, {"\x24\0\0\0", 4}).replace(40, 4, 4, '\0');
  EXPECT_EQ(load_bytes(bytes).format()->frames, 12000);
  EXPECT_EQ(load_bytes(bytes).warnings().size(), 1U) << "as left by a crash";
}

TEST(Decoding, DamageInTheMiddleIsReported) {
  for (const int format : {flac16, vorbis, mp3}) {
    std::string bytes = encode(sweep(3), format);
    bytes.replace(bytes.size() / 2, 1500, 1500, '\0');
    const Sound sound = load_bytes(bytes);
    EXPECT_GT(sound.format()->seconds(), 2.7) << format;
    EXPECT_EQ(sound.warnings().size(), 1U) << format;
  }
}

TEST(Decoding, LongFilesStreamByDefault) {
  EXPECT_FALSE(load_bytes(encode(sweep(19, 1, 4000), wav16)).is_streamed());
  EXPECT_TRUE(load_bytes(encode(sweep(21, 1, 4000), wav16)).is_streamed());
}

TEST(Decoding, ErrorsNameTheFileAndTheCause) {
  const TempFolder folder;
  const auto expect_error = [](const std::filesystem::path& path, const std::string& cause) {
    const std::string message = error_of(load_audio(path));
    EXPECT_TRUE(message.starts_with(to_utf8(path) + ": ")) << message;
    EXPECT_NE(message.find(cause), std::string::npos) << message;
  };
  expect_error(folder / "missing.wav", "No such file");
  expect_error(folder.path(), "folder");
  expect_error(folder.write("empty.wav", ""), "empty");
  expect_error(folder.write("page.ogg", "<html>404</html>"), "not a WAV");
  expect_error(folder.write("utf16.mp3", std::string{"\xFF\xFEh\0i\0", 6} + std::string(3000, 'x')), "not a WAV");
  expect_error(folder.write("header.wav", encode(sweep(0.1), wav16).substr(0, 44)), "no audio");
  expect_error(folder.write("wide.wav", encode(sweep(0.1, 9), wav16)), "9 channels");
  expect_error(folder.write("slow.wav", encode(sweep(1, 1, 500), wav16)), "500");
}

TEST(Decoding, RandomBytesAreNotTakenForMp3) {
  std::mt19937 random{3};
  for (int round = 0; round < 20; ++round) {
    std::string noise(200'000, '\0');
    for (char& byte : noise) byte = static_cast<char>(random());
    EXPECT_NE(error_of(load_bytes(noise)), "") << round;
  }
}

TEST(Streaming, TwoThousandDecodersShareOneFileHandleThatOutlivesTheName) {
  const TempFolder folder;
  const auto path = folder.write("music.wav", encode(sweep(1), wav16));
  const Sound sound = load_audio(path, Storage::stream);
  std::vector<std::unique_ptr<Decoder>> decoders;
  decoders.push_back(*sound.open());
#ifndef _WIN32  // It keeps an open file's name.
  std::filesystem::remove(path);
#endif
  while (decoders.size() < 2000) decoders.push_back(*sound.open());
  EXPECT_EQ(sound.samples()->frames(), 48000);
  decoders.clear();
  std::filesystem::remove(path);  // Windows allows it only once the handle has closed.
  EXPECT_FALSE(sound.open());
}

TEST(Streaming, AFileThatChangesIsAnErrorNotNoise) {
  const TempFolder folder;
  const auto path = folder.write("music.wav", encode(sweep(1), wav16));
  const Sound sound = load_audio(path, Storage::stream);
  {
    const auto decoder = *sound.open();
    std::filesystem::resize_file(path, 50'000);
    Signal all(96000);
    EXPECT_FALSE(decoder->read(all));
  }
  EXPECT_NE(sound.open().error().message.find("changed"), std::string::npos);
}

}  // namespace
}  // namespace knell::test
