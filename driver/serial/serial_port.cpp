#include "serial/serial_port.hpp"

#include <fmt/format.h>
#ifndef _WIN32
#include <fcntl.h>
#include <sys/file.h>
#endif

#include <boost/asio/write.hpp>
#include <utility>

#include "link/connection.hpp"

namespace quadrille::serial {
namespace {

using boost::asio::serial_port;
using boost::system::error_code;
namespace errc = boost::system::errc;

std::string cure_for(const error_code& error) {
#ifdef _WIN32
  if (error == errc::no_such_file_or_directory) {
    return "is not there: plug the board in, and look in Device Manager for its name, such as COM3";
  }
  if (error == errc::permission_denied) {
    return cure_for(errc::make_error_code(errc::device_or_resource_busy));
  }
#endif
  if (error == errc::no_such_file_or_directory || error == errc::no_such_device ||
      error == errc::no_such_device_or_address) {
    return "is not there: plug the board in, and look in /dev/serial/by-id for its path";
  }
  if (error == errc::permission_denied || error == errc::operation_not_permitted) {
    return "is forbidden: join the group that owns it, which is usually dialout, and log in again";
  }
  if (error == errc::device_or_resource_busy || error == errc::operation_would_block) {
    return "is busy: close the engine or terminal that is using it";
  }
  if (error == errc::inappropriate_io_control_operation || error == errc::is_a_directory) {
    return "is no serial port: give a path such as /dev/ttyACM0";
  }
  return "cannot be opened: " + error.message();
}

}  // namespace

SerialPort::SerialPort(const std::string& path, std::string name,
                       const std::atomic<bool>* interrupted)
    : Port(interrupted), name_(std::move(name)) {
  try {
    open(path);
  } catch (const boost::system::system_error& error) {
    throw CardError(fmt::format("{} {}", name_, cure_for(error.code())));
  }
  keep_reading();
}

void SerialPort::open(const std::string& path) {
  port_.open(path);
#ifndef _WIN32  // which opens a port for one user alone
  // A child process must not keep the lock.
  if (fcntl(port_.native_handle(), F_SETFD, FD_CLOEXEC) != 0 ||
      flock(port_.native_handle(), LOCK_EX | LOCK_NB) != 0) {
    throw boost::system::system_error(errno, boost::system::system_category());
  }
#endif
  port_.set_option(serial_port::character_size(8));
  port_.set_option(serial_port::parity(serial_port::parity::none));
  port_.set_option(serial_port::stop_bits(serial_port::stop_bits::one));
  port_.set_option(serial_port::flow_control(serial_port::flow_control::none));
}

void SerialPort::set_baud(int baud) {
  try {
    port_.set_option(serial_port::baud_rate(baud));
  } catch (const boost::system::system_error&) {
    throw NoAnswer("the port has no such rate");
  }
  baud_ = baud;
}

std::optional<LinkPace> SerialPort::pace() const {
  constexpr double kBitsPerByte = 10;
  return LinkPace{Seconds(2e-3), baud_ / kBitsPerByte};
}

void SerialPort::keep_reading() {
  port_.async_read_some(
      boost::asio::buffer(reading_), [this](const error_code& error, std::size_t size) {
        arrived_.insert(arrived_.end(), reading_.begin(), reading_.begin() + size);
        if (error) {
          failure_ = error;
        } else {
          keep_reading();
        }
      });
}

// NOLINTNEXTLINE(misc-no-recursion): the handler runs later, from the event loop.
void SerialPort::keep_writing() {
  if (!writing_.empty() || queued_.empty()) {
    return;
  }
  writing_ = std::exchange(queued_, {});
  boost::asio::async_write(port_, boost::asio::buffer(writing_),
                           [this](const error_code& error, std::size_t /*size*/) {
                             failure_ = error ? error : failure_;
                             writing_.clear();
                             keep_writing();
                           });
}

void SerialPort::write(std::span<const std::uint8_t> bytes) {
  queued_.insert(queued_.end(), bytes.begin(), bytes.end());
  keep_writing();
  events_.poll();
}

void SerialPort::read_within(std::chrono::microseconds wait, Bytes& bytes) {
  if (arrived_.empty()) {
    events_.run_one_for(wait);
  }
  events_.poll();
  if (failure_) {
    throw CardError(fmt::format("{} was unplugged ({}): check its cable, and plug it in again",
                                name_, failure_.message()));
  }
  bytes.insert(bytes.end(), arrived_.begin(), arrived_.end());
  arrived_.clear();
}

}  // namespace quadrille::serial
