// A board on a mock USB bus: Linux's usbfs ioctls on one side, an FTDI chip, and pins on the other.
#pragma once

#include <umockdev.h>

#include <list>
#include <mutex>
#include <nlohmann/json.hpp>

#include "link/ftdi_chip.hpp"
#include "link/serial_device.hpp"

struct usbdevfs_urb;

namespace quadrille::testing {

class MockBoard {
 public:
  /// `spec` has `chip` (ft231x, ft2232h or ft4232h), `product`, perhaps `serial`, and `design`:
  /// ulx3s, ecpix5, or none for a board whose pins stay silent.
  MockBoard(UMockdevTestbed* testbed, int address, const nlohmann::json& spec);
  MockBoard(const MockBoard&) = delete;
  MockBoard& operator=(const MockBoard&) = delete;
  ~MockBoard() = default;

  /// Simulates a little more. Call it from one thread. False if there was nothing to simulate.
  bool advance();
  /// Changes the fields of `Conditions` that `changes` names, and returns the board's state.
  nlohmann::json update(const nlohmann::json& changes);

 private:
  struct Conditions {
    bool unplugged = false;
    bool mute = false;
    double top_baud = 1e9;  ///< above this, the wire spoils every hundredth byte
    int starve_bytes = 0;   ///< the host controller reads nothing while this many arrive
    int spoil_after = -1;   ///< one byte to the host is lost after this many
    bool stall = false;     ///< the IN endpoint is halted
  };
  struct Urb {
    UMockdevIoctlClient* client;
    UMockdevIoctlData* header;
    UMockdevIoctlData* buffer;
    bool done = false;

    [[nodiscard]] usbdevfs_urb& fields() const;
  };

  static gboolean on_ioctl(UMockdevIoctlBase* handler, UMockdevIoctlClient* client, gpointer self);
  /// Each returns an errno.
  int ioctl(UMockdevIoctlClient* client);
  int claim(UMockdevIoctlClient* client, bool detach);
  int submit(UMockdevIoctlClient* client);
  int reap(UMockdevIoctlClient* client);
  void forget_dead_owner();
  void serve_urbs(Seconds now);
  void cross_wire();

  std::mutex mutex_;
  FtdiChip chip_;
  int channel_;  ///< the one that is wired, from 0
  std::unique_ptr<SerialDevice> pins_;
  Seconds idle_time_{};
  Conditions conditions_;
  std::list<Urb> urbs_;
  UMockdevIoctlClient* owner_ = nullptr;
  bool kernel_driver_ = true;
  int requests_ = 0;  ///< claims and URBs
  int writes_ = 0;
  int bytes_to_host_ = 0;
  int most_reads_queued_ = 0;
};

}  // namespace quadrille::testing
