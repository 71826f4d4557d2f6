#include "protocol/network_image.hpp"

#include <algorithm>

#include "eval/weights_file.hpp"
#include "protocol/codec.hpp"

namespace quadrille {
namespace {

using wire::Word;

/// Calls `pair` or `row` with each number in the image's order, so that one list serves both ways.
template <typename Pair, typename Row>
void walk_image(Weights& tables, Network& network, Pair pair, Row row) {
  std::int16_t unused = 0;
  for (auto& table : tables.squares) {
    for (Weight& weight : table) {
      pair(weight.opening, weight.ending);
    }
  }
  std::ranges::for_each(network.weights, row);
  for (Network::Output& output : network.outputs) {
    std::ranges::for_each(output.weights, row);
  }
  row(network.biases);
  for (Network::Output& output : network.outputs) {
    pair(output.bias, unused);
  }
  pair(tables.tempo, unused);
}

}  // namespace

std::vector<NetworkJob> network_jobs(const WeightSet& weights) {
  Weights tables = weights.tables;
  const auto network = std::make_unique<Network>(weights.network ? *weights.network : Network());
  wire::Packet image;
  walk_image(
      tables, *network,
      [&](int low, int high) {
        image.push_back(wire::WeightWord{static_cast<Word>(low), static_cast<Word>(high)}.pack());
      },
      [&](const Network::Row& row) {
        for (std::size_t unit = 0; unit < row.size(); ++unit) {
          image.resize(image.size() + (unit % 4 == 0 ? 1 : 0));
          image.back() |= Word{static_cast<std::uint8_t>(row[unit])} << (8 * (unit % 4));
        }
      });
  image.resize(std::size_t{wire::kNetworkParts} * NetworkJob::kWords);

  std::vector<NetworkJob> jobs(wire::kNetworkParts);
  const std::uint32_t id = weights.id();
  for (int part = 0; part < wire::kNetworkParts; ++part) {
    jobs[part].weights_id = id;
    jobs[part].part = part;
    std::copy_n(image.begin() + std::ptrdiff_t{part} * NetworkJob::kWords, NetworkJob::kWords,
                jobs[part].image.begin());
  }
  return jobs;
}

std::vector<NetworkJob> shipped_network() { return network_jobs(shipped_weights()); }

WeightSet weights_of_image(std::span<const Word> image) {
  const auto weight = [](Word field) {
    return static_cast<std::int16_t>(wire::signed_field(field, wire::WeightWord::kOpeningMask));
  };
  Weights tables;
  const auto network = std::make_shared<Network>();
  auto next = image.begin();
  walk_image(
      tables, *network,
      [&](std::int16_t& low, std::int16_t& high) {
        const auto word = wire::WeightWord::unpack(*next++);
        low = weight(word.opening);
        high = weight(word.ending);
      },
      [&](Network::Row& row) {
        for (std::size_t unit = 0; unit < row.size(); ++unit) {
          row[unit] = static_cast<std::int8_t>(*next >> (8 * (unit % 4)));
          next += unit % 4 == 3 ? 1 : 0;
        }
      });
  return {tables, network};
}

}  // namespace quadrille
