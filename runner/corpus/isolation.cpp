#include <algorithm>

#include "common/support/inert.hpp"
#include "runner/corpus/implementation.hpp"

namespace benchpair {
namespace {

class Isolation {
 public:
  Isolation(Implementation& implementation, bool with_care)
      : implementation_(implementation), with_care_(with_care && implementation.is_filter()) {}

  Answers run(InputSpan inputs) {
    answer(inputs, false);
    return std::move(answers_);
  }

 private:
  Pass attempt(InputSpan inputs) {
    constexpr int kMostPasses = 20'000;
    if (++passes_ > kMostPasses) {
      throw SideFailure(implementation_.side(),
                        fmt::format("crashes, hangs, or loses, adds or reorders lines too often: "
                                    "{} runs did not isolate the inputs that cause it",
                                    kMostPasses));
    }
    implementation_.restart();
    Pass pass = implementation_.pass(inputs);
    if (pass.fault && passes_ == 1) require_sound_without_input(*pass.fault);
    if (!with_care_ || pass.fault || inputs.size() == 1) return pass;
    const Answers reversed = implementation_.pass(Inputs(inputs.rbegin(), inputs.rend())).answers;
    if (!std::equal(reversed.rbegin(), reversed.rend(), pass.answers.begin(), pass.answers.end()))
      pass.fault = {Reception::kMisaligned};
    return pass;
  }

  /// One that fails with nothing to read would otherwise blame every input in turn.
  void require_sound_without_input(const Answer& first_fault) {
    const auto fault = implementation_.pass({}).fault;
    if (fault && fault->status == first_fault.status &&
        (fault->status == Reception::kMisaligned || fault->text == first_fault.text)) {
      throw SideFailure(implementation_.side(), "fails even on no input at all: it " + fault->text);
    }
  }

  /// Appends the answers, and returns whether one pass gave them all. With `is_suspect`, the fault
  /// is known to lie among these inputs, so no pass over all of them is spent.
  bool answer(InputSpan inputs, bool is_suspect) {
    if (inputs.empty()) return true;
    if (!is_suspect || inputs.size() == 1) {
      Pass pass = attempt(inputs);
      if (!pass.fault) {
        answers_.insert(answers_.end(), std::make_move_iterator(pass.answers.begin()),
                        std::make_move_iterator(pass.answers.end()));
        return true;
      }
      if (inputs.size() == 1) {
        answers_.push_back(*pass.fault);
        return false;
      }
      if (answer_around_hang(inputs, pass)) return false;
    }
    const std::size_t half = inputs.size() / 2;
    answer(inputs.subspan(half), answer(inputs.first(half), false));
    return false;
  }

  /// Each halving of a hang costs a timeout, so first try the input after the last line given.
  bool answer_around_hang(InputSpan inputs, const Pass& pass) {
    const std::size_t next = pass.lines_given;
    if (!pass.fault || pass.fault->status != Reception::kTimeout || next == 0 ||
        next >= inputs.size())
      return false;
    const auto fault = attempt(inputs.subspan(next, 1)).fault;
    if (!fault) return false;
    answer(inputs.first(next), false);
    answers_.push_back(*fault);
    answer(inputs.subspan(next + 1), false);
    return true;
  }

  Implementation& implementation_;
  bool with_care_;
  Answers answers_;
  int passes_ = 0;
};

}  // namespace

Answers answer_all(Implementation& implementation, InputSpan inputs) {
  return Isolation(implementation, false).run(inputs);
}

Answers answer_with_care(Implementation& implementation, InputSpan inputs) {
  return Isolation(implementation, true).run(inputs);
}

}  // namespace benchpair
