/* A stream to a file that always seems to succeed, and keeps the first failure for its owner. VTK 9.1 frees a
 * wild pointer when a write fails in the middle of inline data. */
#pragma once

#include <unistd.h>

#include <array>
#include <cerrno>
#include <ios>
#include <streambuf>

class QuietBuffer : public std::streambuf {
  const int file;
  off_type place = 0;
  int first_errno = 0;
  std::array<char, 1 << 16> waiting{};

  int sync() override {
    for (const char *from = pbase(); from < pptr() && !first_errno;) {
      const ssize_t written = pwrite(file, from, (size_t)(pptr() - from), place + (from - pbase()));
      if (written > 0) from += written;
      else first_errno = errno;
    }
    errno = 0; /* VTK takes any that it finds after a write for that write's failure */
    place += pptr() - pbase();
    setp(waiting.data(), waiting.data() + waiting.size());
    return 0;
  }
  int_type overflow(int_type next) override {
    sync();
    return next == traits_type::eof() ? 0 : sputc((char)next);
  }
  pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode) override {
    sync();
    return place = from == std::ios::beg ? offset : place + offset; /* VTK never counts from the end */
  }
  pos_type seekpos(pos_type position, std::ios::openmode mode) override {
    return seekoff(position, std::ios::beg, mode);
  }

 public:
  explicit QuietBuffer(int descriptor) : file(descriptor) {}
  /* An errno value, or 0. */
  int failure() const {
    return first_errno;
  }
};
