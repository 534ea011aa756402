#ifndef LVQ_BASE_SETTINGS_H
#define LVQ_BASE_SETTINGS_H

#include <map>
#include <stdexcept>
#include <string>

namespace lvq {

template <class Value>
const Value& named(const std::map<std::string, Value>& values, const std::string& name) {
  const auto found = values.find(name);
  if (found == values.end()) throw std::invalid_argument("the core knows no " + name);
  return found->second;
}

// Numbers and words by name, so that a rule can have settings that only it knows.
struct Settings {
  std::map<std::string, double> numbers;
  std::map<std::string, std::string> words;

  double number(const std::string& name) const { return named(numbers, name); }
  const std::string& word(const std::string& name) const { return named(words, name); }
  bool has(const std::string& name) const { return numbers.count(name) > 0; }
};

}  // namespace lvq

#endif
