// Another program, which takes requests and answers in lines. It may crash or hang at any time.
#pragma once

#include <chrono>
#include <cstdio>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace onegpu::app {

/// The program is of no more use. The message follows its name, as in "was killed by SIGSEGV".
class ProcessFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct ProgramOutcome {
  bool succeeded = false;
  std::string output;  ///< All that it printed, or else how it failed.
};

class ChildProcess;

/// Neither it nor what it starts outlives this object or this process. Ctrl-C does not reach it.
class Subprocess {
 public:
  using Seconds = std::chrono::duration<double>;

  /// Where the program reads and writes.
  enum class Channel {
    standard_streams,
    all_output,     ///< As those, and its standard error goes with its output.
    last_argument,  ///< On a descriptor whose number is added to its words.
  };

  /// `file` is looked for on PATH, and `words` start with the program's name.
  /// Throws ProcessFailure if it cannot be started.
  Subprocess(std::string file, std::vector<std::string> words, Channel channel);
  /// In the system's shell, sh or cmd, and on its standard streams.
  explicit Subprocess(const std::string& shell_command);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  /// Closes the program's input, and gives it a moment to end by itself.
  ~Subprocess();

  /// If the program has ended, read_line() says how.
  void send(std::string_view bytes) const;

  /// Throws ProcessFailure if the program ends first, or takes longer than `patience`.
  /// Meanwhile `checkpoint` is called often, and may throw.
  std::string read_line(Seconds patience, const std::function<void()>& checkpoint);

  /// Closes its input and waits for its end, however long that takes.
  ProgramOutcome finish();

  /// Ends the program and all that it started, and waits until it is gone.
  void kill();

 private:
  /// Adds what arrives within a short time to unread_. False at the end of the output.
  bool receive();
  void end_after_grace();
  [[noreturn]] void give_up(const std::string& why);

  std::unique_ptr<ChildProcess> child_;
  std::string unread_;
};

/// `words` start with the program, which is looked for on PATH. Throws Interrupted.
ProgramOutcome run_to_end(std::vector<std::string> words, std::string_view input = {});

/// The other end of Subprocess::Channel::last_argument.
class ParentChannel {
 public:
  /// Throws std::system_error unless that descriptor is open.
  explicit ParentChannel(int descriptor);

  [[nodiscard]] std::FILE* requests() const { return requests_.get(); }
  /// False if the parent is gone.
  [[nodiscard]] bool send(std::string_view bytes) const;

 private:
  int descriptor_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> requests_;
};

}  // namespace onegpu::app
