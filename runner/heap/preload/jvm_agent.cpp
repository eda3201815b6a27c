// An agent for the JVM's sampler of allocations, which draws its distances at random. The Flight
// Recorder's come at the end of each buffer, and so keep hitting the same place in a loop.
//
// Each sample from JMH's timed loop becomes a line of tab-separated fields: the object's size, the
// mean distance between samples, and each frame's class and method from the innermost out. Like the
// preloaded library, it uses nothing of C++'s runtime.

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <string_view>

namespace {

/// The numbers of the functions in the JVM Tool Interface's specification, which never change. Its
/// header would make a JDK a requirement of the build.
enum Function {
  kSetEventNotificationMode = 2,
  kGetEnv = 7,  // Of the invocation interface.
  kDeallocate = 47,
  kGetClassSignature = 48,
  kGetMethodName = 64,
  kGetMethodDeclaringClass = 65,
  kGetStackTrace = 104,
  kSetEventCallbacks = 122,
  kAddCapabilities = 142,
  kSetHeapSamplingInterval = 156,
};
constexpr int kVersion11 = 0x300B0000;
constexpr int kFirstEvent = 50;
constexpr int kSampledObjectAlloc = 86;
constexpr int kCanSampleBit = 43;

using Interface = void***;

struct Frame {
  void* method;
  std::int64_t location;
};

template <typename... Arguments>
bool call(Interface interface, Function function, Arguments... arguments) {
  return reinterpret_cast<int (*)(Interface, Arguments...)>((*interface)[function - 1])(
             interface, arguments...) == 0;
}

Interface tool = nullptr;
int samples_file = -1;
/// In bytes. It doubles whenever a batch of samples comes too fast.
int distance = 256;

class Line {
 public:
  template <typename... Arguments>
  void add(const char* format, Arguments... arguments) {
    const auto length = static_cast<std::size_t>(
        std::snprintf(&text_[size_], text_.size() - size_, format, arguments...));
    if (length < text_.size() - size_) size_ += length;
  }

  void send() {
    text_[size_] = '\n';
    [[maybe_unused]] const auto written = write(samples_file, text_.data(), size_ + 1);
  }

 private:
  std::array<char, 8192> text_;
  std::size_t size_ = 0;
};

bool is_timed_loop(const Frame& frame) {
  char* name = nullptr;
  if (!call(tool, kGetMethodName, frame.method, &name, nullptr, nullptr)) return false;
  const bool is_stub = std::string_view(name).ends_with("_jmhStub");
  call(tool, kDeallocate, name);
  return is_stub;
}

void add_frame(const Frame& frame, Line& line) {
  void* type = nullptr;
  char* signature = nullptr;
  char* name = nullptr;
  if (call(tool, kGetMethodDeclaringClass, frame.method, &type) &&
      call(tool, kGetClassSignature, type, &signature, nullptr) &&
      call(tool, kGetMethodName, frame.method, &name, nullptr, nullptr))
    line.add("\t%s\t%s", signature, name);
  call(tool, kDeallocate, signature);
  call(tool, kDeallocate, name);
}

void keep_pace() {
  constexpr int kBatch = 100;
  constexpr double kLeastSecondsForBatch = 0.02;
  static int count = 0;
  static double began = 0;
  if (__atomic_add_fetch(&count, 1, __ATOMIC_RELAXED) % kBatch != 0) return;
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  const double now = static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
  if (now - began < kLeastSecondsForBatch && distance < 1 << 29)
    call(tool, kSetHeapSamplingInterval, distance *= 2);
  began = now;
}

void on_sample(Interface /*tool*/, void* /*jni*/, void* thread, void* /*object*/, void* /*type*/,
               std::int64_t size) {
  constexpr int kInnermost = 32;
  std::array<Frame, 2048> frames;
  int depth = 0;
  call(tool, kGetStackTrace, thread, 0, int{frames.size()}, frames.data(), &depth);
  // A stack that is cut short gets the benefit of the doubt.
  int outer = depth;
  while (outer > 0 && depth < int{frames.size()} && !is_timed_loop(frames.data()[outer - 1]))
    --outer;
  if (outer == 0) return;
  Line line;
  line.add("%lld\t%d", static_cast<long long>(size), distance);
  for (int i = 0; i < outer && i < kInnermost; ++i) add_frame(frames.data()[i], line);
  line.send();
  keep_pace();
}

}  // namespace

extern "C" int Agent_OnLoad(Interface vm, const char* file, void* /*reserved*/) {
  // JMH passes its own options on, so a fork loads it twice.
  if (tool != nullptr) return 0;
  samples_file = open(file, O_WRONLY | O_APPEND | O_CLOEXEC);
  const std::array<std::uint64_t, 2> capabilities{std::uint64_t{1} << kCanSampleBit, 0};
  std::array<decltype(&on_sample), kSampledObjectAlloc - kFirstEvent + 1> callbacks{};
  callbacks.back() = on_sample;
  const bool is_ready = call(vm, kGetEnv, &tool, kVersion11) &&
                        call(tool, kAddCapabilities, capabilities.data()) &&
                        call(tool, kSetEventCallbacks, callbacks.data(), int{sizeof callbacks}) &&
                        call(tool, kSetHeapSamplingInterval, distance) &&
                        call(tool, kSetEventNotificationMode, 1, kSampledObjectAlloc, nullptr);
  if (!is_ready) dprintf(STDERR_FILENO, "benchpair: sampling allocations takes Java 11 or later\n");
  return is_ready ? 0 : 1;
}
