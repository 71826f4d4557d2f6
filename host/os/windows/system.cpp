#include "os/system.hpp"

#include <fcntl.h>
#include <io.h>
#include <shlobj.h>
#include <windows.h>

#include <csignal>
#include <cstdio>
#include <string>
#include <thread>

namespace quadrille {

const char kPathSeparator = ';';

void prepare_process() {
  for (std::FILE* const stream : {stdin, stdout, stderr}) {
    _setmode(_fileno(stream), _O_BINARY);
  }
  SetConsoleCP(CP_UTF8);
  SetConsoleOutputCP(CP_UTF8);
  for (const DWORD stream : {STD_OUTPUT_HANDLE, STD_ERROR_HANDLE}) {
    if (DWORD mode = 0; GetConsoleMode(GetStdHandle(stream), &mode) != 0) {
      SetConsoleMode(GetStdHandle(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
  }
}

/// A broken pipe is only a failed write here.
void catch_ending_signals(void (*handler)(int), bool /*broken_pipe_too*/) {
  for (const int signal : {SIGINT, SIGTERM, SIGBREAK}) {
    std::signal(signal, handler);
  }
}

std::filesystem::path own_program() {
  constexpr DWORD kLongestPath = 32'768;
  std::wstring path(kLongestPath, 0);
  path.resize(GetModuleFileNameW(nullptr, path.data(), kLongestPath));
  return path;
}

std::filesystem::path user_cache_folder() {
  std::wstring path(MAX_PATH, 0);
  SHGetFolderPathW(nullptr, CSIDL_LOCAL_APPDATA, nullptr, SHGFP_TYPE_CURRENT, path.data());
  return path.substr(0, path.find(L'\0'));
}

int usable_cores() { return static_cast<int>(std::thread::hardware_concurrency()); }

}  // namespace quadrille
