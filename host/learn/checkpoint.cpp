#include "learn/checkpoint.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "common/text.hpp"
#include "quadrille/error.hpp"

namespace quadrille::learn {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EpochLoss, training, held_out)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TrainerState, parameters, means, squares, steps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Checkpoint, settings, games, games_checksum, losses, state)

namespace {

constexpr std::string_view kCheckpointMagic = "quadrille-checkpoint";
constexpr std::string_view kCheckpointVersion = "1";
/// Far more than a million epochs' losses and the floats.
constexpr std::size_t kLargestCheckpoint = 1U << 26U;

}  // namespace

std::string Checkpoint::to_bytes() const {
  std::string body;
  nlohmann::json::to_cbor(*this, body);
  return fmt::format("{} {} {:08x}\n{}", kCheckpointMagic, kCheckpointVersion, checksum_of(body),
                     body);
}

Checkpoint Checkpoint::load(const std::string& path) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("{} {}; choose another folder", path, cause));
  };
  InputFile file(path, InputFile::Use::Output);
  std::string bytes;
  for (std::string_view more; bytes.size() < kLargestCheckpoint && !(more = file.read()).empty();) {
    bytes += more;
  }
  const std::string_view line = std::string_view(bytes).substr(0, bytes.find('\n'));
  const std::vector<std::string_view> heading = split_words(line.substr(0, 100));
  if (heading.size() < 2 || heading[0] != kCheckpointMagic) {
    throw refusal("is not a checkpoint");
  }
  if (heading[1] != kCheckpointVersion) {
    throw refusal(fmt::format("is of version {}, but this program reads version {}",
                              quote(heading[1]), kCheckpointVersion));
  }
  const std::string_view body =
      std::string_view(bytes).substr(std::min(line.size() + 1, bytes.size()));
  if (heading.back() != fmt::format("{:08x}", checksum_of(body))) {
    throw refusal("is damaged");
  }
  try {
    Checkpoint checkpoint = nlohmann::json::from_cbor(body);
    const TrainerState& state = checkpoint.state;
    for (const auto* floats : {&state.parameters, &state.means, &state.squares}) {
      if (floats->size() != TrainerState::size()) {
        throw refusal("is for a network of another shape");
      }
    }
    return checkpoint;
  } catch (const nlohmann::json::exception&) {
    throw refusal("is damaged");
  }
}

}  // namespace quadrille::learn
