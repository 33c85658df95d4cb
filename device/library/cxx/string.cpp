// libstdc++'s headers leave std::string to its compiled part, before C++20. So does this library.
#include <string>

// NOLINTBEGIN(bugprone-std-namespace-modification): this stands in for the standard library
template class std::allocator<char>;
template class std::basic_string<char>;
template std::string std::operator+(const char *, const std::string &);
template std::string std::operator+(char, const std::string &);
template std::string std::operator+(const std::string &, const std::string &);
// NOLINTEND(bugprone-std-namespace-modification)
