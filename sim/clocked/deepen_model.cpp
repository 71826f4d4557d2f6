#include "clocked/deepen_model.hpp"

#include <utility>

namespace quadrille::clocked {
namespace {

/// The SDRAM's refreshes count from the end of the settling. The lane's clock is set by that.
constexpr Clock kLaneLead = 500 - 32 - 3;

lane::Shape after_reset(lane::Shape shape, int swept_slots) {
  constexpr Clock kStartClocks = 32 + 13'056 + 128;
  constexpr Clock kSweepClocks = 10;
  const Clock ready = kStartClocks + kSweepClocks * (swept_slots + 3) + 2;
  shape.sdram_ready = ready - (stage::kDecide - stage::kRank) + kLaneLead;
  return shape;
}

}  // namespace

DeepenModel::DeepenModel(lane::Shape shape, int swept_slots, Observer* observer)
    : observer_(observer), table_(after_reset(shape, swept_slots)) {
  contexts_.reserve(lane::kContexts);
  for (int index = 0; index < lane::kContexts; ++index) {
    contexts_.emplace_back(index, table_, correction_);
  }
}

const DeepenModel::Pass* DeepenModel::in_stage(int stage) const {
  const Clock clock = now_ - 1 - (stage - stage::kRank);
  const Pass& pass = passes_[(clock + kRemembered) % kRemembered];
  return clock >= kSettlingClocks ? &pass : nullptr;
}

Outputs DeepenModel::clock(const Inputs& inputs) {
  Outputs outputs = {.frees = std::exchange(frees_, 0)};
  const Briefing briefing = std::exchange(briefing_for(now_), {});
  tick(briefing);
  const int index = in_stage_while(inputs.fetching, stage::kRank);
  Pass& pass = pass_at(now_) = {.index = index, .sweeps = briefing.sweeps};
  const ReplierModel::Passing passing = arrive(index, briefing);
  const bool new_age = inputs.age && *inputs.age != age_;

  if (now_ >= kSettlingClocks) {
    const Pass& entering = pass_at(now_ - (stage::kEnter - stage::kRank));
    const Pass& storing = pass_at(now_ - (stage::kStore - stage::kRank));
    const bool shares =
        storing.write.stores && storing.write.slice == lane::Table::kNoSlice && !storing.imports;
    const ReplierModel::Taken taken =
        replier_.clock(inputs, passing,
                       {.new_age = new_age,
                        .node = entering.counts_for_age == age_,
                        .stored = shares ? std::optional(storing.write.entry) : std::nullopt,
                        .answer = loader_.answer(),
                        .wish = importer_.wish()},
                       outputs);
    if (observer_ != nullptr && (taken.news || taken.ending)) {
      observer_->on_report(*passing.report);
    }
    if (taken.news) {
      contexts_[index].take_news();
    }
    if (taken.ending) {
      frees_ = std::exchange(seats_[index], {}).team->contexts;
    }

    // The operand stage is two clocks before the rank stage, and the fetch three.
    Briefing& next = briefing_for(now_ + 2);
    const LoaderModel::Effects effects = loader_.clock(inputs, taken.answer, outputs);
    next.sweeps = effects.sweeps;
    briefing_for(now_ + 3).starts = effects.starts;
    if (effects.forgets) {
      table_.clear();
      correction_ = {};
      std::ranges::for_each(contexts_, &lane::Context::forget_history);
      has_swept_ = true;
    }

    if (const auto offer = importer_.offer(); offer && !std::exchange(offered_, true)) {
      next.import = offer;
    }
    next.withdraws = importer_.withdraws();
    pass.gives_up = importer_.gives_up();
    const bool done = pass.gives_up || pass_at(now_ - (stage::kClose - stage::kRank)).imports;
    offered_ = offered_ && !done;
    importer_.clock(inputs, taken.wish || done, outputs);
  }

  make_pass(index, pass);
  if (new_age) {
    age_ = *inputs.age;
    briefing_for(now_ + 3).new_age = true;
  }
  Seat& entering = seats_[in_stage_while(inputs.fetching, stage::kEnter)];
  entering.aborted = entering.team && inputs.aborted;
  ++now_;
  return outputs;
}

void DeepenModel::tick(const Briefing& briefing) {
  Pass& last = pass_at(now_ - 1);
  Pass& landing = pass_at(now_ - lane::kWriteDelay);
  landing.lands = landing.write.stores && table_.has_place_for(landing.write);
  table_.tick(now_ + kLaneLead);
  correction_.tick();
  if (table_.write_of(1).stores && !last.write.stores) {
    last.imports = true;
    last.write = table_.write_of(1);
  }
  if (briefing.new_age) {
    table_.next_age();
  }
  if (briefing.withdraws) {
    table_.drop_imports();
  }
  if (briefing.import) {
    table_.import(*briefing.import);
  }
}

/// The bid stage starts a context, and ends one whose job is over.
ReplierModel::Passing DeepenModel::arrive(int index, const Briefing& briefing) {
  Seat& seat = seats_[index];
  lane::Context& context = contexts_[index];
  if (briefing.starts) {
    seat = {.team = briefing.starts, .status = briefing.starts->status};
    if (seat.status == Status::Ok) {
      context.start(seat.team->team, 0);
    }
  }
  if (!seat.team) {
    return {.index = index};
  }
  Team& team = *seat.team;
  if (seat.replying) {
    return {.index = index,
            .report = &context.report(),
            .ended = wire::ReplyHeader{.tag = team.tag,
                                       .opcode = static_cast<wire::Word>(wire::Opcode::Deepen),
                                       .status = static_cast<wire::Word>(seat.status)},
            .nodes = context.saturated_nodes()};
  }
  const bool ends = seat.status == Status::Ok ? context.is_ending() : seat.loaded;
  const bool aborts = !ends && seat.aborted && !context.is_preparing();
  if (team.team.ended) {
    context.stop();
    seat = {};
  } else if (ends || aborts) {
    context.stop();
    team.team.ended = seat.replying = true;
    seat.status = aborts ? Status::Aborted : seat.status;
  } else if (seat.status == Status::Ok) {
    return {.index = index,
            .report = &context.report(),
            .has_news =
                context.has_news() && team.job.purpose == Purpose::Shared && team.job.age == age_};
  }
  return {.index = index};
}

void DeepenModel::make_pass(int index, Pass& pass) {
  Seat& seat = seats_[index];
  lane::Context& context = contexts_[index];
  pass.running = seat.team && !seat.replying;
  seat.loaded = true;
  if (pass.sweeps) {
    table_.take_port();
  } else if (pass.running && seat.status == Status::Ok) {
    const DeepenJob& job = seat.team->job;
    const std::uint64_t nodes = context.nodes();
    pass.sweeps = context.is_preparing() && job.purpose == Purpose::Isolated;
    if (observer_ == nullptr) [[likely]] {
      context.pass();
    } else {
      observer_->before(context, *seat.team);
      context.pass();
      observer_->after(context, *seat.team);
    }
    if (context.nodes() != nodes && job.purpose == Purpose::Shared) {
      pass.counts_for_age = job.age;
    }
  }
  pass.write = table_.write_of(0);
}

}  // namespace quadrille::clocked
