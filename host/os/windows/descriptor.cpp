#include "os/descriptor.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <algorithm>
#include <cerrno>

namespace quadrille {
namespace {

namespace fs = std::filesystem;

/// As elsewhere, an open file can then be renamed or removed.
constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

HANDLE handle_of(int descriptor) {
  return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));  // NOLINT(performance-no-int-to-ptr)
}

int errno_of(DWORD error) {
  switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: return ENOENT;
    case ERROR_ACCESS_DENIED: return EACCES;
    case ERROR_SHARING_VIOLATION: return EBUSY;
    case ERROR_DISK_FULL: return ENOSPC;
    default: return EINVAL;
  }
}

int open_file(const fs::path& path, DWORD access, DWORD creation, DWORD flags, int modes,
              DWORD sharing = kShareAll) {
  HANDLE file = CreateFileW(path.c_str(), access, sharing, nullptr, creation, flags, nullptr);
  if (file == INVALID_HANDLE_VALUE) {
    errno = errno_of(GetLastError());
    return -1;
  }
  return _open_osfhandle(reinterpret_cast<std::intptr_t>(file), modes | _O_NOINHERIT);
}

std::FILE* stream_of(int descriptor, const char* mode) {
  return descriptor < 0 ? nullptr : _fdopen(descriptor, mode);
}

}  // namespace

bool is_device_name(const fs::path& path) {
  return path == kStandardOutputName || folded(path) == "nul" || folded(path) == "con";
}

fs::path folded(fs::path path) {
  std::wstring name = path.make_preferred();
  return CharLowerW(name.data());
}

/// A folder opens too, so that its reader can say what it is.
std::FILE* open_to_read(const std::string& path) {
  return stream_of(
      open_file(path, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, _O_RDONLY), "rb");
}

/// A new file has the rights that its folder gives.
int open_to_append(const std::string& path, unsigned /*mode*/) {
  return path == kStandardOutputName
             ? _dup(_fileno(stdout))
             : open_file(path, GENERIC_WRITE, OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, _O_APPEND);
}

/// The C library's would be in the drive's root, where a user may not write.
std::FILE* open_temporary() {
  std::wstring path(MAX_PATH, 0);
  if (GetTempFileNameW(fs::temp_directory_path().c_str(), L"qd", 0, path.data()) == 0) {
    errno = errno_of(GetLastError());
    return nullptr;
  }
  return stream_of(open_file(path, GENERIC_READ | GENERIC_WRITE, CREATE_ALWAYS,
                             FILE_FLAG_DELETE_ON_CLOSE, _O_RDWR),
                   "w+b");
}

/// A lock here bars reading too, so it is on a byte that no file reaches.
bool try_to_lock(int descriptor) {
  constexpr DWORD kFarOff = 1U << 30U;
  return LockFile(handle_of(descriptor), 0, kFarOff, 1, 0) != 0 ||
         GetLastError() != ERROR_LOCK_VIOLATION;
}

bool cut_file(int descriptor, std::uint64_t size) {
  FILE_END_OF_FILE_INFO end{};
  end.EndOfFile.QuadPart = static_cast<LONGLONG>(size);
  if (SetFileInformationByHandle(handle_of(descriptor), FileEndOfFileInfo, &end, sizeof end) == 0) {
    errno = errno_of(GetLastError());
    return false;
  }
  return true;
}

bool sync_to_disk(int descriptor) { return !file_id(descriptor) || _commit(descriptor) == 0; }

/// It does already, as its other names share its position.
void make_standard_output_append() {}

/// The C library counts NUL and serial ports too.
bool is_terminal(int descriptor) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(descriptor), &mode) != 0;
}

bool has_input(int descriptor) {
  DWORD bytes = 0;
  return !is_terminal(descriptor) &&
         (PeekNamedPipe(handle_of(descriptor), nullptr, 0, nullptr, &bytes, nullptr) == 0 ||
          bytes > 0);
}

std::string read_at(int descriptor, std::uint64_t offset, std::size_t bytes) {
  std::string found(bytes, '\0');
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
  DWORD size = 0;
  ReadFile(handle_of(descriptor), found.data(), static_cast<DWORD>(bytes), &size, &place);
  found.resize(size);
  return found;
}

FileId file_id(int descriptor) {
  BY_HANDLE_FILE_INFORMATION file{};
  if (descriptor < 0 || GetFileType(handle_of(descriptor)) != FILE_TYPE_DISK ||
      GetFileInformationByHandle(handle_of(descriptor), &file) == 0 ||
      (file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
    return std::nullopt;
  }
  return {
      {file.dwVolumeSerialNumber, std::uint64_t{file.nFileIndexHigh} << 32U | file.nFileIndexLow}};
}

FileId file_id(const fs::path& path) {
  const int descriptor = open_file(path, 0, OPEN_EXISTING, 0, _O_RDONLY);
  const FileId id = file_id(descriptor);
  if (descriptor >= 0) {
    _close(descriptor);
  }
  return id;
}

/// A folder cannot be locked here, so a file in it is.
LockedFolder::LockedFolder(fs::path path) : path_(std::move(path)) {
  // The run that had the lock may have removed the folder meanwhile.
  do {
    fs::create_directory(path_);
    lock_ = open_file(path_ / "lock", GENERIC_WRITE, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, 0, 0);
  } while (lock_ < 0 && errno == ENOENT);
  if (lock_ < 0) {
    throw std::system_error(errno == EBUSY ? EWOULDBLOCK : errno, std::generic_category());
  }
}

LockedFolder::~LockedFolder() {
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(path_, ignored)) {
    fs::remove(file, ignored);
  }
  _close(lock_);
  fs::remove(path_, ignored);
}

}  // namespace quadrille
