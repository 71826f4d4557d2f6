// What the engine runs in software, in place of a card or beside one.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "jobs/card_set.hpp"
#include "jobs/modelled_host.hpp"

namespace quadrille {

/// Emulators make the number of cards up to `threads`, or to as many as fit, with a warning.
void add_emulators(CardSet& cards, int threads,
                   const std::function<void(const std::string&)>& warn);
CardSet open_emulators(int threads = 1, const std::function<void(const std::string&)>& warn = {});

/// Charges the engine's work to `time`, which must outlive it.
std::unique_ptr<ModelledHost> modelled_host(ModelledTime& time);
/// The host's own move generator, for a search whose card has other work. It is charged to `time`,
/// unless that is null.
std::unique_ptr<Card> open_host_generator(ModelledTime* time);

}  // namespace quadrille
