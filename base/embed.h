/* Files that are built into the program. */
#pragma once

/* Declares the file's bytes as `name`, up to `name_END`, where a zero byte follows them. */
#define EMBED(name, path)                                                                                  \
  __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n" #name "_END: .byte 0\n.popsection");   \
  extern const char name[] __attribute__((visibility("hidden"))), /* NOLINT(bugprone-macro-parentheses) */ \
      name##_END[] __attribute__((visibility("hidden")))
