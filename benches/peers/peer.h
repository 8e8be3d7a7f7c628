// What the C++ peers share: reading a trace and answering measure.py.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <vector>

struct Pair {
  uint32_t a, b;
};

// Writes the kept pairs and returns their number.
using Forms = std::map<std::string, std::function<size_t(Pair* out)>>;

struct Trace {
  std::filesystem::path folder;
  std::vector<uint64_t> category = read<uint64_t>("category");
  std::vector<uint64_t> mask = read<uint64_t>("mask");
  std::vector<int64_t> group = read<int64_t>("group");
  std::vector<Pair> pairs = read<Pair>("pairs");

  template <class T>
  std::vector<T> read(const char* name) const {
    std::vector<T> items(std::filesystem::file_size(folder / name) / sizeof(T));
    std::ifstream(folder / name, std::ios::binary).read(reinterpret_cast<char*>(items.data()), items.size() * sizeof(T));
    return items;
  }
};

inline void serve(const Trace& trace, const std::string& version, const Forms& forms) {
  std::vector<Pair> out(trace.pairs.size());
  std::cout << version;
  for (const auto& [name, form] : forms) {
    const size_t bytes = form(out.data()) * sizeof(Pair);
    std::ofstream(trace.folder / (name + ".kept"), std::ios::binary).write(reinterpret_cast<char*>(out.data()), bytes);
    std::cout << '\t' << name;
  }
  std::cout << std::endl;
  for (std::string name; std::getline(std::cin, name);) {
    const auto& form = forms.at(name);
    const auto start = std::chrono::steady_clock::now();
    form(out.data());
    std::cout << std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count() << std::endl;
  }
}
