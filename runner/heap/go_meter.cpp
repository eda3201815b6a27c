// Go: the figures of `-benchmem`, and the stacks of `-memprofile`.

#include <protozero/pbf_reader.hpp>

#include "common/files/gzip.hpp"
#include "runner/elf/symbols.hpp"
#include "runner/heap/meter.hpp"

namespace benchpair::heap {
namespace {

using Numbers = std::vector<std::uint64_t>;

/// By the field's number, as pprof's profile.proto has them. `lists` holds numbers, packed or not.
struct Message {
  std::map<std::uint32_t, Numbers> numbers;
  std::map<std::uint32_t, std::vector<std::string_view>> parts;

  explicit Message(std::string_view bytes, bool has_lists = false) {
    for (protozero::pbf_reader reader(bytes.data(), bytes.size()); reader.next();) {
      const std::uint32_t field = reader.tag();
      if (reader.wire_type() == protozero::pbf_wire_type::varint) {
        numbers[field].push_back(reader.get_uint64());
      } else if (has_lists && field <= 2) {
        for (const std::uint64_t number : reader.get_packed_uint64())
          numbers[field].push_back(number);
      } else {
        const protozero::data_view part = reader.get_view();
        parts[field].emplace_back(part.data(), part.size());
      }
    }
  }

  [[nodiscard]] std::uint64_t number(std::uint32_t field) const {
    return numbers.contains(field) ? numbers.at(field).front() : 0;
  }
};

Tally tally_of_pprof(std::string_view bytes, HeapFigure figure) {
  enum Field : std::uint32_t {
    kId = 1,
    kName = 2,
    kValues = 2,
    kSamples = 2,
    kLocations = 4,
    kLines = 4,
    kFunctions = 5,
    kStrings = 6
  };
  Message profile(bytes);
  std::map<std::uint64_t, Function> functions;
  for (const auto part : profile.parts[kFunctions]) {
    const Message function(part);
    functions[function.number(kId)] =
        profiling::function_of_go_symbol(profile.parts[kStrings].at(function.number(kName)));
  }
  // Both the lines of a location and the locations of a sample are from the innermost out.
  std::map<std::uint64_t, Stack> locations;
  for (const auto part : profile.parts[kLocations]) {
    Message location(part);
    Stack& inlined = locations[location.number(kId)];
    for (const auto line : location.parts[kLines])
      inlined.insert(inlined.begin(), functions[Message(line).number(kId)]);
  }
  Tally tally;
  for (const auto part : profile.parts[kSamples]) {
    Message sample(part, true);
    Stack stack;
    for (const std::uint64_t id : sample.numbers[kId])
      stack.insert(stack.begin(), locations[id].begin(), locations[id].end());
    tally[stack] +=
        static_cast<double>(sample.numbers[kValues].at(figure == HeapFigure::kAllocations ? 0 : 1));
  }
  return tally;
}

class GoMeter : public Meter {
 public:
  void enter(process::Command& command, const Errand& errand) override {
    if (!errand.named) return;
    command.words.insert(
        command.words.end(),
        {"-test.memprofilerate=1", "-test.memprofile=" + (errand.folder / "profile").string()});
  }

  Takings read(const Errand& errand, const Exercise& exercise) override {
    const double calls = exercise.readings.back().calls;
    Takings takings{.run = exercise.own, .counters = Counters::kGo};
    takings.run.calls = calls;
    for (auto& total : takings.run.totals) {
      if (total) *total *= calls;
    }
    if (!errand.named) return takings;
    try {
      takings.tally = tally_of_pprof(read_maybe_gzipped(errand.folder / "profile"), *errand.named);
    } catch (const std::exception& error) {
      throw RunError("Go's profile cannot be read: {}", error.what());
    }
    // Go begins with a trial of one call, which is the first pass too if that has no more.
    takings.tallied_calls = static_cast<double>(exercise.passes) * (calls > 1 ? calls + 1 : 1);
    return takings;
  }
};

}  // namespace

std::unique_ptr<Meter> make_go_meter() {
  return std::make_unique<GoMeter>();
}

}  // namespace benchpair::heap
