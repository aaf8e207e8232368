// Everything that parses what a user or another program wrote. The fuzzer and a seeded test feed
// it.
#pragma once

#include <functional>
#include <map>
#include <string>

namespace onegpu::app {

/// False if it refuses the bytes in the way that it promises. Any exception is a fault.
using Parser = std::function<bool(const std::string& bytes)>;

/// By the names of their folders in seeds/.
const std::map<std::string, Parser>& parsers();

}  // namespace onegpu::app
