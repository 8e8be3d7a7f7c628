// Debian ships LAMMPS's headers without the copy of {fmt} that they include, and its libfmt-dev is too new for them.
// They name only these, in templates that the fix avoids by giving each message as a std::string.
#pragma once

namespace fmt {

class string_view;
class format_args;

template <class... Args, class Format> format_args make_args_checked(const Format &format, const Args &...args);

} // namespace fmt
