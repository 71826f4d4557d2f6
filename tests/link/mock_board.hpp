// A socket of a mock USB bus: Linux's usbfs ioctls on one side, and a device on the other.
#pragma once

#include <umockdev.h>

#include <list>
#include <mutex>

#include "link/mock_device.hpp"

struct usbdevfs_urb;  // NOLINT(*-identifier-naming)

namespace quadrille::testing {

class MockBoard {
 public:
  /// `socket` is a port of the root hub, such as "2", or of the device there, such as "2.4".
  MockBoard(UMockdevTestbed* testbed, std::string socket, int address,
            std::unique_ptr<MockDevice> device);
  MockBoard(const MockBoard&) = delete;
  MockBoard& operator=(const MockBoard&) = delete;
  ~MockBoard() = default;

  /// Simulates a little more. Call it from one thread. False if there was nothing to simulate.
  bool advance();
  /// Returns the board's state. Besides the device's own, the changes are `unplugged`, `stall`
  /// ("reads" or "writes"), `reset` for a bus reset, and `address` to be plugged in again as that.
  nlohmann::json update(const nlohmann::json& changes);

 private:
  struct Urb {
    UMockdevIoctlClient* client;
    UMockdevIoctlData* header;
    UMockdevIoctlData* buffer = nullptr;
    BulkRequest request{};

    [[nodiscard]] usbdevfs_urb& fields() const;
    void end(int error);
  };

  void plug_in(int address);
  [[nodiscard]] std::string path() const;
  static gboolean on_ioctl(UMockdevIoctlBase* handler, UMockdevIoctlClient* client, gpointer self);
  /// Each returns an errno.
  int ioctl(UMockdevIoctlClient* client);
  int claim(UMockdevIoctlClient* client, bool detach);
  int submit(UMockdevIoctlClient* client);
  int reap(UMockdevIoctlClient* client);
  void forget_dead_owner(bool killed = false);
  void evict_owner();
  /// The first that is unfinished. It also keeps count of how many there are.
  BulkRequest* oldest(int endpoint);

  UMockdevTestbed* testbed_;
  std::string socket_;
  std::mutex mutex_;
  std::unique_ptr<MockDevice> device_;
  bool unplugged_ = false;
  int stalled_ = 0;  ///< an endpoint
  std::list<Urb> urbs_;
  UMockdevIoctlClient* owner_ = nullptr;
  bool kernel_driver_;
  int last_error_ = 0;
  int requests_ = 0;  ///< claims and URBs
  int writes_ = 0;
  std::map<int, int> most_queued_;  ///< by endpoint
};

}  // namespace quadrille::testing
