// The program and the machine that it runs on.
#pragma once

#include <filesystem>

namespace quadrille {

/// Between the folders of a list such as PATH.
extern const char kPathSeparator;

/// Call it first. Streams then carry bytes as they are, and a write that fails gives an error.
void prepare_process();

/// The handler hears each signal that asks the program to end, once; the same again kills.
void catch_ending_signals(void (*handler)(int), bool broken_pipe_too);

std::filesystem::path own_program();
/// Such as ~/.cache.
std::filesystem::path user_cache_folder();
/// Those that this process may run on.
int usable_cores();

}  // namespace quadrille
