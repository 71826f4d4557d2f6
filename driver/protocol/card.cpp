#include "quadrille/card.hpp"

#include <fmt/format.h>

#include "quadrille/error.hpp"

namespace quadrille {
namespace {

template <typename SomeJob>
void refuse(SomeJob& job) {
  require_in_range(job);
  static_cast<Job&>(job) = {.done = true, .status = Status::BadOpcode};
}

}  // namespace

std::string_view status_name(Status status) {
  switch (status) {
    case Status::Ok: return "ok";
    case Status::Aborted: return "aborted";
    case Status::BadOpcode: return "bad opcode";
    case Status::BadLength: return "bad length";
    case Status::BadArgument: return "bad argument";
    case Status::BadPosition: return "bad position";
    case Status::OtherWeights: return "it holds other weights";
  }
  return "unknown status";
}

void Card::submit(DeepenJob& job) { refuse(job); }
void Card::submit(ExchangeJob& job) { refuse(job); }
void Card::submit(NetworkJob& job) { refuse(job); }

void Card::load(std::span<const NetworkJob> network) {
  std::vector parts(network.begin(), network.end());
  for (NetworkJob& part : parts) {
    submit(part);
  }
  for (const NetworkJob& part : parts) {
    wait(part);
  }
  for (const NetworkJob& part : parts) {
    require_ok(part);
  }
}

void Card::require_ok(const Job& job) {
  if (job.status != Status::Ok) {
    throw CardError(fmt::format("the card did not finish a job: {}", status_name(job.status)));
  }
}

}  // namespace quadrille
